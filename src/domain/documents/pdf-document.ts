// What only the whole of a PDF shows: its sections, running heads, printed page numbers and long tables.
import { clip } from "../reply/cut.ts";
import { mapping, type Work } from "../work/work.ts";
import { columnOf } from "./page-tables.ts";
import { cellsOf, isAmount, type Part, rowText, type Table } from "./part.ts";

const MAX_SYMBOL_BYTES = 60;
/** A heading on more than this share of the pages is a running head or foot. */
const RUNNING_SHARE = 0.2;
/** A page with a heading this near its top starts a section of its own. */
const TITLE_LINES = 4;
const MIN_RUNNING_PAGES = 4;

export const symbolOf = (heading: string) => clip(heading, MAX_SYMBOL_BYTES);

const headingsOf = ({ text, headings }: Part) => {
  const lines = headings.length > 0 ? text.split("\n") : [];
  return headings.map((heading) => {
    const title = lines[heading.line] ?? "";
    // A running foot differs from page to page by its number alone.
    return { heading, title, shape: title.replace(/^\d+|\d+(?: of \d+)?$/g, "") };
  });
};

/** Tells each page the heading that the page before ended under, and takes running heads for plain text. */
function* withSections(pages: ReadonlyArray<Part>): Work<ReadonlyArray<Part>> {
  const pagesWith = new Map<string, number>();
  const found = yield* mapping(pages, (page) => {
    const headings = headingsOf(page);
    for (const shape of new Set(headings.map(({ shape }) => shape))) {
      pagesWith.set(shape, (pagesWith.get(shape) ?? 0) + 1);
    }
    return headings;
  });
  const most = Math.max(MIN_RUNNING_PAGES, pages.length * RUNNING_SHARE);
  let last: string | undefined;
  return yield* mapping(pages, (page, at) => {
    const own = (found[at] ?? []).filter(({ shape }) => at === 0 || (pagesWith.get(shape) ?? 0) <= most);
    const continues = (own[0]?.heading.line ?? Infinity) >= TITLE_LINES;
    const symbol = last === undefined || !continues ? undefined : symbolOf(last);
    last = own.at(-1)?.title;
    return { ...page, symbol, headings: own.map(({ heading }) => heading) };
  });
}

/** Running heads and page numbers stand within this many lines of a page's top or bottom. */
const EDGE_LINES = 3;
const MAX_STAMP_CHARS = 150;
const MIN_STAMPED_PAGES = 3;
const PAGE_NUMBER = /^(?:page |- ?)?([A-Z]-)?(\d{1,4})\b|(?:^|[ |])([A-Z]-)?(\d{1,4})(?: ?-| ?(?:of|\/) ?\d+)?$/gi;

/** The short lines at a page's top and bottom that are in no table. */
const edgesOf = ({ text, tables = [] }: Part) => {
  const lines = text.split("\n");
  return lines.flatMap((line, at) => {
    const isEdge = at < EDGE_LINES || at >= lines.length - EDGE_LINES;
    if (!isEdge || line.length > MAX_STAMP_CHARS) return [];
    const isInTable = tables.some(({ head, to }) => at >= head && at <= to && to > head);
    return isInTable ? [] : [{ at, line }];
  });
};

/** Finds the lines that pages repeat, and each page's printed number, which is one that counts on from page to page. */
function* withStamps(pages: ReadonlyArray<Part>): Work<ReadonlyArray<Part>> {
  const edges = yield* mapping(pages, (page, place) =>
    edgesOf(page).map(({ at, line }) => ({
      at,
      line,
      numbers: Array.from(line.matchAll(PAGE_NUMBER), ([, a, b, prefix = a ?? "", digits = b ?? ""]) => ({
        label: prefix + digits,
        series: `${prefix}${Number(digits) - place}`,
      })),
    })),
  );
  const neighbours = (place: number) => [-2, -1, 1, 2].map((step) => edges[place + step] ?? []);
  const least = Math.min(2, pages.length - 1) || 1;
  return yield* mapping(pages, (page, place) => {
    const near = neighbours(place);
    const countsOn = ({ series }: { series: string }) =>
      near.filter((other) => other.some(({ numbers }) => numbers.some((each) => each.series === series))).length >=
      least;
    const own = (edges[place] ?? []).map((edge) => ({ ...edge, number: edge.numbers.findLast(countsOn) }));
    const isRepeated = (line: string) =>
      near.filter((other) => other.some((edge) => edge.line === line)).length >= MIN_STAMPED_PAGES - 1;
    const numbered = own.filter(({ number }) => number).toSorted((a, b) => a.line.length - b.line.length)[0];
    const label = numbered?.number?.label ?? page.label;
    const stamps = own.flatMap((edge) => (edge === numbered || isRepeated(edge.line) ? [edge.at] : []));
    return { ...page, stamps, label: label === `${page.page}` ? undefined : label };
  });
}

/** In points. Edges are rounded outwards. */
const SLACK = 2;

const spansOf = ({ columns }: Table) => columns.map(([left, right]) => ({ left, right }));

/** For each column of a table, the column of an earlier one that it stands under. Undefined if they do not line up. */
const columnsUnder = (earlier: Table, later: Table) => {
  const above = spansOf(earlier);
  const below = spansOf(later);
  const isInOrder = below.every(
    ({ left, right }, at) =>
      left > (above[at - 1]?.right ?? -Infinity) - SLACK && right < (above[at + 1]?.left ?? Infinity) + SLACK,
  );
  if (below.length === above.length && isInOrder) return below.map((_, at) => at);
  // One column may be empty for a whole page.
  if (below.length < above.length - 1) return undefined;
  const places = below.map((span) => {
    const at = columnOf(above, span);
    const { left = 0, right = 0 } = above[at] ?? {};
    return span.left < right && span.right > left ? at : -1;
  });
  return places.every((at, own) => at > (places[own - 1] ?? -1)) ? places : undefined;
};

