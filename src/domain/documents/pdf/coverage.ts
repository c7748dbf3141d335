import type { Part } from "../document.ts";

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
