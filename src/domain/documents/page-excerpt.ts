import { textBytes } from "../reply/cut.ts";
import { endsSentence, isRow } from "./part.ts";
import { type Key, lineScores, type Ranked } from "./ranking.ts";
import { headingOver } from "./word-index.ts";

const MAX_HEADER_CHARS = 140;
const MAX_TABLE_LINES = 70;
const YEARS = /\b(?:19|20)\d\d\b|\bFY ?\d\d\b/g;
const UNITS = /\b(?:in|of) (?:[mb]illions|thousands)\b|\((?:[mb]illions|thousands)\b|[$£€] ?['’]?(?:000|m\b|million)/i;
const PERIOD = /\b(?:ended|ending|as (?:of|at))\b/i;

const isProse = (line: string) => line.length > 60 && endsSentence(line);

const namesYears = (line: string) =>
  line.length <= MAX_HEADER_CHARS && (line.match(YEARS)?.length ?? 0) >= 2 && /(?:\d|change|\))$/i.test(line.slice(-6));

/** The lines that say what a row's figures are: the names of its columns, their period and their unit. */
export const headerOf = (lines: ReadonlyArray<string>, row: number): ReadonlyArray<number> => {
  const text = (at: number) => lines[at] ?? "";
  let top = row;
  for (let at = row - 1; at >= Math.max(0, row - MAX_TABLE_LINES) && !isProse(text(at)); at--) {
    if (isRow(text(at))) top = at;
    else if (namesYears(text(at))) {
      const beside = [at - 3, at - 2, at - 1, at + 1].filter((near) => text(near).length <= MAX_HEADER_CHARS / 2);
      const period = beside.find((near) => near === at - 1 && PERIOD.test(text(near)));
      const unit = beside.findLast((near) => UNITS.test(text(near)));
      return [period, unit, at].filter((line) => line !== undefined);
    }
  }
  // Without years, the header is what stands above the unbroken run of rows, labels such as "Assets:" aside.
  let above = row - 1;
  while (above >= top - 1 && (isRow(text(above)) || text(above).endsWith(":"))) above--;
  return above >= 0 && text(above).length <= MAX_HEADER_CHARS && !isProse(text(above)) ? [above] : [];
};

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
