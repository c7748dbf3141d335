import { textBytes } from "../reply/cut.ts";
import { GAP, type Quote } from "../reply/passage.ts";
import { plural } from "../text/plural.ts";
import { endsSentence, isRow, type Part, type Table } from "./part.ts";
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

/** For a row of figures in no known table, the lines that name its columns, their period and their unit. */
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
/** A line that scores less than this share of the best is not worth quoting. */
const MIN_SHARE = 0.2;
const MIN_ROW_SHARE = 0.1;
const MAX_TRIES = 24;
const MAX_SENTENCE_LINES = 4;
/** A title, its subtitle and a table's header may all be set as headings. */
const HEADING_LINES = 6;
/** After a match that is no heading, this many sentences or tables are worth reading. */
const FOLLOWING_UNITS = 4;
const TOP_LINES = 4;
const GAP_BYTES = 16;
/** The line's end, and the mark that starts a quoted line. */
const LINE_BYTES = 3;
const SENTENCE_EDGE = /[.!?]["”’)]? \p{Lu}|[。！？]/u;

const FOOTNOTE_MARK = /(?:\p{Ll}{2}[.,;)]?|\^)(\d{1,2})\b/gu;
/** So few lines between two quotes say more than a mark would. */
const SMALL_GAP_LINES = 3;

const through = (from: number, to: number) => Array.from({ length: Math.max(0, to - from + 1) }, (_, at) => from + at);

const tableAt = ({ tables = [] }: Part, line: number) => tables.find(({ head, to }) => line >= head && line <= to);

/** The chosen lines of a page, with a mark for each run of the others. A run of stamps needs none. */
export const quote = (part: Part, chosen: ReadonlyArray<number>, [first, last] = [0, Infinity]): Quote => {
  const lines = part.text.split("\n");
  const quoted: Array<readonly [string, number | null]> = [];
  let next = first;
  for (const at of [...chosen.toSorted((a, b) => a - b), Math.min(last + 1, lines.length)]) {
    const skipped = through(next, at - 1).filter((line) => !part.stamps?.includes(line));
    const rows = skipped.filter((line) => tableAt(part, line)).length;
    const touchesTable = [next - 1, at].some((line) => chosen.includes(line) && tableAt(part, line));
    const more = rows < skipped.length ? " and text" : "";
    if (skipped.length > 0) quoted.push([rows > 0 && touchesTable ? `… ${plural(rows, "row")}${more}` : "…", GAP]);
    if (at <= last && at < lines.length) quoted.push([lines[at] ?? "", null]);
    next = at + 1;
  }
  return { text: quoted.map(([text]) => text).join("\n"), lines: quoted.map(([, number]) => number) };
};

/** What a reader must know of a page beside the lines that are quoted from it. */
export const noteOn = (part: Part, isQuoted: (line: number) => boolean = () => true) => {
  const { label, ocr, page = 0, tables = [] } = part;
  const shown = tables.filter(({ body, to }) => through(body, to).some(isQuoted));
  const began = shown.find((table) => table.began && table.began.page !== page)?.began;
  const notes = [
    label && `printed ${label}`,
    ocr && "OCR",
    began && `table from p.${began.page}, columns: ${began.header.join(" / ")}`,
    shown.some(({ continues }) => continues) && `table goes on at p.${page + 1}`,
  ];
  return notes.filter(Boolean).join("; ") || undefined;
};

