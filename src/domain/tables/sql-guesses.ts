// What a caller who has not seen a table means by a name or a value that the table lacks.
import { distance } from "fastest-levenshtein";
import { partsOf, stem } from "../text/words.ts";
import { folded } from "./cells.ts";
import { MONEY, QUANTITY, stemsOf } from "./question-words.ts";
import type { Doubted } from "./result.ts";
import type { Inspected } from "./sql-uses.ts";

/** A column, or a field of a struct, with the values of its first rows. */
export type Field = Pick<Doubted, "format" | "seen" | "hasGaps"> & {
  readonly path: ReadonlyArray<string>;
  isMasked?: boolean;
};
type Candidate = Field & { readonly view: string };
type Use = Inspected["uses"][number];

export const READ_AS = " was read as ";

/** Among more values than this, one that is spelled nearly alike is another name. */
export const MAX_GUESSED_VALUES = 18;

type Way = (name: string) => boolean;

/** Equal for `Unit Price`, `unit_price` and `unitPrice`. */
const squashed = (name: string) =>
  folded(name)
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The match of the first way that has any, if it has only one. */
const onlyMatch = (names: ReadonlyArray<string>, ways: ReadonlyArray<Way>) => {
  const [found, rival] =
    ways
      .values()
      .map((way) => names.filter(way))
      .find(({ length }) => length > 0) ?? [];
  return rival === undefined ? found : undefined;
};

