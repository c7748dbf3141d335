import { cutAround } from "./cut.ts";
import { entryBytes, type Evidence, evidenceOf, type Passage } from "./passage.ts";
import type { Layout } from "./selection.ts";

/** A shorter quote tells the reader less than its location alone. */
const MIN_QUOTE_BYTES = 120;
const TEXT_KEY_BYTES = ',"text":""'.length;

export interface Fitted {
  readonly passage: Passage;
  readonly entry: Evidence;
  /** Quoted without a cut, so that `expand` need not show it again. */
  readonly whole: boolean;
}

const locationBytes = (passage: Passage) => entryBytes({ ...passage, text: undefined });

/** The entries that fit in `room` bytes, in the order given: the best with their text, late ones as locations. */
export const fitEvidence = (
  passages: ReadonlyArray<Passage>,
  room: number,
  { quoted, located }: Layout = { quoted: 1, located: 1 },
): ReadonlyArray<Fitted> => {
  // Names may take up to two thirds of the room before any text is placed.
  let reserved = 0;
  const named = passages.slice(0, Math.max(located, quoted)).filter((passage, at) => {
    const fits = reserved + locationBytes(passage) <= (at === 0 ? room : (room * 2) / 3);
    if (fits) reserved += locationBytes(passage);
    return fits;
  });

  let left = room - reserved;
  const fitted: Array<Fitted> = [];
  for (const [at, passage] of passages.entries()) {
    const isNamed = named.includes(passage);
    const available = left - (isNamed ? 0 : locationBytes(passage));
    // Later passages that need less than an even share leave the rest to this one.
    const waiting = passages.slice(at + 1, quoted);
    const even = available / (waiting.length + 1.5);
    const kept = waiting.reduce((sum, next) => sum + Math.min(even, entryBytes(next) - locationBytes(next)), 0);
    const allowance = Math.floor(available - kept) - TEXT_KEY_BYTES;

    const whole = entryBytes(passage) - locationBytes(passage) <= available - kept;
    const text = whole ? passage.text : allowance >= MIN_QUOTE_BYTES ? cutAround(passage, allowance) : "";
    if (!whole && text === "" && !isNamed) {
      if (left < MIN_QUOTE_BYTES && at >= Math.max(located, quoted)) break;
      continue;
    }
    const entry = evidenceOf({ ...passage, text });
    left -= entryBytes(entry) - (isNamed ? locationBytes(passage) : 0);
    fitted.push({ passage, entry, whole });
  }
  return fitted;
};
