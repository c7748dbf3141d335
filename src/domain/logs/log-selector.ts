import { entryBytes, type Passage } from "../reply/passage.ts";
import type { LineSelector, Query, Selection } from "../reply/selection.ts";
import type { Work } from "../work/work.ts";
import { analyse, type Analysis } from "./failure-analysis.ts";
import { pagesOf, passageOfBlock, type Style } from "./failure-pages.ts";
import { DEFINITE } from "./failure-ranking.ts";
import { focusLine, intentOf, matchSelector, READ_WHOLE_LINES } from "./log-search.ts";
import { outcomeOf } from "./outcome.ts";
import { skimmer } from "./skim.ts";
import { type Reference, referencesOf } from "./source-references.ts";

type Passages = ReadonlyArray<Passage>;

const MAX_REFERENCES = 8;
/** So many of the best matches are widened to the failure that they are in, of so many bytes. */
const WIDENED = { matches: 10, bytes: 1100 };
/** When failures are asked for, the most of a reply that goes to matches for the caller's own words. */
const MATCH_SHARE = 0.45;

/** What was found in a log, before the source lines that it names have been read. */
export interface Findings {
  readonly references: ReadonlyArray<Reference>;
  selection(sourceLines: Passages): Selection;
}

interface Log {
  readonly analysis: Analysis;
  readonly style: Style;
}

const bytesOf = (passages: Passages) => passages.reduce((sum, each) => sum + entryBytes(each), 0);
const later = (passage: Passage) => ({ ...passage, score: 0 });

const holds = ({ start = 0, end = 0, text }: Passage, match: Passage) =>
  start <= (match.end ?? 0) && (match.start ?? 0) <= end && text.includes(focusLine(match).text);

/** A match inside a failure stands for the whole failure, since a window may end before its message. */
const widen = ({ analysis, style }: Log, matches: Passages) => {
  const best: Array<Passage> = [];
  for (const match of matches.slice(0, WIDENED.matches)) {
    const { number } = focusLine(match);
    const block = analysis.blockAt[analysis.lines.findIndex((line) => line.number === number)];
    const whole = block && DEFINITE.has(block.kind) ? passageOfBlock(analysis, style, block, WIDENED.bytes) : undefined;
    if (!whole || !holds(whole, match)) best.push(match);
    else if (!best.some(({ text }) => text === whole.text)) best.push({ ...whole, score: match.score });
  }
  return [...best, ...matches.slice(WIDENED.matches)];
};

/** The failures, with the source lines that they name and the best matches for the caller's own words. */
const failuresFirst = (
  { analysis, style }: Log,
  { task, budget, limit }: Query,
  matched: Passages,
  sourceLines: Passages,
) => {
  let room = budget * MATCH_SHARE;
  const leading = matched.filter((match) => room > 0 && (room -= entryBytes(match)) >= 0);
  const pages = pagesOf(analysis, style, budget - bytesOf([...leading, ...sourceLines]));
  const failures = pages.next().value ?? [];
  const inPlace = (match: Passage) => failures.find((each) => holds(each, match)) ?? match;
  const [best, others] = [failures.slice(0, 2), failures.slice(2)];
  // `terms` are what the caller expects in the answer. A question's words may be anywhere, so they outrank only failures.
  const preferred = leading
    .slice(0, 1)
    .map(inPlace)
    .filter((each) => task === "" || failures.includes(each));
  const first = new Set([
    ...preferred,
    ...best,
    ...leading.map(inPlace),
    ...sourceLines,
    ...others,
    ...matched.map(inPlace),
  ]);
  // One more than the limit, so that the total tells `expand` that there is more.
  return [...first, ...pages.flatMap((page) => page.map(later)).take(Math.max(0, limit - first.size) + 1)];
};

/** Selects a log's failures, or what a question asks of it. `exitCode` is that of the command that wrote it. */
export const logSelector = (
  path: string | undefined,
  query: Query,
  exitCode?: number,
): LineSelector<Work<Findings>> => {
  const { failures, search } = intentOf(query);
  const skim = skimmer();
  const matcher = search || !failures ? matchSelector(path, search ?? { ...query, task: "" }) : undefined;

  function* finish(inputBytes: number): Work<Findings> {
    const skimmed = skim.finish();
    const outcome = outcomeOf(skimmed.lines, exitCode);
    yield;
    const log = { analysis: yield* analyse(skimmed, outcome), style: { path, keepTimes: query.task !== "" } };
    yield;
    const matches = matcher?.finish(inputBytes);
    const ranked = matches?.passages ?? [];
    const matched = search
      ? widen(
          log,
          ranked.filter(({ score }) => score > 0),
        )
      : [];
    yield;

    /** With nothing to search for, a summary is the notable lines and then samples of the whole. */
    const matchesFirst = () => {
      const [notable = []] = pagesOf(log.analysis, log.style, query.budget / 2);
      return search
        ? [...matched, ...notable.map(later), ...ranked.filter(({ score }) => score === 0)]
        : [...notable, ...ranked];
    };

    return {
      references: failures ? referencesOf(log.analysis, MAX_REFERENCES) : [],
      selection(sourceLines) {
        const passages = failures ? failuresFirst(log, query, matched, sourceLines) : matchesFirst();
        return {
          passages: passages.slice(0, query.limit),
          total: Math.max(passages.length, matches?.total ?? log.analysis.blocks.length),
          inputBytes,
          notes: passages.length === 0 ? ["The log has no text."] : failures ? undefined : matches?.notes,
          facts: query.task === "" || (failures && outcome !== "unknown") ? { outcome } : undefined,
          layout: { quoted: failures ? 2 : 1, located: 1 },
        };
      },
    };
  }

  return {
    step(line, number) {
      const matches = matcher?.step(line, number) ?? false;
      // A search needs only the failures that its matches are in.
      skim.step(line, number, failures || matches || number <= READ_WHOLE_LINES);
    },
    finish,
  };
};
