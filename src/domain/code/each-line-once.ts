// Takes the overlaps out of a reply's quotes.
import { excerpt, GAP, numbersOf, type Passage } from "../reply/passage.ts";

/** A quote's lines by their numbers. */
type Lines = Map<number, string>;

const linesOf = (passage: Passage): Lines => {
  const texts = passage.text.split("\n");
  return new Map(
    numbersOf(passage).flatMap((number, at) => (number === null || number === GAP ? [] : [[number, texts[at] ?? ""]])),
  );
};

const quoteOf = (lines: Lines) =>
  excerpt(Array.from(lines, ([number, text]) => ({ number, text })).sort((a, b) => a.number - b.number));

/**
 * Each line stays with the first passage that has it. If a later one had it even in its shortest form, the first now
 * does too, so the line is shown whichever form is chosen. A passage with nothing of its own to show is dropped.
 */
export const eachLineOnce = (
  passages: ReadonlyArray<Passage>,
  isQuoted: (passage: Passage) => boolean = () => true,
): ReadonlyArray<Passage> => {
  const parts = passages.map((passage) => {
    const [whole, least] = [linesOf(passage), linesOf({ ...passage, ...passage.brief })];
    return { passage, whole, least, needed: passage.needed, hasLost: false, hasGained: false };
  });
  const holders = new Map<string, (typeof parts)[number]>();
  for (const part of parts.filter(({ passage }) => isQuoted(passage))) {
    for (const number of part.whole.keys()) {
      const key = `${part.passage.path} ${number}`;
      const holder = holders.get(key);
      if (!holder) {
        holders.set(key, part);
        continue;
      }
      const text = part.least.get(number);
      if (text !== undefined) {
        holder.hasGained ||= !holder.least.has(number);
        holder.least.set(number, text);
        if (part.needed) holder.needed = true;
      }
      part.whole.delete(number);
      part.least.delete(number);
      part.hasLost = true;
    }
  }
  return parts.flatMap(({ passage, whole, least, needed, hasLost, hasGained }) => {
    if (hasLost && least.size === 0) return [];
    return {
      ...passage,
      needed,
      ...(hasLost && { ...quoteOf(whole), focus: 0 }),
      ...((hasLost || hasGained) && passage.brief && { brief: quoteOf(least) }),
    };
  });
};
