// Compares a log with one of a run that went well, once times, ids and order are set aside.
import type { Passage } from "../reply/passage.ts";
import type { LineSelector } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { cleanLine } from "./line-cleaning.ts";
import { classify, kindsOf, withoutTime } from "./line-grammar.ts";
import { shapeOf } from "./line-hashes.ts";

const MAX_LINES = 50_000;
const MAX_SHAPES = 500_000;
/** A list of all that was installed is often one line. */
const LINE_CHARS = 8000;
const MAX_CHARS = 10_000_000;
/** A changed version is the likeliest cause, so such lines may go this far past those limits. */
const ROOM_WITH_VERSIONS = 1.2;
const QUOTED_CHARS = 160;
/** More lines of one shape than this are a count or a progress report, whose numbers always differ. */
const KEPT_ALIKE = 3;

/** What differs between any two runs: times, durations, sizes, addresses, ids and temporary names. */
const INCIDENTAL = new RegExp(
  [
    /\d{4}[-/]\d\d[-/]\d\d(?:T(?=\d))?|\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?(?![:\d])/,
    /(?<![\w.])\d[\d.,]{0,20} ?(?:[mµnu]?s|sec\w*|min\w*|m|[kKMG]i?B|bytes|%)(?![A-Za-z])/,
    /\b0x[\da-f]+\b|\b(?=[\da-f-]{0,40}\d)[\da-f]{7}[\da-f-]*\b|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b/,
    /(?:\/tmp|\/var\/folders|\\Temp)[/\\]\S+|(?<=localhost:|pid[ =:]|==)\d+/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

export const withoutIncidentals = (text: string) => withoutTime(text.trim()).replace(INCIDENTAL, "0");

const wordsOf = (text: string) => withoutIncidentals(text).split(/[\s,;]+/);
const VERSION = /\d\.\d+\.\d|[a-z](?:[-@ ]v?|==)\d+\.\d/i;

interface Said {
  readonly number: number;
  readonly text: string;
}

/** The different lines of one log. */
export interface Contents {
  readonly path: string | undefined;
  /** By their words, in any order. */
  readonly lines: ReadonlyMap<string, Said>;
  /** How many different lines have each shape. */
  readonly shapes: ReadonlyMap<number, number>;
  /** There were more different lines than are kept. Of the others, only those with a version are in `lines`. */
  readonly isCut: boolean;
}

/** Equal for two lines that differ only in their numbers and temporary names. */
const formOf = (text: string) => shapeOf(withoutIncidentals(text), false);

export const contentsReader = (path: string | undefined): LineSelector<Contents> => {
  const [lines, shapes, seen] = [new Map<string, Said>(), new Map<number, number>(), new Map<number, number>()];
  let [chars, isCut] = [0, false];
  return {
    step(raw, number) {
      const quick = shapeOf(raw, false);
      const times = seen.get(quick) ?? 0;
      if (seen.size < MAX_SHAPES || times > 0) seen.set(quick, times + 1);
      if (times > KEPT_ALIKE * 100 || (times > KEPT_ALIKE && !VERSION.test(raw))) return;
      const text = cleanLine(raw).slice(0, LINE_CHARS);
      const [key, form] = [wordsOf(text).sort().join(" "), formOf(text)];
      if (lines.has(key)) return;
      if (shapes.size < MAX_SHAPES) shapes.set(form, (shapes.get(form) ?? 0) + 1);
      const used = Math.max(lines.size / MAX_LINES, chars / MAX_CHARS);
      if (used >= 1 && (used >= ROOM_WITH_VERSIONS || !VERSION.test(text))) return void (isCut = true);
      chars += text.length;
      lines.set(detached(key), { number, text: detached(text) });
    },
    finish: () => ({ path, lines, shapes, isCut }),
  };
};

export const isIn = ({ shapes }: Contents, text: string) => shapes.has(formOf(text));

/** A line, or of a long one the words that the other does not have. */
const quoteOf = ({ text }: Said, other: Said | undefined) => {
  const trimmed = withoutTime(text).trim();
  if (trimmed.length <= QUOTED_CHARS) return trimmed;
  const others = new Set(wordsOf(other?.text ?? ""));
  const isNew = (word = "") => wordsOf(word).some((each) => each !== "" && !others.has(each));
  const words = trimmed.split(" ").map((word, at, all) => (at < 2 || isNew(word) || isNew(all[at + 1]) ? word : "…"));
  const short = words.filter((word, at) => word !== "…" || words[at - 1] !== "…").join(" ");
  return short.length > 2 * QUOTED_CHARS ? `${short.slice(0, short.lastIndexOf(" ", 2 * QUOTED_CHARS))} …` : short;
};

/** Lines that a failure brings with it, or whose numbers say nothing of its cause. */
const EFFECTS = kindsOf(
  "stepPassed",
  "stepFailed",
  "jobPassed",
  "jobFailed",
  "summaryPassed",
  "summaryFailed",
  "testPassed",
  "frame",
  "libraryFrame",
  "advice",
  "blank",
);
const WORTH = { version: 1, value: 0.3, newVersion: 0.4, added: 0.15, gone: 0.1, namedInFailure: 3 };
const MAX_CANDIDATES = 2000;
const MAX_RIVALS = 50;

const only = (own: Contents, other: Contents) =>
  [...own.lines]
    .filter(([key]) => !other.lines.has(key) && /\p{L}{2}/u.test(key))
    .map(([, said]) => said)
    .filter(({ text }) => !other.isCut || VERSION.test(text) || !isIn(other, text))
    .sort((a, b) => Number(VERSION.test(b.text)) - Number(VERSION.test(a.text)))
    .slice(0, MAX_CANDIDATES)
    .filter(({ text }) => !EFFECTS.has(classify(text.slice(0, QUOTED_CHARS))));

const namesOf = (text: string) => new Set(withoutIncidentals(text).match(/\p{L}[\p{L}_]+/gu));

/** The share of two lines' names that both have. */
const overlap = (a: ReadonlySet<string>, b: ReadonlySet<string>) =>
  [...a].filter((name) => b.has(name)).length / Math.max(a.size, b.size);

export interface Difference {
  readonly worth: number;
  /** The line of this log, the baseline's, or both. */
  readonly passages: ReadonlyArray<Passage>;
}

/** What differs, the likeliest cause first. `failure` is the text that says what failed, from line `failedAt` on. */
export const differences = (now: Contents, good: Contents, failure: string, failedAt: number) => {
  const gone = only(good, now).map((said) => ({ said, names: namesOf(said.text) }));
  const byFirstName = Map.groupBy(gone, ({ names }) => [...names][0]);
  const inFailure = namesOf(failure.toLowerCase());
  const paired = new Set<Said>();
  const passageOf = ({ path }: Contents, said: Said, other: Said | undefined, note: string): Passage => ({
    path,
    start: said.number,
    end: said.number,
    text: quoteOf(said, other),
    note,
    score: 1,
  });

  const changes = only(now, good).flatMap((said): ReadonlyArray<Difference> => {
    const names = namesOf(said.text);
    const rivals = (byFirstName.get([...names][0]) ?? []).filter((each) => !paired.has(each.said));
    const isSetting = (each: (typeof gone)[number]) => each.names.size <= 2 && /^\W*\w+ ?[=:]/.test(each.said.text);
    const before = (
      rivals.find((each) => overlap(each.names, names) === 1) ??
      rivals.slice(0, MAX_RIVALS).find((each) => overlap(each.names, names) >= (isSetting(each) ? 0.5 : 0.75))
    )?.said;
    const old = new Set(wordsOf(before?.text ?? ""));
    const words = wordsOf(said.text);
    const changed = words.flatMap((word, at) => (old.has(word) ? [] : [`${words[at - 1] ?? ""} ${word}`]));
    const isVersion = changed.some((word) => VERSION.test(word));
    const isCount = !isVersion && (now.shapes.get(formOf(said.text)) ?? 0) > 1;
    const isRoutine = !isVersion && classify(said.text.slice(0, QUOTED_CHARS)) === "progress";
    if (isCount || isRoutine || (!before && said.number >= failedAt)) return [];
    if (before) paired.add(before);
    const own = changed.map((pair) => (/^\S* [v(\d]/.test(pair) ? pair : pair.replace(/^\S* /, "")));
    const isNamed = isVersion && [...namesOf(own.join(" ").toLowerCase())].some((name) => inFailure.has(name));
    const worth = before ? (isVersion ? WORTH.version : WORTH.value) : isVersion ? WORTH.newVersion : WORTH.added;
    const passages = before
      ? [passageOf(now, said, before, "changed"), passageOf(good, before, said, "baseline")]
      : [passageOf(now, said, undefined, "not in the baseline")];
    return [{ worth: worth * (isNamed ? WORTH.namedInFailure : 1), passages }];
  });

  // What a good run did after the point of failure is missing for that reason alone.
  const lastShared = [...now.lines].findLast(([key, { number }]) => number < failedAt && good.lines.has(key))?.[0];
  const reached = good.lines.get(lastShared ?? "")?.number ?? 0;
  const missing = gone
    .filter(({ said }) => !paired.has(said) && said.number < reached && !isIn(now, said.text))
    .map(({ said }) => ({ worth: WORTH.gone, passages: [passageOf(good, said, undefined, "only in the baseline")] }));
  return [...changes, ...missing].sort((a, b) => b.worth - a.worth);
};
