import { textBytes } from "../../reply/cut.ts";
import { endsSentence } from "../lines.ts";
import { lineScores, type Ranked } from "../ranking/rank.ts";
import type { Key } from "../ranking/matches.ts";
import { headingOver } from "../windows.ts";
import { headerOf } from "./table-header.ts";

/** A word that is already in the quote keeps this much of its worth, so that the next lines show other words. */
const REPEAT = 0.35;
/** A line that scores less than this share of the best is no reason to cut the quote. */
const MIN_SHARE = 0.2;
const MIN_ROW_SHARE = 0.1;
const MAX_TRIES = 16;
/** A title, its subtitle and a table's header may all be set as headings. */
const HEADING_LINES = 6;
const GAP_BYTES = 7;

/** The chosen lines, with `…` for each run of the others. */
export const quote = (lines: ReadonlyArray<string>, isChosen: (line: number) => boolean) =>
  lines.flatMap((line, at) => (isChosen(at) ? [line] : at === 0 || isChosen(at - 1) ? ["…"] : [])).join("\n");

/**
 * The lines of a page that answer the question, in about `bytes`: a row with its header, a heading with what follows
 * it, a line of prose with the rest of its sentence. Lines left out are marked with `…`.
 */
export const excerptOf = (ranked: Ranked, bytes: number) => {
  const lines = ranked.indexed.part.text.split("\n");
  const kindOf = (at: number) => ranked.indexed.lines[at]?.kind;
  const chosen = new Set<number>();
  let left = bytes;

  const cost = (at: number) => (chosen.has(at) ? 0 : textBytes(lines[at] ?? "") + 2);
  /** Takes all of the lines or, if they do not fit, none. */
  const take = (...wanted: ReadonlyArray<number>) => {
    const real = wanted.filter((at) => at >= 0 && at < lines.length);
    const apart = real.some((at) => !chosen.has(at - 1) && !chosen.has(at + 1));
    const price = real.reduce((sum, at) => sum + cost(at), apart ? GAP_BYTES : 0);
    if (price > left && chosen.size > 0) return false;
    left -= price;
    for (const at of real) chosen.add(at);
    return true;
  };

  const runsOn = (at: number) =>
    kindOf(at) === "text" && kindOf(at + 1) !== "heading" && !endsSentence(lines[at] ?? "");
  const takeWithContext = (at: number) => {
    if (kindOf(at) === "row") return take(at, ...headerOf(lines, at));
    if (!take(at)) return false;
    if (kindOf(at) === "heading" || runsOn(at)) take(at + 1);
    if (runsOn(at - 1) && /^[^\p{Lu}]/u.test(lines[at] ?? "")) take(at - 1);
    return true;
  };

  const worth = new Map<Key, number>();
  const tried = new Set<number>();
  const scores = lineScores(ranked).filter(({ line }) => line < lines.length);
  const { line: centre = 0, score: top = 0 } = scores[0] ?? {};
  const isWorthIt = ({ line, score }: { line: number; score: number }) =>
    line < lines.length && !tried.has(line) && score >= top * (kindOf(line) === "row" ? MIN_ROW_SHARE : MIN_SHARE);
  for (
    let best = scores[0];
    best && left > 0 && tried.size < MAX_TRIES;
    best = lineScores(ranked, worth).find(isWorthIt)
  ) {
    tried.add(best.line);
    if (!takeWithContext(best.line)) continue;
    for (const { key, line } of ranked.hits) if (line === best.line) worth.set(key, (worth.get(key) ?? 1) * REPEAT);
  }

  // What room is left goes to the rest of the best line's section, and first to what follows it.
  const ends = (at: number) => at >= lines.length || (kindOf(at) === "heading" && at > centre + HEADING_LINES);
  for (let at = centre; !ends(at) && take(at);) at++;
  for (let at = centre; at > 0 && kindOf(at) !== "heading" && take(at - 1);) at--;

  const text = quote(lines, (at) => chosen.has(at));
  const heading = headingOver(ranked.indexed.part, lines, centre);
  const symbol = heading === undefined || text.includes(heading) ? undefined : heading;
  return { text, symbol, focus: Math.max(0, text.indexOf(lines[centre] ?? "")), lines: chosen };
};