/** The whole things that a line of a page belongs to, each as a list of lines. */
const unitsOf = ({ part, lines: shapes }: Ranked["indexed"]) => {
  const lines = part.text.split("\n");
  const text = (at: number) => lines[at] ?? "";
  const isStamp = (at: number) => part.stamps?.includes(at) ?? false;
  const isText = (at: number) =>
    at >= 0 && at < lines.length && shapes[at]?.kind !== "heading" && !tableAt(part, at) && !isStamp(at);
  const runsOn = (at: number) => isText(at) && isText(at + 1) && !endsSentence(text(at));

  /** A table's title, header and unit. The unit may stand anywhere above, even in a running head. */
  const frameOf = (table: Table): ReadonlyArray<number> => {
    const first = table.began && part.tables?.findLast((other) => other.to < table.head && !other.began);
    if (first) return frameOf(first);
    const own = through(table.from, table.body - 1).filter((at) => !isStamp(at));
    const unit = through(0, table.body).findLast((at) => text(at).length <= MAX_HEADER_CHARS && UNITS.test(text(at)));
    return unit === undefined ? own : [unit, ...own];
  };

  /** The label that a row stands under, such as "Current assets:". */
  const labelOf = (table: Table, row: number) =>
    through(table.body, row - 1)
      .filter((at) => !text(at).includes("|"))
      .slice(-1);

  const around = (at: number, most: number, stopsAt: (line: number) => boolean) => {
    let [from, to] = [at, at];
    while (at - from < most && runsOn(from - 1) && (from === at || !stopsAt(from))) from--;
    while (to - at < most && runsOn(to) && (to === at || !stopsAt(to))) to++;
    return through(from, to);
  };

  const sentenceOf = (at: number) => around(at, MAX_SENTENCE_LINES, (line) => SENTENCE_EDGE.test(text(line)));

  const titled = (at: number) => part.tables?.find(({ from, body }) => at >= from && at < body);
  const whole = (table: Table) => [...frameOf(table), ...through(table.body, table.to)];

  return {
    lines,
    isStamp,
    /** The least that makes sense of a line, and then ways to say it in less. */
    least(at: number): ReadonlyArray<ReadonlyArray<number>> {
      const table = tableAt(part, at);
      if (table) {
        const bare = [...through(table.head, table.body - 1), at];
        return [[...frameOf(table), ...labelOf(table, at), at], bare];
      }
      if (shapes[at]?.kind === "row") return [[at, ...headerOf(lines, at)]];
      if (shapes[at]?.kind === "heading") return [[at, ...sentenceOf(at + 1)], [at]];
      return [sentenceOf(at)];
    },
    /** The table that a line is in or introduces. */
    table(at: number) {
      const table = tableAt(part, at) ?? titled(at);
      return table && whole(table);
    },
    paragraph: (at: number) => around(at, Infinity, () => false),
    /** From the heading over a line to the next one. */
    wholeSection(at: number) {
      const starts = part.headings.map(({ line }) => line).filter((line) => !tableAt(part, line));
      const [from = 0, next = lines.length] = [
        starts.findLast((line) => line <= at),
        starts.find((line) => line > at + 1),
      ];
      return through(from, next - 1).filter((line) => !isStamp(line));
    },
    /** The notes lower on the page that a line marks, as in "or later11". */
    footnotes: (at: number) =>
      Array.from(text(at).matchAll(FOOTNOTE_MARK)).flatMap(([, mark]) => {
        const note = lines.findLastIndex((line) => line.startsWith(`${mark} `));
        return note > at && !isStamp(note)
          ? around(note, MAX_SENTENCE_LINES, () => false).filter((line) => line >= note)
          : [];
      }),
    /** What follows a line, up to the next heading, a table or a sentence at a time. */
    *section(at: number) {
      for (let line = at; line < lines.length && (line <= at + HEADING_LINES || shapes[line]?.kind !== "heading");) {
        const table = tableAt(part, line) ?? titled(line);
        let end = table?.to ?? line;
        while (!table && end - line < MAX_SENTENCE_LINES && runsOn(end)) end++;
        yield { table, unit: table ? whole(table) : through(line, end).filter((each) => !isStamp(each)) };
        line = end + 1;
      }
    },
  };
};

/**
 * What answers the question on a page, in about `bytes`: the best rows with their header and the best sentences, then
 * their whole tables, paragraphs, footnotes and sections, then what follows the best one.
 */
