import { endsSentence, isRow } from "../lines.ts";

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
