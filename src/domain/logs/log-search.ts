import { Array as Arr, RegExp as Patterns } from "effect";
import type { Passage } from "../reply/passage.ts";
import type { LineSelector, Query } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { type Hit, matcherOf } from "../text/matcher.ts";
import { asksForSummary, focusWords, FRAMING } from "../text/question.ts";
import { passageRanker } from "../text/ranker.ts";
import { lineWindows } from "../text/windows.ts";
import { TOKEN } from "../text/words.ts";
import { cleanLine, LINE_CHARS } from "./line-cleaning.ts";
import { shapeOf, wordingOf } from "./line-hashes.ts";
import { quoted, type Sample, timedLines, type TimeTest } from "./log-activity.ts";
import type { DateOrder } from "./log-time.ts";

const FAILURE_WORDS = new Set(focusWords("fail failure error wrong broke broken crash problem cause pass"));

const consistsOf = (token: string, ...sets: ReadonlyArray<ReadonlySet<string>>) =>
  focusWords(token).every((word) => sets.some((set) => set.has(word)));

/** What a query wants of a log. */
export interface Intent {
  /** The log's failures, in whatever words the log has them. */
  readonly failures: boolean;
  /** What else to look for, if anything. */
  readonly search: Query | undefined;
}

/** A question without the words that any question about a log may have, and without times of day. */
export const subjectOf = ({ task, terms }: Pick<Query, "task" | "terms">) => ({
  task: (task.replace(/\d\d?:\d\d(?::\d\d)?/g, " ").match(TOKEN) ?? [])
    .filter((token) => !consistsOf(token, FAILURE_WORDS, FRAMING.log))
    .join(" "),
  terms,
});

export const intentOf = (query: Query): Intent => {
  const tokens = query.task.match(TOKEN) ?? [];
  const subject = tokens.filter((token) => !consistsOf(token, FAILURE_WORDS, FRAMING.log));
  const failures =
    query.task === "" ||
    query.baseline !== undefined ||
    tokens.some((token) => focusWords(token).length > 0 && consistsOf(token, FAILURE_WORDS));
  const searches = (subject.length > 0 || query.terms.length > 0) && !asksForSummary(query);
  return { failures, search: searches ? query : undefined };
};

/** Of matching lines that differ only in their numbers, so many are ranked, and the last. The rest are counted. */
const RANKED_REPEATS = 3;
/** A caller who has paged this far wants every line, not a count. */
const LATE_PAGE_LIMIT = 1000;
const MAX_GROUPS = 20_000;
/** So many lines with one set of the query's words are ranked. No later one could say more for those words. */
const RANKED_ALIKE = 2000;
/** Past so many lines, those without a match are read only around one that is ranked, and in ever rarer stretches. */
const READ_WHOLE_LINES = 20_000;
const CONTEXT_LINES = 4;
const STRETCH_LINES = 8;
/** To copy each line that is only counted would take as long as to read it, so copies are made this seldom. */
const SLICED_CHARS = 4_000_000;

interface Group {
  count: number;
  /** The last of the lines that were only counted, as it came. Its number is 0 while there is none. */
  last: string;
  lastNumber: number;
  isSliced: boolean;
}

/** A hash of the query's words in a line, and its group. A long line is in none. */
interface Sort {
  readonly words: number;
  readonly key: number | undefined;
}

const NO_MATCH: Sort = { words: 0, key: undefined };

export interface Matches {
  /** Best first. Those with a score of 0 are samples. */
  readonly passages: ReadonlyArray<Passage>;
  readonly total: number;
  readonly notes: ReadonlyArray<string>;
}

/** The line of a passage that its focus is in, and its number in the log. */
export const focusLine = ({ text, focus = 0, start = 1 }: Passage) => {
  const index = text.slice(0, focus).split("\n").length - 1;
  return { text: text.split("\n")[index] ?? "", number: start + index };
};

/** The stretches keep the samples, and the measure of a word's rarity, from resting on the log's start alone. */
const isSampled = (number: number) =>
  Math.floor(number / STRETCH_LINES) % (STRETCH_LINES * Math.ceil(number / READ_WHOLE_LINES)) === 0;

const withKey = (hash: number, { key }: Hit) => (Math.imul(hash, 31) + key + 1) & 0x3fffffff;

