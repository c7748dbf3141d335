import { entryBytes, type Passage, type Range } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { withoutPages } from "./named-pages.ts";
import { subjectOf } from "./sought-words.ts";
import { asksForSummary } from "../text/question.ts";
import { NOTHING_MATCHED } from "../text/ranker.ts";
import { mapping, type Work } from "../work/work.ts";
import { excerptOf, quote } from "./page-excerpt.ts";
import { coverageOf } from "./pdf-document.ts";
import { lineScores, rank, type Ranked } from "./ranking.ts";
import { offsetOfLine, type Window, type WordIndex } from "./word-index.ts";

/** How the room for quotes is shared among the best pages. The last ones may end up as locations. */
const SHARES = [0.36, 0.26, 0.18, 0.1, 0.1];
const SYMBOL_AND_KEYS_BYTES = 35;
const MIN_EXCERPT_BYTES = 140;
const MAX_EXCERPT_BYTES = 1200;
const MIN_SHARE_OF_BEST = 0.25;
/** A page that scores under this share of the best gets only its best line. */
const NEAR_THE_BEST = 0.9;
/** After the first three, a page that scores under this share of the best is only named. */
const [QUOTED_PAGES, WORTH_A_QUOTE] = [3, 0.75];
const MAX_SLICE_WINDOWS = 2000;
/** A query with a larger limit wants all of the text, once, and so gets no excerpts. */
const MAX_EXCERPTED_LIMIT = 999;

/** Above zero, so that a sample is quoted, and below any match. */
const SAMPLE_SCORE = 0.001;

interface Rated {
  readonly window: Window;
  readonly score: number;
  readonly focus: number | undefined;
}

/** By page, the lines that its excerpt has taken. */
type QuotedLines = ReadonlyMap<number | undefined, ReadonlySet<number>>;

/** The windows of a part that match, each with its score and its best line. */
const matchingWindows = (ranked: Ranked, quoted: ReadonlySet<number> | undefined) => {
  const all = lineScores(ranked);
  const top = all[0]?.score ?? 1;
  const scores = quoted ? all.filter(({ line }) => !quoted.has(line)) : all;
  return ranked.indexed.windows.flatMap((window) => {
    const best = scores.find(({ line }) => line >= window.from && line <= window.to);
    if (!best && !ranked.named) return [];
    const { text } = window.piece;
    const focus = offsetOfLine(text, (best?.line ?? window.from) - window.from);
    const score = (ranked.score * (1 + (best?.score ?? 0) / top)) / 2;
    return [{ window, focus: focus < text.length ? focus : 0, score }];
  });
};

/** An excerpt of each of the best pages, and the lines that it took. */
const excerpts = (best: ReadonlyArray<Ranked>, path: string | undefined, budget: number) => {
  const shares = SHARES.slice(0, best.length);
  const room = budget - shares.length * (entryBytes({ path, page: 100 }) + SYMBOL_AND_KEYS_BYTES);
  const shared = shares.reduce((sum, share) => sum + share, 0);
  return best.map((ranked, at) => {
    const { score, indexed } = ranked;
    const reaches = (share: number) => score >= (best[0]?.score ?? 0) * share;
    const share = reaches(NEAR_THE_BEST) ? (room * (shares[at] ?? 0)) / shared : 0;
    const bytes = Math.min(MAX_EXCERPT_BYTES, Math.max(MIN_EXCERPT_BYTES, share));
    const { lines, ...excerpt } = excerptOf(ranked, bytes);
    const place = { page: indexed.part.page, score };
    return at < QUOTED_PAGES || reaches(WORTH_A_QUOTE)
      ? { lines, passage: { ...excerpt, ...place } }
      : { lines: new Set<number>(), passage: { text: "", context: excerpt.text, ...place } };
  });
};

/** A window as a passage, less the lines that an excerpt of its page has quoted. */
const remainder = ({ window: { piece, from }, score, focus }: Rated, quoted: QuotedLines): ReadonlyArray<Passage> => {
  const lines = quoted.get(piece.page);
  const text = lines ? quote(piece.text.split("\n"), (line) => !lines.has(from + line)) : piece.text;
  return text === "…" ? [] : [{ ...piece, text, score, focus: text === piece.text ? focus : 0 }];
};

/** The matching windows of all parts, best first. */
function* bestWindows(ranked: ReadonlyArray<Ranked>, quoted: QuotedLines): Work<ReadonlyArray<Rated>> {
  const found = yield* mapping(ranked, (one) => matchingWindows(one, quoted.get(one.indexed.part.page)));
  const sorted = found.flat().sort((a, b) => b.score - a.score);
  // Every page that matches is worth naming; the small parts of other documents must come near the best.
  const floor = (sorted[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  return sorted.map((one) => (one.window.piece.page === undefined && one.score < floor ? { ...one, score: 0 } : one));
}

/** `matching`, filled up to `limit` from `sample`. */
const filled = (matching: ReadonlyArray<Rated>, sample: ReadonlyArray<Window>, score: number, limit: number) => {
  const taken = new Set(matching.map(({ window }) => window));
  const others = sample.slice(0, limit + taken.size).filter((window) => !taken.has(window));
  return [...matching, ...others.map((window) => ({ window, score, focus: window.piece.focus }))].slice(0, limit);
};

/** The passages of a document that answer a query, best first, and after them a sample of the rest. */
export function* selectFrom(
  index: WordIndex,
  path: string | undefined,
  query: Query,
): Work<Omit<Selection, "inputBytes">> {
  const { task, limit, budget } = query;
  const gist = asksForSummary({ ...query, task: withoutPages(subjectOf(query.task)) });
  const isPdf = index.parts[0]?.part.page !== undefined;
  const isTiny = index.characters <= budget / 2;
  // A summary looks for no words, but may still name its pages.
  const ranked = (yield* rank(index, gist ? { task: "", terms: [] } : query, task)).slice(0, limit);

  const isExcerpted = isPdf && !isTiny && !gist && limit <= MAX_EXCERPTED_LIMIT;
  const leads = isExcerpted ? excerpts(ranked.slice(0, SHARES.length), path, budget) : [];
  const quoted = new Map(leads.map(({ passage, lines }) => [passage.page, lines]));
  const sampleScore = gist && ranked.length === 0 ? SAMPLE_SCORE : 0;
  const windows = filled(yield* bestWindows(ranked, quoted), isTiny ? index.windows : index.gist, sampleScore, limit);
  const passages = [...leads.map(({ passage }) => passage), ...windows.flatMap((one) => remainder(one, quoted))];

  const { facts, notes = [] } = isPdf ? coverageOf(index.parts.map(({ part }) => part)) : {};
  return {
    passages: passages.slice(0, limit).map((passage) => ({ ...passage, path })),
    total: passages.length + index.windows.length - windows.length,
    facts,
    notes: gist || isTiny || ranked.length > 0 ? notes : [...notes, NOTHING_MATCHED],
    layout: gist
      ? { quoted: 6, located: 6 }
      : { quoted: QUOTED_PAGES, located: 5, ...(isExcerpted && { most: SHARES.length }) },
  };
}

/** The windows of a page, or those that overlap a range of lines, in order. */
export const sliceOf = ({ windows }: WordIndex, path: string | undefined, range: Range): ReadonlyArray<Passage> =>
  windows
    .filter(({ piece: { page, start = page ?? 0, end = start } }) =>
      page !== undefined && range.page !== undefined
        ? page === range.page
        : end >= (range.start ?? 1) && start <= (range.end ?? Infinity),
    )
    .slice(0, MAX_SLICE_WINDOWS)
    .map(({ piece }) => ({ ...piece, path, score: 1 }));
