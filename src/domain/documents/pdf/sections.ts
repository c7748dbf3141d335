import { clip } from "../../reply/cut.ts";
import type { Part } from "../document.ts";
import { mapping, type Work } from "../../work/work.ts";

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