/** The ways in which a name is the same but for its spelling or its unit, the surest first. */
const spellings = (written: string): ReadonlyArray<Way> => [
  (name) => name.toLowerCase() === written.toLowerCase(),
  (name) => squashed(name) === squashed(written),
  (name) => squashed(name.replace(/[([].*/, "")) === squashed(written),
  (name) => stemsOf(name).join() === stemsOf(written).join(),
];

export const hasName = (columns: ReadonlyArray<{ readonly name: string }>, written: string) =>
  spellings(written).some((way) => columns.some(({ name }) => way(name)));

/** `canceled` for `cancelled`, but never `week_1` for `week_2`, nor `unattended` for `attended`. */
const isMisspelling = (written: string, real: string) =>
  written.length > 5 &&
  squashed(written).slice(0, 2) === squashed(real).slice(0, 2) &&
  written.replace(/\D/g, "") === real.replace(/\D/g, "") &&
  distance(squashed(written), squashed(real)) <= (written.length > 9 ? 2 : 1);

/** The one name that is the same but for its spelling, its unit or further words. */
export const nameMeant = (written: string, names: ReadonlyArray<string>) => {
  const stems = stemsOf(written);
  const hasAll: Way = (name) => stems.length > 0 && stems.every((each) => stemsOf(name).includes(each));
  return onlyMatch(names, [...spellings(written), hasAll]);
};

const anyOf = (words: string) => new RegExp(`^(?:${words.replaceAll(" ", "|")})(?:e?d|s)?$`);
const VAGUE = anyOf("id no num number code key name type date time at on is has of by in per value");
const SIDES = "from start origin source src pickup open create,to end destination dst dropoff close,min,max,net,gross"
  .split(",")
  .map(anyOf);
const UNITS = "ms,s sec second,min minute,h hr hour,day,usd,eur,gbp,cent,kg,lb,km,mile".split(",").map(anyOf);
const KINDS = [MONEY, QUANTITY, anyOf("duration latency ms sec second minute hr hour"), anyOf("weight kg lb")];
const NEGATION = anyOf("not non un without");
const PERIOD = anyOf("year quarter month week weekday day");
const KEY = /(?:^|[ _])(?:id|no|number|code|key)$/i;
/** What each kind of evidence counts for, beside about 1 for each shared word. A smaller lead leaves two readings. */
const [SPELLING, VALUES, MIN_EVIDENCE, MIN_LEAD] = [100, 10, 0.5, 0.2];

const wordsOf = (name: string) => name.split(/[^\p{L}\p{M}\p{N}]+/u).flatMap(partsOf);
const nameOf = ({ path, format }: Field) => [...path, format.unit ?? []].flat().join(" ");
const setsOf = (sets: ReadonlyArray<RegExp>, name: string) =>
  new Set(sets.filter((set) => wordsOf(name).some((word) => set.test(word))));
const countOf = ({ seen }: Field) => seen.values().reduce((sum, { count }) => sum + count, 0);
export const isSame = (a: string | undefined, b: string | undefined) => a?.toLowerCase() === b?.toLowerCase();
export const isFlag = ({ seen }: Pick<Field, "seen">) =>
  seen.size > 0 && seen.keys().every((cell) => /^(?:yes|no|y|n|true|false)$/i.test(cell));

/** `dest`, `amt` and `dept` shorten a word to its start or to some consonants, but `cost` is no `consumption`. */
const shortens = (short: string, word: string) => {
  if (short.length > 2 && word.startsWith(short)) return word !== `${short}less`;
  if (!/^[a-z]{1,2}[b-df-hj-np-tv-z]+$/.test(short) || VAGUE.test(short) || short === "ms") return false;
  return new RegExp(`^${short.split("").join(".*")}${/^.[aeiou]/.test(short) ? "s?$" : ""}`).test(word);
};

const wordLikeness = (a: string, b: string) => {
  if (stem(a) === stem(b) || shortens(a, b) || shortens(b, a) || isMisspelling(a, b)) return 1;
  const hasBoth = (set: RegExp) => set.test(a) && set.test(b);
  return KINDS.some(hasBoth) ? 0.5 : SIDES.some(hasBoth) ? 0.4 : 0;
};

/** Vague words and the table's own name count for little. A name with no other words than the guess gains a half. */
const likeness = (written: string, name: string, table = "") => {
  const [guessed, own] = [wordsOf(written), wordsOf(name)];
  const best = (word: string, among: Array<string>) => Math.max(0, ...among.map((each) => wordLikeness(word, each)));
  const worth = (word: string) =>
    stemsOf(table).includes(stem(word)) ? 0.3 : best(word, own) * (VAGUE.test(word) ? 0.3 : 1);
  const sum = guessed.reduce((total, word) => total + worth(word), 0);
  return sum + (sum > 0.5 && own.every((word) => VAGUE.test(word) || best(word, guessed) === 1) ? 0.5 : 0);
};

/** `to` has each value once, and most values of `from` are among them. */
const refersTo = (from: Candidate, to: Candidate) => {
  if (from.view === to.view || countOf(to) > to.seen.size) return false;
  const shared = [...from.seen.keys()].filter((cell) => to.seen.has(cell)).length;
  // Small numbers are among any ids by chance, so they must repeat, and fill the range or be named for the table.
  const isMeant =
    countOf(from) > from.seen.size && (shared > to.seen.size * 0.8 || likeness(nameOf(from), to.view) > 0.5);
  const isSharedKey = nameOf(from) === nameOf(to) && nameOf(to).search(KEY) > 0;
  return isSharedKey || (shared > from.seen.size * 0.8 && (to.format.type === "text" || isMeant));
};

const isNegated = (name: string) => setsOf([NEGATION], name).size > 0;

/** `paid` is not `not_paid`, `start` is not `end`, `minutes` are not `secs`, `q1` is not `q2`, and prices do not add up beside a quantity. */
const contradicts = ({ written, isSummed }: Use, name: string, fields: ReadonlyArray<Field>) =>
  isNegated(written) !== isNegated(name) ||
  [
    (text: string) => setsOf(SIDES, text),
    (text: string) => setsOf(UNITS, text),
    (text: string) => new Set(text.match(/\d+/g)),
  ].some((marks) => marks(written).size > 0 && marks(name).size > 0 && marks(written).isDisjointFrom(marks(name))) ||
  (isSummed && /price/i.test(name) && !/price/i.test(written) && fields.some((each) => QUANTITY.test(nameOf(each))));

/** The field that is meant by each name that is no column, or that takes a struct for one value. */
export const fieldsGuessed = ({ uses }: Inspected, fields: ReadonlyArray<Candidate>) => {
  const under = ({ view }: Use, start: ReadonlyArray<string>) =>
    fields.filter(
      (field) => (view ?? field.view) === field.view && start.every((name, at) => isSame(name, field.path[at] ?? name)),
    );
  const isStrange = (use: Use) =>
    under(use, use.path).every(({ path }) => path.length > use.path.length && (use.type || use.texts.length > 0));
  const choices = (use: Use) => under(use, under(use, use.path).length > 0 ? use.path : use.path.slice(0, -1));
  const unnamed = new Set(fields).difference(new Set(uses.filter((use) => !isStrange(use)).flatMap(choices)));
  const takenBy = new Map<Candidate, string>();
  const isFree = ({ written }: Use, field: Candidate) =>
    unnamed.has(field) && isSame(takenBy.get(field) ?? written, written);
  const alike = ({ written }: Use, field: Candidate) => likeness(written, nameOf(field), field.view);

  const evidence = (use: Use, field: Candidate) => {
    const { written, type, texts, partner } = use;
    const spelled = [field.path.join("."), field.path.at(-1) ?? ""].flatMap((name) =>
      spellings(written).map((way) => way(name)),
    );
    if (spelled.includes(true)) return SPELLING + spelled.length - spelled.indexOf(true);
    if (type && field.format.type !== type && !(type === "number" && isFlag(field))) return -1;
    const other = uses.find(({ places }) => partner && places.includes(partner));
    const keys = other ? choices(other).filter((key) => refersTo(field, key) || refersTo(key, field)) : [];
    const fit = alike(use, field) - Number(contradicts(use, nameOf(field), []));
    if (other && keys.length > 0) return VALUES + fit + Math.max(...keys.map((key) => alike(other, key)));
    const holds = (text: string) =>
      field.seen.has(text) || (field.seen.size < 1000 && valueGuessed(text, [...field.seen.keys()]) !== undefined);
    if (field.format.type === "text" && !isFlag(field) && texts.some(holds)) return VALUES + alike(use, field);
    const isCandidate = type
      ? !isFlag(field) && !KEY.test(nameOf(field))
      : field.format.type === "text" && countOf(field) >= field.seen.size * 2;
    // A key, or a column that the query has another use for, needs all its words in the guess.
    if (alike(use, field) >= (partner || !isFree(use, field) ? 1.5 : type === "date" ? 0.4 : MIN_EVIDENCE))
      return alike(use, field);
    return isCandidate && isFree(use, field) ? 0 : -1;
  };

  /** With no evidence, the only date or category that is left will do. A number will only as its struct's only one. */
  const mayBeLeft = (use: Use) =>
    use.type === "date" ||
    (use.type === "number"
      ? under(use, use.path).length > 0
      : use.isShown && setsOf([...KINDS, PERIOD], use.written).size === 0);

  const guesses = new Map<Use, { readonly field: Candidate; readonly isSure: boolean }>();
  // The surest guesses come first, and narrow the choice for the others.
  for (const least of [VALUES, MIN_EVIDENCE, 0])
    for (const use of uses.filter((each) => isStrange(each) && !guesses.has(each))) {
      const [best, next] = choices(use)
        .map((field) => ({ field, score: evidence(use, field) }))
        .sort((a, b) => b.score - a.score);
      if (!best || best.score < least || best.score - (next?.score ?? -1) < MIN_LEAD) continue;
      if (contradicts(use, nameOf(best.field), fields) || (best.score === 0 && !mayBeLeft(use))) continue;
      guesses.set(use, { field: best.field, isSure: best.score > SPELLING });
      takenBy.set(best.field, use.written);
    }
  return { guesses: [...guesses].map(([use, guess]) => ({ ...use, ...guess })), unnamed };
};

/** The one value that differs only in letter case, in its ending or by a slip. */
export const valueGuessed = (written: string, values: ReadonlyArray<string>) =>
  onlyMatch(values, [
    (value) => folded(value) === folded(written),
    (value) => /^[\p{L} _-]+$/u.test(written) && stemsOf(value).join() === stemsOf(written).join(),
    (value) => values.length < MAX_GUESSED_VALUES && isMisspelling(written, value),
  ]);