/** A line such as "(continued)", or a footnote, may stand between two parts of a table. */
const MAX_LINES_BETWEEN = 2;

/** Follows tables from page to page, and gives a part that has no header of its own the one that it began with. */
function* withLongTables(pages: ReadonlyArray<Part>): Work<ReadonlyArray<Part>> {
  let last:
    | { table: Table; page: number; header: ReadonlyArray<string>; began: number; linesAfter: number }
    | undefined;
  const continuing = new Set<Table>();
  const joined = yield* mapping(pages, (part) => {
    const { page = 0, stamps = [] } = part;
    const found = part.tables?.filter(({ head }) => !stamps.includes(head));
    if (!found?.length) return { ...part, tables: [] };
    const lines = part.text.split("\n");
    const linesIn = (from: number, to: number) => to - from - stamps.filter((at) => at >= from && at < to).length;
    const tables = found.map((own, at) => {
      let table = own;
      let [header, began]: [ReadonlyArray<string>, number] = [lines.slice(own.head, own.body), page];
      const between = at === 0 ? (last?.linesAfter ?? 0) + linesIn(0, own.head) : own.head - (last?.table.to ?? 0) - 1;
      const places = last && page - last.page <= 1 && between <= MAX_LINES_BETWEEN && columnsUnder(last.table, own);
      if (last && places) {
        const rows = lines.slice(own.body, own.to + 1).map(cellsOf);
        const namesAmounts = header.some((line) =>
          cellsOf(line).some(
            (name, column) => column > 0 && name && rows.some((cells) => isAmount(cells[column] ?? "")),
          ),
        );
        // A first row of words is taken for a header, unless the table merely goes on.
        const isPlain =
          at === 0 && between === 0 && !namesAmounts && !part.headings.some(({ line }) => line === own.head);
        const hasOwnTitle = lines
          .slice(0, own.head)
          .some((line, place) => !stamps.includes(place) && !/contin|cont['’]d/i.test(line));
        const repeats = header.length > 0 && header.at(-1) === last.header.at(-1);
        const goesOn = !repeats && (header.length === 0 || isPlain) && last.header.length > 0;
        if (at === 0 && ((repeats && !hasOwnTitle) || goesOn)) continuing.add(last.table);
        if (goesOn) {
          const { columns } = last.table;
          for (let line = own.head; line <= own.to; line++) {
            const cells = cellsOf(lines[line] ?? "");
            if (cells.length > 1)
              lines[line] = rowText(columns.map((_, column) => cells[places.indexOf(column)] ?? ""));
          }
          ({ header, began } = last);
          table = { ...own, from: own.head, body: own.head, columns, began: { page: began, header } };
        }
      }
      last = { table, page, header, began, linesAfter: linesIn(own.to + 1, lines.length) };
      return table;
    });
    return { ...part, text: lines.join("\n"), tables };
  });
  return yield* mapping(joined, (part) =>
    part.tables?.some((table) => continuing.has(table))
      ? { ...part, tables: part.tables.map((table) => (continuing.has(table) ? { ...table, continues: true } : table)) }
      : part,
  );
}

/** Pages that were read one by one, as parts of one document. */
export function* asOneDocument(pages: ReadonlyArray<Part>): Work<ReadonlyArray<Part>> {
  return yield* withLongTables(yield* withStamps(yield* withSections(pages)));
}

const MAX_RUNS_NAMED = 8;

const PROBLEMS = {
  empty: "No text",
  scan: "Not read yet, since OCR needs more time (ask again, or name them in `pages`)",
  garbled: "Unreadable text (the fonts have no Unicode map)",
  failed: "Could not be read",
};

/** "pages 2-4, 9", or "page 3". */
export const listed = (pages: ReadonlyArray<number>) => {
  const firsts = pages.filter((page, at) => pages[at - 1] !== page - 1);
  const lasts = pages.filter((page, at) => pages[at + 1] !== page + 1);
  const runs = firsts
    .slice(0, MAX_RUNS_NAMED)
    .map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`));
  const more = firsts.length > MAX_RUNS_NAMED ? ` and more, ${pages.length} in all` : "";
  return `page${pages.length > 1 ? "s" : ""} ${runs.join(", ")}${more}`;
};

export type PdfFacts = ReturnType<typeof coverageOf>["facts"]["pdf"];

/** Which pages of a PDF gave no text, as facts and in words. */
export const coverageOf = (pages: ReadonlyArray<Part>) => {
  const having = (...problems: ReadonlyArray<string>) =>
    pages.flatMap(({ page = 0, problem }) => (problem && problems.includes(problem) ? [page] : []));
  const unlessNone = (list: ReadonlyArray<number>) => (list.length > 0 ? list : undefined);
  const pdf = {
    page_count: pages.length,
    empty_pages: unlessNone(having("empty", "garbled")),
    failed_pages: unlessNone(having("failed")),
    pending_pages: unlessNone(having("scan")),
    ocr_pages: unlessNone(pages.flatMap(({ page = 0, ocr }) => (ocr ? [page] : []))),
  };
  // A blank page among pages of text hides nothing.
  const isWorthSaying = (problem: string) => having(problem).length > (problem === "empty" ? pages.length / 10 : 0);
  const notes = Object.entries(PROBLEMS).flatMap(([problem, words]) =>
    isWorthSaying(problem) ? [`${words}: ${listed(having(problem))}.`] : [],
  );
  return { facts: { pdf }, notes };
};
