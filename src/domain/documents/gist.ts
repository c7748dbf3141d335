import { spread } from "../text/sample.ts";
import { mapping, type Work } from "../work/work.ts";
import { isContentsEntry } from "./part.ts";
import type { Window } from "./word-index.ts";

/** Sections in which authors sum up their own work. */
const SUMMING_UP =
  /^\W{0,7}(?:[\dIVX]{1,4}[\d.]{0,4} )?(?:abstract|(?:executive )?summary|conclusions?|key findings|highlights|overview)\b/im;
const APPARATUS = /\b(?:references|bibliography|contents|index|acknowledge?ments|signatures?|exhibits?)$/i;
const REFERENCES = /^(?:[#\d. ]{0,5})(?:references|bibliography)$/im;
/** A reply quotes about this many stretches of a document; the model's prompt and `expand` halve them further. */
const FIRST_STRETCHES = 5;
const MAX_STRETCHES = 80;
const MAX_SUMMARIES = 2;
const PROSE_CHARS = 300;

/** How well a window stands for its surroundings: best is a major heading with sentences under it. */
const merit = ({ piece: { text, symbol = "", focus = 0 } }: Window, prominence: number) => {
  const lines = text.split("\n");
  if ([symbol, lines[0] ?? ""].some((title) => APPARATUS.test(title.slice(-20)))) return 0;
  if (lines.filter(isContentsEntry).length * 3 > lines.length) return 0;
  // Figures, capitals and punctuation all come before "a".
  let letters = 0;
  for (let at = focus; at < Math.min(text.length, focus + PROSE_CHARS); at++) if (text.charAt(at) >= "a") letters++;
  return (0.1 + Math.min(letters / PROSE_CHARS, 0.6)) * (1 + 4 * prominence);
};

/** For each weight of heading, from 0 to 1: the share of the headings that are no heavier. */
const prominences = (windows: ReadonlyArray<Window>) => {
  const weights = Int32Array.from(windows, ({ weight }) => weight)
    .filter(Boolean)
    .sort();
  return new Map(Array.from(weights, (weight, at) => [weight, (at + 1) / weights.length]));
};

/**
 * Orders a document's windows so that every prefix stands for the whole: its opening, its own summaries, and then the
 * best section of each fifth, each tenth and so on. What follows a paper's references comes last.
 */
export function* gistOrder(all: ReadonlyArray<Window>): Work<ReadonlyArray<Window>> {
  const references = all.findLastIndex(({ piece, weight }) => weight > 0 && REFERENCES.test(piece.text));
  const windows = references > all.length / 6 ? all.slice(0, references) : all;
  const prominence = prominences(windows);
  const merits = yield* mapping(windows, (window) => merit(window, prominence.get(window.weight) ?? 0));
  const summaries = windows.filter(
    ({ piece, weight }) => weight > 0 && SUMMING_UP.test(piece.text.slice(piece.focus, (piece.focus ?? 0) + 40)),
  );
  const order = new Set([...windows.slice(0, 1), ...spread(summaries).slice(0, MAX_SUMMARIES)]);
  for (let count = FIRST_STRETCHES; count <= MAX_STRETCHES; count *= 2) {
    const edge = (stretch: number) => 1 + Math.floor((stretch * (windows.length - 1)) / count);
    for (const stretch of spread(Array.from({ length: count }, (_, at) => at))) {
      const within = windows.slice(edge(stretch), edge(stretch + 1));
      if (within.some((window) => order.has(window))) continue;
      const own = merits.slice(edge(stretch), edge(stretch + 1));
      const best = within[own.indexOf(own.reduce((most, one) => Math.max(most, one), 0))];
      if (best) order.add(best);
    }
  }
  return [...new Set([...order, ...spread(all)])];
}
