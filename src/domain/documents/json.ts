import { cutAround } from "../reply/cut.ts";
import { wholeCharacters } from "../text/lines.ts";
import { PART_CHARS, type PartReader } from "./part-builder.ts";

/** A place in a JSON value: a key or an index within its parent. The root has no parent. */
export interface JsonPlace {
  readonly parent: JsonPlace | undefined;
  readonly key: string | number;
  readonly depth: number;
}

interface JsonEvents {
  /** A comma at `depth`, after the scalar at `latest`. `offset` is just past it, in the text last pushed. */
  readonly comma?: (latest: JsonPlace, depth: number, offset: number) => void;
  /** Whether the string at a place is wanted. Others are skipped and take no memory. */
  readonly wants?: (place: JsonPlace) => boolean;
  /** A wanted string, decoded. */
  readonly string?: (place: JsonPlace, value: string) => void;
}

const MAX_DEPTH = 64;
const MAX_KEY_CHARS = 200;
/** Even if it is all escapes, so long a string is past the limit on a document's text, and so is never cut unseen. */
const MAX_STRING_CHARS = 64_000_000;
const ROOT: JsonPlace = { parent: undefined, key: "", depth: 0 };

/** A string that was cut short, or has an escape that JSON lacks, stays as it is written. */
const decode = (raw: string) => {
  if (!raw.includes("\\")) return raw;
  try {
    return String(JSON.parse(`"${raw}"`));
  } catch {
    return raw;
  }
};

/** Follows the structure of JSON that arrives in pieces. It validates nothing, so malformed JSON is read as far as it makes sense. */
export const jsonScanner = ({ comma, wants, string }: JsonEvents) => {
  let place = ROOT;
  /** Where the last scalar stood, once brackets have closed after it. */
  let closed: JsonPlace | undefined;
  let tooDeep = 0;
  let expectsKey = false;
  /** The string that is open, with how much more of it to keep. */
  let open: { raw: string; room: number; escaped: boolean } | undefined;

  const endString = (raw: string) => {
    open = undefined;
    if (expectsKey) place = { ...place, key: decode(raw) };
    else if (wants?.(place)) string?.(place, decode(raw));
    expectsKey = false;
  };

  /** Reads on in the open string, and returns the offset of its closing quote or of the text's end. */
  const readString = (own: NonNullable<typeof open>, text: string, from: number) => {
    let at = from;
    for (; at < text.length && (own.escaped || text[at] !== '"'); at++) own.escaped = !own.escaped && text[at] === "\\";
    own.raw += text.slice(from, Math.min(at, from + own.room - own.raw.length));
    if (at < text.length) endString(own.raw);
    return at;
  };

  const readMark = (mark: string | undefined, at: number) => {
    if (mark === '"') {
      open = { raw: "", room: expectsKey ? MAX_KEY_CHARS : wants?.(place) ? MAX_STRING_CHARS : 0, escaped: false };
    } else if (mark === "{" || mark === "[") {
      if (place.depth === MAX_DEPTH) return void tooDeep++;
      place = { parent: place, key: mark === "[" ? 0 : "", depth: place.depth + 1 };
      expectsKey = mark === "{";
    } else if (mark === "}" || mark === "]") {
      if (tooDeep > 0) return void tooDeep--;
      closed ??= place;
      place = place.parent ?? ROOT;
      expectsKey = false;
    } else if (mark === "," && tooDeep === 0) {
      comma?.(closed ?? place, place.depth, at + 1);
      closed = undefined;
      if (typeof place.key === "number") place = { ...place, key: place.key + 1 };
      else expectsKey = place !== ROOT;
    }
  };

  return {
    push(text: string) {
      for (let at = 0; at < text.length; at++) {
        if (open) at = readString(open, text, at);
        else readMark(text[at], at);
      }
    },
    /** No JSON string spans lines, so a missing quote costs one line and not the rest of the file. */
    endLine: () => void (open && endString(open.raw)),
    latest: () => closed ?? place,
  };
};

export const keysOf = ({ parent, key }: JsonPlace): ReadonlyArray<string | number> =>
  parent ? [...keysOf(parent), key] : [];

const MIN_PART_CHARS = 120;
const MAX_PATH_BYTES = 100;

