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

/** The number that a page shows: the one that the PDF declares, else one alone on its first or last line. */
const printedNumber = ({ label, text }: Part) => {
  const edges = [text.slice(0, text.indexOf("\n")), text.slice(text.lastIndexOf("\n") + 1)];
  const shown = edges.map((line) => /^(?:page |- ?)?(\d{1,5})(?: ?-| of \d+)?$/i.exec(line)?.[1]);
  return Number(shown.find(Boolean) ?? label);
};

/** Whether a task names a page, by its place in the file or by its printed number. */
export const namedPages = (task: string, pageCount: number) => {
  const ranges = [...task.matchAll(NUMBERED)]
    .flatMap(([, list = ""]) => [...list.matchAll(RANGE)])
    .map(([, from = "", to = from]) => [numberOf(from), numberOf(to)] as const);
  const places = [...task.matchAll(ORDINAL)].map(([, place = ""]) => numberOf(place) || pageCount);
  if (COVER.test(task)) places.push(1);

  const within = (page: number) => ranges.some(([from, to]) => page >= from && page <= to);
  return (part: Part) =>
    part.page !== undefined &&
    (places.includes(part.page) || within(part.page) || (ranges.length > 0 && within(printedNumber(part))));
};

/** A page's number is not one of the words to look for. */
export const withoutPages = (task: string) => task.replace(NUMBERED, " ").replace(ORDINAL, " ").replace(COVER, " ");