export const excerptOf = (ranked: Ranked, bytes: number) => {
  const { part, lines: shapes } = ranked.indexed;
  const { lines, isStamp, ...units } = unitsOf(ranked.indexed);
  const chosen = new Set<number>();
  let left = bytes;

  /** Takes all of the lines or, if they do not fit, none. */
  const take = (wanted: ReadonlyArray<number> = [], isForced = false) => {
    const fresh = new Set(wanted.filter((at) => at < lines.length && !chosen.has(at)));
    let price = 0;
    for (const at of fresh) {
      const gaps = Number(!chosen.has(at - 1) && !fresh.has(at - 1)) - Number(chosen.has(at + 1));
      price += textBytes(lines[at] ?? "") + LINE_BYTES + gaps * GAP_BYTES;
    }
    if (price > left && !isForced) return false;
    left -= price;
    for (const at of fresh) chosen.add(at);
    return true;
  };

  const scoresWith = (worth?: ReadonlyMap<Key, number>) =>
    lineScores(ranked, worth).filter(({ line }) => line < lines.length);
  const all = scoresWith();
  const { line: centre = 0, score: top = 0 } = all.find(({ line }) => !isStamp(line)) ?? all[0] ?? {};
  const forms = units.least(centre);
  if (ranked.named) take(through(0, TOP_LINES - 1));
  if (!forms.some((form) => take(form))) take(forms.at(-1), true);

  const worth = new Map<Key, number>();
  const [tried, taken] = [new Set<number>(), [centre]];
  const isWorthIt = ({ line, score }: { line: number; score: number }) =>
    !tried.has(line) && !isStamp(line) && score >= top * (shapes[line]?.kind === "row" ? MIN_ROW_SHARE : MIN_SHARE);
  // A table that is asked for by its title has the answer in a row that may have none of the question's words.
  if (tableAt(part, centre) || shapes[centre]?.kind === "heading") take(units.table(centre));
  for (let at: number | undefined = centre; at !== undefined && left > 0 && tried.size < MAX_TRIES;) {
    tried.add(at);
    if (units.least(at).some((form) => take(form))) {
      taken.push(at);
      for (const { key, line } of ranked.hits) if (line === at) worth.set(key, (worth.get(key) ?? 1) * REPEAT);
    }
    at = scoresWith(worth).find(isWorthIt)?.line;
  }

  for (const at of taken) take(units.table(at) ?? units.paragraph(at));
  for (const at of Array.from(chosen).filter((line) => !tableAt(part, line))) take(units.footnotes(at));
  for (const at of taken) take(units.wholeSection(at));
  const isOpening = ranked.named || shapes[centre]?.kind === "heading";
  for (const { table, unit } of units.section(ranked.named ? 0 : centre).take(isOpening ? Infinity : FOLLOWING_UNITS)) {
    if (take(unit)) continue;
    if (table) through(table.body, table.to).every((row) => take(units.least(row)[0]));
    break;
  }

  for (const at of Array.from(chosen).filter((line) => !chosen.has(line + 1))) {
    const next = through(at + 2, at + 1 + SMALL_GAP_LINES).find((line) => chosen.has(line));
    if (next !== undefined) take(through(at + 1, next - 1));
  }

  const quoted = quote(part, [...chosen]);
  const heading = headingOver(part, lines, centre);
  return {
    ...quoted,
    symbol: heading === undefined || quoted.text.includes(heading) ? undefined : heading,
    note: noteOn(part, (line) => chosen.has(line)),
    focus: Math.max(0, quoted.text.indexOf(lines[centre] ?? "")),
    chosen,
  };
};

/** The rows with which a page's first table goes on from the page before, if they fit in `bytes`. */
export const continuationOf = (part: Part, bytes: number) => {
  const { body = 0, to = -1 } = part.tables?.[0] ?? {};
  const lines = part.text.split("\n");
  const rows = through(body, to);
  const size = rows.reduce((sum, at) => sum + textBytes(lines[at] ?? "") + LINE_BYTES, GAP_BYTES);
  if (rows.length === 0 || size > bytes) return undefined;
  const chosen = new Set(rows);
  return { ...quote(part, rows, [body, Infinity]), note: noteOn(part, (line) => chosen.has(line)), chosen };
};