/** Ranks windows of a log by a query, without letting a line that recurs ten thousand times crowd out a rare one. */
export const matchSelector = (path: string | undefined, query: Query): LineSelector<Matches> => {
  const { hits, mayHit, weights } = matcherOf(query);
  const ranker = passageRanker(query);
  const windows = lineWindows(path, ranker.add);
  const groups = new Map<number, Group>();

  const wantsAll = query.thorough || query.limit >= LATE_PAGE_LIMIT || weights.length === 0;
  const rankedAlike = new Map<number, number>();
  /** The latest lines, by their numbers, as they came. */
  const recent = Array<string>(CONTEXT_LINES).fill("");
  let [readUpTo, readUntil] = [0, READ_WHOLE_LINES];

  /** A hash of the query's words in a line, or 0 if it has none. */
  const wordsIn = (text: string) => hits(text).reduce(withKey, 0);

  /** A number that the query names sets its line apart from those of the same shape. */
  const groupKey = (text: string, words: number) => shapeOf(text, false) ^ words;

  /** Lines that differ only in their numbers have the same words, unless the query names a number. */
  const known = /\d/.test([query.task, ...query.terms].join()) ? undefined : new Map<number, Sort>();

  const sortOf = (raw: string): Sort => {
    const wording = known ? wordingOf(raw) : 0;
    const same = known?.get(wording);
    if (same) return same;
    const text = cleanLine(raw);
    const words = wordsIn(text);
    const sort = { words, key: text.length > LINE_CHARS ? undefined : groupKey(text, words) };
    if (known && known.size < MAX_GROUPS) known.set(wording, sort);
    return sort;
  };

  /** The groups whose last line is still a slice, which keeps its whole chunk alive. */
  const sliced: Array<Group> = [];
  let charsSinceCopy = 0;

  const noteLast = (group: Group, raw: string, number: number) => {
    if (charsSinceCopy > SLICED_CHARS) {
      for (const each of sliced.splice(0)) [each.last, each.isSliced] = [detached(each.last), false];
      charsSinceCopy = 0;
    }
    if (!group.isSliced) sliced.push(group);
    group.last = raw.length > LINE_CHARS ? cleanLine(raw) : raw;
    group.lastNumber = number;
    group.isSliced = true;
  };

  const isRanked = (raw: string, number: number, { words, key }: Sort) => {
    if (key === undefined) return true;
    const group = groups.get(key);
    if (group && ++group.count > RANKED_REPEATS) {
      noteLast(group, raw, number);
      return false;
    }
    const alike = rankedAlike.get(words) ?? 0;
    if (alike >= RANKED_ALIKE) return false;
    if (rankedAlike.size < MAX_GROUPS || alike > 0) rankedAlike.set(words, alike + 1);
    if (!group && groups.size < MAX_GROUPS) groups.set(key, { count: 1, last: "", lastNumber: 0, isSliced: false });
    return true;
  };

  const read = (text: string, number: number) => {
    windows.step(text, number);
    readUpTo = number;
  };

  const stepAll = (raw: string, number: number) => read(cleanLine(raw), number);

  const stepFolding = (raw: string, number: number) => {
    if (raw === "" && number > readUntil) return void (recent[number % CONTEXT_LINES] = raw);
    charsSinceCopy += raw.length;
    const sort = mayHit(raw) ? sortOf(raw) : NO_MATCH;
    const { words } = sort;
    const ranked = words !== 0 && isRanked(raw, number, sort);
    if (ranked) {
      for (let above = Math.max(readUpTo + 1, number - CONTEXT_LINES); above < number; above++)
        read(cleanLine(recent[above % CONTEXT_LINES] ?? ""), above);
      readUntil = Math.max(readUntil, number + CONTEXT_LINES);
    }
    if (ranked || (words === 0 && (number <= readUntil || isSampled(number)))) stepAll(raw, number);
    else if (words !== 0) readUpTo = number;
    recent[number % CONTEXT_LINES] = raw;
  };

  const counted = (passage: Passage) => {
    const { text } = focusLine(passage);
    const count = groups.get(groupKey(text, wordsIn(text)))?.count ?? 1;
    return passage.score > 0 && count > RANKED_REPEATS ? { ...passage, count } : passage;
  };

  return {
    step: wantsAll ? stepAll : stepFolding,
    finish() {
      windows.flush();
      for (const { last, lastNumber } of groups.values()) {
        if (lastNumber > 0) ranker.add({ path, start: lastNumber, end: lastNumber, text: detached(cleanLine(last)) });
      }
      const ranked = ranker.finish();
      return { ...ranked, passages: ranked.passages.map(counted) };
    },
  };
};

