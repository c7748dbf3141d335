// Finds the message patterns of a log in one pass. As in Drain (He, Zhu, Zheng and Lyu, 2017), lines of one length with
// most of their words in common are a family. Unlike there, a word becomes a blank only once it has taken many values,
// so that one "health check failed" is not lost among a million "health check passed".
import { detached } from "../text/lines.ts";
import { shapeOf } from "./line-hashes.ts";
import { codesOf, type Entry, entryOf, type Level, statusOf } from "./log-entry.ts";
import type { Stamp } from "./log-time.ts";

export const BLANK = "<*>";
/** The share of its words that a message has in common with its family. */
const LIKENESS = 0.6;
/** So many patterns that differ in one word become one. */
const VALUES = 12;
/** In a family of so many, each word with so many values becomes a blank, whatever else differs. */
const CROWD = { members: 128, values: 24 };
/** Past these a new pattern is only counted. Warnings and errors may go on to twice as many. */
const MAX_PATTERNS = 5000;
const MAX_FAMILIES_ALIKE = 500;
/** Once so many lines have found no room, only one in so many of those with a new shape is looked at. */
const FLOOD = { lines: 100_000, oneIn: 32 };
const MAX_SHAPES = 16_000;
const MAX_WORDS = 80;
const MAX_WORD_CHARS = 80;
const MAX_FILLERS = 50_000;

export interface Pattern<Data> {
  readonly words: ReadonlyArray<string>;
  readonly level: Level | undefined;
  readonly family: Family<Data>;
  /** The index of its log among those that were read together. */
  readonly file: number;
  readonly data: Data;
  /** The wider pattern that has replaced it. */
  into?: Pattern<Data>;
}

export interface Family<Data> {
  /** A hash of each word of its first message. */
  readonly message: Int32Array;
  members: Array<Pattern<Data>>;
}

/** What a caller keeps about each pattern. */
export interface Keeper<Data> {
  empty(): Data;
  merged(parts: ReadonlyArray<Data>): Data;
}