/** A comma at which a part may end. */
interface Cut {
  readonly offset: number;
  /** The place of the last scalar before it. */
  readonly ended: JsonPlace;
  readonly depth: number;
}

const spell = (key: string | number) =>
  typeof key === "number" ? `[${key}]` : /^[\p{L}_$][\p{L}\d_$-]*$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;

/** The path of what holds both places, such as `$.users[3].address` or `$.users[3..5]`. */
export const pathOver = (first: ReadonlyArray<string | number>, last: ReadonlyArray<string | number>) => {
  const parting = first.findIndex((key, at) => key !== last[at] || key === "");
  const shared = parting === -1 ? first : first.slice(0, parting);
  const [from, to] = [first[shared.length], last[shared.length]];
  const path = `$${shared.map(spell).join("")}${typeof from === "number" && typeof to === "number" ? `[${from}..${to}]` : ""}`;
  return path === "$" ? undefined : cutAround({ text: path, focus: path.length }, MAX_PATH_BYTES);
};

const lineEnds = (text: string) => text.split("\n").length - 1;

/** JSON as it is written, divided between its records rather than within them, each part named by its path. */
export const readJson: PartReader = (onPart) => {
  let [pending, pendingLine, line, midLine] = ["", 1, 1, false];
  let cuts: Array<Cut> = [];
  let [pushedAt, pendingOffset] = [0, 0];
  /** The last comma at which a part ended. */
  let after: Cut | undefined;
  const scanner = jsonScanner({
    comma: (ended, depth, offset) => cuts.push({ offset: pushedAt + offset, ended, depth }),
  });

  const emit = (length: number, cut: Cut | undefined) => {
    const taken = pending.slice(0, length);
    const blank = /^\s*\n/.exec(taken)?.[0] ?? "";
    const body = taken.slice(blank.length).trimEnd();
    const endsLine = length >= pending.length || /^ *\n/.test(pending.slice(length, length + 8));
    const start = pendingLine + lineEnds(blank);
    const text = `${midLine && blank === "" ? "…" : ""}${body}${endsLine ? "" : "…"}`;
    // A comma names the last scalar before it, so the first comma tells where the part begins.
    const [first, last] = [cuts[0], cut ?? cuts.find(({ offset }) => offset > length)];
    const symbol = pathOver(keysOf(first?.ended ?? scanner.latest()), keysOf(last?.ended ?? scanner.latest()));
    if (body.trim() !== "")
      onPart({
        text,
        start,
        end: start + lineEnds(body),
        offset: pendingOffset + blank.length,
        symbol,
        headings: [],
        escaped: text.includes("\\"),
      });
    pendingOffset += taken.length;
    pendingLine += lineEnds(taken);
    pending = pending.slice(length);
    cuts = cuts.flatMap((later) => (later.offset > length ? [{ ...later, offset: later.offset - length }] : []));
    midLine = !taken.endsWith("\n");
    after = cut ?? after;
  };

  /** Ends a part at the outermost comma within reach, else at a line's end or a space. */
  const divide = () => {
    const usable = cuts.filter(({ offset }) => offset >= MIN_PART_CHARS && offset <= PART_CHARS);
    const outermost = Math.min(...usable.map(({ depth }) => depth));
    // Once a part has left the record that it began in, it takes no more.
    const leaving = cuts.find(({ offset, depth }) => offset <= PART_CHARS && depth < (after?.depth ?? 0));
    const cut = leaving ?? usable.findLast(({ depth }) => depth === outermost);
    if (cut) return emit(cut.offset, cut);
    const gap = Math.max(pending.lastIndexOf("\n", PART_CHARS), pending.lastIndexOf(" ", PART_CHARS));
    emit(gap > MIN_PART_CHARS ? gap : wholeCharacters(pending, PART_CHARS), undefined);
  };

  return {
    step(text, number) {
      if (number !== line) {
        scanner.endLine();
        pending += "\n";
        line = number;
      }
      for (let at = 0; at < text.length; at += PART_CHARS) {
        const slice = text.slice(at, at + PART_CHARS);
        pushedAt = pending.length;
        pending += slice;
        scanner.push(slice);
        while (pending.length > PART_CHARS + MIN_PART_CHARS) divide();
      }
    },
    end: () => emit(pending.length, undefined),
  };
};