/** A piece of a log with its inner lines emptied, unless one may match. Passing a piece by is quicker than each line. */
export const hollowUnless = (mayHit: (text: string) => boolean) => (piece: string) => {
  if (mayHit(piece)) return piece;
  const ends: Array<number> = [];
  for (let at = piece.indexOf("\n"); at !== -1; at = piece.indexOf("\n", at + 1)) ends.push(at);
  const inner = ends.length - 2 * (CONTEXT_LINES + 1);
  if (inner <= 0) return piece;
  return piece.slice(0, ends[CONTEXT_LINES]) + "\n".repeat(inner + 1) + piece.slice(ends[CONTEXT_LINES + inner + 1]);
};

/** The lines of a service's logs that have one and the same set of a question's words. */
export interface Mention {
  count: number;
  readonly samples: Array<Sample>;
}

const MENTIONS = { words: 20, sets: 200, lines: 20 };

/** An id, an address or a version. It is looked for as it is written, since its parts are in every line. */
const LITERAL = /(?<![\w.:/-])[\w.:/-]{0,80}\d(?:[\w.:/-]{0,80}\w)?/g;
const TIME_OR_DATE = /^(?:\d{4}-\d\d-\d\d|\d\d?:\d\d)/;

/**
 * Finds the lines that have a word of the question which a pattern may hide in a blank: one with a digit, or one of
 * the `fillers`. There is nothing to find if the question has no such word.
 */
export const mentionFinder = (query: Query, fillers: string | undefined, isWithin: TimeTest | undefined) => {
  const asked = [query.task, ...query.terms].join(" ");
  const literals = [...new Set(asked.match(LITERAL))]
    .filter((each) => !TIME_OR_DATE.test(each))
    .slice(0, MENTIONS.words)
    .map((each) => new RegExp(`${Patterns.escape(each)}(?![\\da-f])(?<![^\\W_].{${each.length}})`, "i"));
  const { task } = subjectOf({ task: asked.replace(LITERAL, " "), terms: [] });
  const hidden = (task.match(TOKEN) ?? [])
    .slice(0, MENTIONS.words)
    .filter((token) => fillers === undefined || matcherOf({ task: token, terms: [] }).hits(fillers).length > 0);
  if (hidden.length + literals.length === 0) return undefined;
  const [wanted, { hits }] = [matcherOf({ task: hidden.join(" "), terms: [] }), matcherOf({ task, terms: [] })];
  const mayHit = (text: string) =>
    literals.some((each) => each.test(text)) || (hidden.length > 0 && wanted.mayHit(text));
  const mentions = new Map<number, Mention>();
  /** Lines of one shape have the same words, apart from those with digits. */
  const byShape = new Map<number, { readonly words: number; readonly isWanted: boolean }>();

  /** A hash of the question's words in a line, or 0 if none of them is a hidden one. */
  const wordsIn = (text: string) => {
    const shape = shapeOf(text, false);
    const known = byShape.get(shape) ?? {
      words: Arr.dedupeWith(hits(text), (a, b) => a.key === b.key).reduce(withKey, 0),
      isWanted: wanted.hits(text).length > 0,
    };
    if (byShape.size < MAX_GROUPS) byShape.set(shape, known);
    const found = literals.reduce((sum, each, at) => sum + (each.test(text) ? 2 ** at : 0), 0);
    return found > 0 || known.isWanted ? known.words * 2 ** MENTIONS.words + found : 0;
  };

  return {
    mayHit,
    file(file: number, order?: DateOrder): LineSelector<void> {
      const step = timedLines(isWithin, order, (text, number, _, latest) => {
        const words = mayHit(text) ? wordsIn(text) : 0;
        if (words === 0 || (mentions.size >= MENTIONS.sets && !mentions.has(words))) return;
        const mention = mentions.get(words) ?? { count: 0, samples: [] };
        const { clock = 0, offset = 0 } = latest ?? {};
        mentions.set(words, mention);
        if (mention.count++ < MENTIONS.lines)
          mention.samples.push({ file, number, texts: [quoted(text)], at: clock - offset, offset });
      });
      return { step: (raw, number) => void (raw !== "" && step(raw, number)), finish() {} };
    },
    finish: () => [...mentions.values()],
  };
};
