import { quoteAround, withShortLines } from "./cut.ts";
import { type Evidence, evidenceOf, GAP, type Passage, type Quote } from "./passage.ts";
import type { ReplyFormat } from "./reply.ts";
import type { Layout } from "./selection.ts";
import { writtenBytes } from "./writing.ts";

/** A shorter cut tells the reader less than its location alone. */
const MIN_QUOTE_BYTES = 120;
/** No entry is smaller than this, so with less room the search for one that fits ends. */
const MIN_ENTRY_BYTES = 30;
/** The share of the room that locations may take before the quotes have theirs. */
const LOCATIONS_SHARE = 2 / 3;

export interface Fitted {
  readonly passage: Passage;
  readonly entry: Evidence;
  /** A `whole` passage need not be shown again by `expand`. A `cut` one does not make sense alone. */
  readonly form: "whole" | "brief" | "cut" | "location";
  readonly bytes: number;
}

/** Makes each form of a passage, with what it costs in a reply. */
const formsIn = (format: ReplyFormat, passage: Passage, above: Passage | undefined) => {
  const as = (form: Fitted["form"], { text, lines }: Quote): Fitted => {
    const entry = { ...evidenceOf({ ...passage, text }), ...(format !== "json" && { lines }) };
    return { passage, entry, form, bytes: writtenBytes(format, entry, above) };
  };
  const whole = as("whole", passage);
  const brief = passage.brief && as("brief", withEdgesMarked(passage, passage.brief));
  const location = () => (passage.text === "" ? whole : as("location", { text: "" }));

  const cutTo = (room: number) => {
    const from = brief && brief.bytes > room ? { ...passage, focus: 0, ...passage.brief } : passage;
    for (let bytes = room - location().bytes; bytes >= MIN_QUOTE_BYTES;) {
      const cut = as("cut", quoteAround(from, bytes));
      if (cut.bytes <= room) return cut.entry.text === undefined ? undefined : cut;
      bytes -= Math.max(1, Math.ceil(((cut.bytes - room) * bytes) / cut.bytes));
    }
    return undefined;
  };

  /** The fullest form that fits and still has every line, or all that matter. */
  const uncutIn = (room: number) => {
    if (whole.bytes <= room) return whole;
    const shortened = as("brief", withShortLines(passage));
    // Where the long lines are most of the passage, they are its paragraphs and not noise.
    const keepsSense = shortened.bytes >= Math.min(whole.bytes, room) / 3;
    return [keepsSense ? shortened : undefined, brief].find((form) => form && form.bytes <= room);
  };

  return { passage, smallest: brief ?? whole, location, uncutIn, cutTo };
};

/** A brief form with a mark where it begins later, or ends sooner, than its passage. */
const withEdgesMarked = ({ start = Infinity, end = 0 }: Passage, { text, lines }: Quote): Quote => {
  if (!lines) return { text, lines: text.split("\n").map(() => null) };
  const [above, below] = [(lines[0] || 0) > start, (lines.at(-1) || Infinity) < end];
  return {
    text: `${above ? "…\n" : ""}${text}${below ? "\n…" : ""}`,
    lines: [...(above ? [GAP] : []), ...lines, ...(below ? [GAP] : [])],
  };
};

/**
 * The entries that fit in `room` bytes, in the order given. Each needed passage first gets its smallest form, then the
 * best get their locations, and then each in turn grows to the fullest form that the room allows.
 */
export const fitEvidence = (
  passages: ReadonlyArray<Passage>,
  room: number,
  { quoted, located, floor = 0, inSequence = false }: Layout = { quoted: 1, located: 1 },
  format: ReplyFormat = "json",
): ReadonlyArray<Fitted> => {
  const made: Array<ReturnType<typeof formsIn>> = [];
  const formsAt = (at: number, passage: Passage) => (made[at] ??= formsIn(format, passage, passages[at - 1]));
  const chosen: Array<Fitted | undefined> = [];
  let left = room;
  const roomAt = (at: number) => left + (chosen[at]?.bytes ?? 0);
  const choose = (at: number, form: Fitted | undefined) => {
    if (!form || form.bytes > roomAt(at)) return false;
    [left, chosen[at]] = [roomAt(at) - form.bytes, form];
    return true;
  };

  let end = passages.length;
  for (const [at, passage] of passages.entries()) {
    if (!passage.needed) continue;
    if (left >= MIN_ENTRY_BYTES) {
      const { smallest, uncutIn, cutTo } = formsAt(at, passage);
      if (choose(at, smallest) || (at === 0 && choose(at, uncutIn(left) ?? cutTo(left)))) continue;
    }
    if (inSequence) {
      end = at;
      break;
    }
  }

  let forLocations = left * LOCATIONS_SHARE;
  for (const [at, passage] of passages.slice(0, Math.min(end, Math.max(located, quoted))).entries()) {
    if (chosen[at]) continue;
    const location = formsAt(at, passage).location();
    if ((at === 0 || location.bytes <= forLocations) && choose(at, location)) forLocations -= location.bytes;
  }

  const least = floor * (passages[0]?.score ?? 0);
  for (const [at, passage] of passages.slice(0, end).entries()) {
    if (roomAt(at) < MIN_ENTRY_BYTES || (passage.score < least && !passage.needed)) continue;
    const { uncutIn, cutTo } = formsAt(at, passage);
    // Each later passage that must be quoted keeps an even share of the room, or less if it needs less.
    const waiting = passages.slice(at + 1, quoted).filter(({ score }) => score >= least);
    const kept = waiting.reduce((sum, next, after) => {
      const growth = formsAt(at + 1 + after, next).smallest.bytes - (chosen[at + 1 + after]?.bytes ?? 0);
      return sum + Math.min(growth, left / (waiting.length + 1.5));
    }, 0);
    const mayCut = at < quoted && chosen[at]?.form !== "brief" && chosen[at]?.form !== "whole";
    choose(at, uncutIn(roomAt(at) - kept) ?? (mayCut ? cutTo(roomAt(at) - kept) : undefined));
  }
  return chosen.filter((fitted) => fitted !== undefined);
};
