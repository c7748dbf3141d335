import { clip } from "../reply/cut.ts";
import { mapping, type Work } from "../work/work.ts";
import type { Part } from "./part.ts";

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
export function* withSections(pages: ReadonlyArray<Part>): Work<ReadonlyArray<Part>> {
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

const MAX_RUNS_NAMED = 8;

const PROBLEMS = {
  empty: "No text (scanned or blank; no OCR is done)",
  garbled: "Unreadable text (the fonts have no Unicode map)",
  failed: "Could not be read",
};

/** "pages 2-4, 9", or "page 3". */
const listed = (pages: ReadonlyArray<number>) => {
  const firsts = pages.filter((page, at) => pages[at - 1] !== page - 1);
  const lasts = pages.filter((page, at) => pages[at + 1] !== page + 1);
  const runs = firsts
    .slice(0, MAX_RUNS_NAMED)
    .map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`));
  const more = firsts.length > MAX_RUNS_NAMED ? ` and more, ${pages.length} in all` : "";
  return `page${pages.length > 1 ? "s" : ""} ${runs.join(", ")}${more}`;
};

/** Which pages of a PDF gave no text, as facts and in words. */
export const coverageOf = (pages: ReadonlyArray<Part>) => {
  const having = (...problems: ReadonlyArray<string>) =>
    pages.flatMap(({ page = 0, problem }) => (problem && problems.includes(problem) ? [page] : []));
  const unlessNone = (list: ReadonlyArray<number>) => (list.length > 0 ? list : undefined);
  const pdf = {
    page_count: pages.length,
    empty_pages: unlessNone(having("empty", "garbled")),
    failed_pages: unlessNone(having("failed")),
  };
  const notes = Object.entries(PROBLEMS).flatMap(([problem, words]) =>
    having(problem).length > 0 ? [`${words}: ${listed(having(problem))}.`] : [],
  );
  return { facts: { pdf }, notes };
};