const WORD = /(?:[^\s"=,]|(?<=\d),(?=\d))+=?/g;
const LEVEL_WORD = /^\W?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)\W*$/;
const PATH_PART = /[^/?&]*\d[^/?&]*/g;

/** A word with a digit is a value. Of a path, only the parts with a digit are. */
const masked = (word: string) => {
  if (!/\d/.test(word) || word.endsWith("=")) return word.slice(0, MAX_WORD_CHARS);
  return word.startsWith("/") ? word.replace(PATH_PART, BLANK).slice(0, MAX_WORD_CHARS) : BLANK;
};

const wordsOf = (text: string) => (text.match(WORD) ?? []).slice(0, MAX_WORDS).map(masked);

/** A line's message, the words that tell its pattern, and what all of its family share. */
const partsOf = ({ level, message, fields }: Entry, line: string) => {
  const said = wordsOf(message);
  // A plain line's fields are in its message already. Of a record's, each value is one word.
  const isPlain = message !== "" && !/^(?:\{|[\w@.]+=)/.test(line);
  const named = isPlain ? [] : Object.entries(fields).slice(0, MAX_WORDS);
  const status = statusOf(line);
  const valueOf = (value: unknown) => masked(typeof value === "string" ? value : JSON.stringify(value));
  const values = named.flatMap(([key, value]) => [
    `${key.slice(0, MAX_WORD_CHARS)}=`,
    status > 0 && Number(value) === status && /status/i.test(key) ? String(status) : valueOf(value),
  ]);
  // In a plain line the names of fields are common to many messages, so they do not show a likeness.
  const prose = said
    .filter((word, at) => word !== BLANK && !word.endsWith("=") && !said[at - 1]?.endsWith("="))
    .filter((word) => /\p{L}/u.test(word) && !LEVEL_WORD.test(word));
  return {
    message: Int32Array.from(prose, (word) => shapeOf(word)),
    words: [...said, ...values],
    kind: `${level} ${status} ${said.length} ${named.map(([key]) => key).join()}`.slice(0, 500),
  };
};

const areAlike = (a: Int32Array, b: Int32Array) => {
  const [shorter, longer] = [Math.min(a.length, b.length), Math.max(a.length, b.length)];
  let allowed = Math.floor(longer * (1 - LIKENESS)) - (longer - shorter);
  for (let at = 0; at < shorter && allowed >= 0; at++) if (a[at] !== b[at]) allowed--;
  return allowed >= 0;
};

const covers = (pattern: ReadonlyArray<string>, words: ReadonlyArray<string>) =>
  pattern.every((word, at) => word === words[at] || word === BLANK);

/** The one place where two lists differ, or -1. */
const onlyDifference = (a: ReadonlyArray<string>, b: ReadonlyArray<string>) => {
  const first = a.findIndex((word, at) => word !== b[at]);
  return first === a.findLastIndex((word, at) => word !== b[at]) ? first : -1;
};

/** The places at which the newest of some patterns should have blanks. */
const variablePlaces = (all: ReadonlyArray<ReadonlyArray<string>>, newest: ReadonlyArray<string>) => {
  const places = [...newest.keys()].filter((at) => newest[at] !== BLANK);
  if (all.length >= CROWD.members)
    return places.filter((at) => new Set(all.map((words) => words[at])).size >= CROWD.values);
  const differences = all.map((words) => onlyDifference(words, newest));
  return places.filter((at) => differences.filter((place) => place === at).length >= VALUES - 1);
};

export const patternText = ({ words }: { readonly words: ReadonlyArray<string> }) =>
  words.join(" ").replaceAll("= ", "=");

export const current = <Data>(pattern: Pattern<Data>) => {
  while (pattern.into) pattern = pattern.into;
  return pattern;
};

export const patternFinder = <Data>(keeper: Keeper<Data>) => {
  const families = new Map<string, Array<Family<Data>>>();
  /** Most lines differ from an earlier one only in their numbers, and are placed by one look at these. */
  const byShape = new Map<number, Pattern<Data>>();
  const coded = new Set<number>();
  /** The words that have stood in blanks, other than those with digits. */
  const fillers = new Set<string>();
  let [patterns, file, unplaced] = [0, 0, 0];

  const noteFillers = (pattern: ReadonlyArray<string>, words: ReadonlyArray<string>) =>
    words.forEach((word, at) => word !== pattern[at] && fillers.size < MAX_FILLERS && fillers.add(detached(word)));

  const add = (family: Family<Data>, words: ReadonlyArray<string>, level: Level | undefined): Pattern<Data> => {
    const own = family.members.filter((member) => member.file === file);
    const places = variablePlaces(
      own.map((member) => member.words),
      words,
    );
    const widened = words.map((word, at) => (places.includes(at) ? BLANK : word));
    if (places.length > 0) {
      noteFillers(widened, words);
      return add(family, widened, level);
    }
    const replaced = own.filter((member) => covers(words, member.words));
    const data = replaced.length > 0 ? keeper.merged(replaced.map((member) => member.data)) : keeper.empty();
    const pattern = { words: words.map(detached), level, family, file, data };
    for (const member of replaced) {
      noteFillers(words, member.words);
      member.into = pattern;
    }
    family.members = [...family.members.filter(({ into }) => !into), pattern];
    patterns += 1 - replaced.length;
    return pattern;
  };

  const place = (line: string, stamp: Stamp | undefined) => {
    const entry = entryOf(line, stamp);
    const { message, words, kind } = partsOf(entry, line);
    const alike = families.get(kind) ?? [];
    const family = alike.find((each) => areAlike(each.message, message));
    const known = family?.members.find((member) => member.file === file && covers(member.words, words));
    if (known) return (noteFillers(known.words, words), known);
    const isGrave = entry.level === "warn" || entry.level === "error" || entry.level === "fatal";
    if (patterns >= MAX_PATTERNS * (isGrave ? 2 : 1)) return undefined;
    if (family) return add(family, words, entry.level);
    if (alike.length >= MAX_FAMILIES_ALIKE * (isGrave ? 2 : 1)) return undefined;
    const founded = { message, members: [] };
    families.set(detached(kind), [...alike, founded]);
    return add(founded, words, entry.level);
  };

  return {
    /** The lines that follow are of another log. */
    startFile(index: number) {
      file = index;
      byShape.clear();
    },

    /** Nothing, if the line would be one pattern too many. */
    patternOf(line: string, stamp: Stamp | undefined) {
      const shape = shapeOf(line, false, stamp && stamp.from <= 1 ? stamp.to : 0);
      const known = byShape.get(coded.size > 0 && coded.has(shape) ? shape ^ codesOf(line) : shape);
      if (known) return current(known);
      if (unplaced > FLOOD.lines && unplaced++ % FLOOD.oneIn !== 0) return undefined;
      if (byShape.size >= MAX_SHAPES || coded.size >= MAX_SHAPES) for (const cache of [byShape, coded]) cache.clear();
      const [pattern, codes] = [place(line, stamp), codesOf(line)];
      if (codes !== 0) coded.add(shape);
      if (pattern) byShape.set(shape ^ codes, pattern);
      else if (unplaced <= FLOOD.lines) unplaced++;
      return pattern;
    },

    finish: () => ({
      families: [...families.values()].flat(),
      /** Absent if there were too many to keep. */
      fillers: fillers.size < MAX_FILLERS ? [...fillers].join(" ") : undefined,
    }),
  };
};
