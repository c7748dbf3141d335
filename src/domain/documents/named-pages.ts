import { Result } from "effect";
import type { Part } from "./part.ts";

const CARDINALS =
  "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(
    " ",
  );
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const NUMBER = `(?:\\d{1,5}|${CARDINALS.join("|")})\\b`;
const NUMBERED = new RegExp(
  `\\b(?:pages?|slides?|pp?\\.) ?(${NUMBER}(?: ?(?:-|–|to|through|and|,) ?${NUMBER}){0,20})`,
  "gi",
);
const ORDINAL = new RegExp(
  `\\b(${ORDINALS.join("|")}|\\d{1,5}(?:st|nd|rd|th)|last|final) (?:cover )?(?:page|slide)\\b`,
  "gi",
);
const COVER = /\b(?:cover|title|front) page\b|\bon the cover\b/i;
const RANGE = new RegExp(`(${NUMBER})(?: ?(?:-|–|to|through) ?(${NUMBER}))?`, "gi");

const numberOf = (word: string) =>
  Number.parseInt(word) || CARDINALS.indexOf(word.toLowerCase()) + 1 || ORDINALS.indexOf(word.toLowerCase()) + 1;

/** Whether a task names a page, by its place in the file or by its printed number. */
export const namedPages = (task: string, pageCount: number) => {
  const ranges = [...task.matchAll(NUMBERED)]
    .flatMap(([, list = ""]) => [...list.matchAll(RANGE)])
    .map(([, from = "", to = from]) => [numberOf(from), numberOf(to)] as const);
  const places = [...task.matchAll(ORDINAL)].map(([, place = ""]) => numberOf(place) || pageCount);
  if (COVER.test(task)) places.push(1);

  const within = (page: number) => ranges.some(([from, to]) => page >= from && page <= to);
  return (part: Part) =>
    part.page !== undefined && (places.includes(part.page) || within(part.page) || within(Number(part.label)));
};

/** A page's number is not one of the words to look for. */
export const withoutPages = (task: string) => task.replace(NUMBERED, " ").replace(ORDINAL, " ").replace(COVER, " ");

const MAX_ITEMS = 1000;

/** The positions that a `pages` argument such as "3-5,9" names, in its order. "7-" runs to the end. */
export const parsePages = (text: string, pageCount: number): Result.Result<ReadonlyArray<number>, string> => {
  const [pages, items] = [new Set<number>(), new Set(text.split(","))];
  if (items.size > MAX_ITEMS) return Result.fail(`cannot be read by a list of over ${MAX_ITEMS} pages. Write ranges.`);
  for (const item of items) {
    const [, from, dash, to] = /^([1-9]\d{0,8})(?:\s*([-–])\s*([1-9]\d{0,8})?)?$/.exec(item.trim()) ?? [];
    const [first, last] = [Number(from), Number(to ?? (dash ? Infinity : from))];
    if (!(first <= last)) return Result.fail(`has no pages "${item.slice(0, 40)}". Write pages as 28, or as 3-5,9.`);
    if (first > pageCount) return Result.fail(`has no page ${first}: its last is ${pageCount}.`);
    for (let page = first; page <= Math.min(last, pageCount); page++) pages.add(page);
  }
  return Result.succeed([...pages]);
};
