import { entryBytes, type Passage } from "../reply/passage.ts";
import type { LineSelector, Query, Selection } from "../reply/selection.ts";
import { focusWords } from "../text/words.ts";
import { analyse, type Analysis } from "./analysis.ts";
import type { Style } from "./entries.ts";
import { focusLine, type Matches, matchSelector } from "./matches.ts";
import { outcomeOf } from "./outcome.ts";
import { pagesOf, passageOfBlock } from "./pages.ts";
import { DEFINITE } from "./rank.ts";
import { type Reference, referencesOf } from "./references.ts";
import { skimmer } from "./skim.ts";

/** A question in these words alone asks for the failures, whatever words the log has for them. */
const FAILURE_WORDS = new Set(focusWords("fail failure error wrong broke broken crash problem cause reason pass"));
const LOG_WORDS = new Set(focusWords("log output build test run job ci root first main happen went go find show list"));

const BLOCK_BYTES = 1100;
const MAX_REFERENCES = 8;

/** What was found in a log, before the source lines that it names have been read. */
export interface Findings {
  readonly references: ReadonlyArray<Reference>;
  selection(sourceLines: ReadonlyArray<Passage>): Selection;
}

const intentOf = ({ task, terms }: Query) => {
  const words = focusWords(task);
  const subject = words.some((word) => !FAILURE_WORDS.has(word) && !LOG_WORDS.has(word));
  return {
    search: subject || terms.length > 0,
    failures: task === "" || words.some((word) => FAILURE_WORDS.has(word)),
  };
};

const overlaps = (a: Passage, b: Passage) => (a.start ?? 0) <= (b.end ?? 0) && (b.start ?? 0) <= (a.end ?? 0);
const bytesOf = (passages: ReadonlyArray<Passage>) => passages.reduce((sum, each) => sum + entryBytes(each), 0);
const later = (passage: Passage) => ({ ...passage, score: 0 });

/** The failures that fit in `budget`, and the pages after them, up to `limit` passages. */
const digestOf = (analysis: Analysis, style: Style, budget: number, limit: number) => {
  const pages = pagesOf(analysis, style, budget);
  const first = pages.next().value ?? [];
  const rest = pages.flatMap((page) => page.map(later));
  // One more than the limit, so that the total tells `expand` that there is more.
  return { first, rest: rest.take(Math.max(0, limit - first.length) + 1).toArray() };
};

/** A match inside a failure stands for the whole failure, since a window may end before its message. */
const widened = (analysis: Analysis, style: Style, matches: ReadonlyArray<Passage>) => {
  const found: Array<Passage> = [];
  for (const match of matches) {
    const { number, text } = focusLine(match);
    const block = analysis.blockAt[analysis.lines.findIndex((line) => line.number === number)];
    const whole = block && DEFINITE.has(block.kind) ? passageOfBlock(analysis, style, block, BLOCK_BYTES) : undefined;
    if (!whole?.text.includes(text)) found.push(match);
    else if (!found.some((each) => each.text === whole.text)) found.push({ ...whole, score: match.score });
  }
  return found;
};

/** Failures with the source lines that they name, after the best match for the caller's own words, if any. */
const failuresFirst = (
  analysis: Analysis,
  style: Style,
  query: Query,
  matched: ReadonlyArray<Passage>,
  sourceLines: ReadonlyArray<Passage>,
) => {
  const lead = matched.slice(0, 1).filter((best) => entryBytes(best) < query.budget / 2);
  const room = query.budget - bytesOf([...lead, ...sourceLines]);
  const { first, rest } = digestOf(analysis, style, room, query.limit);
  const holds = (outer: Passage, inner: Passage) =>
    outer.text.includes(focusLine(inner).text) && overlaps(outer, inner);
  const leaders = lead.map((best) => first.find((each) => holds(each, best)) ?? best);
  const others = first.filter((each) => !leaders.includes(each));
  const unseen = matched.slice(lead.length).filter((match) => !first.some((each) => holds(each, match)));
  return [...leaders, ...others.slice(0, 2), ...sourceLines, ...others.slice(2), ...unseen, ...rest];
};

const passagesOf = (
  analysis: Analysis,
  style: Style,
  query: Query,
  matches: Matches | undefined,
  sourceLines: ReadonlyArray<Passage>,
) => {
  const { search, failures } = intentOf(query);
  const ranked = matches?.passages ?? [];
  const matched = search
    ? widened(
        analysis,
        style,
        ranked.filter(({ score }) => score > 0),
      )
    : [];
  if (failures) return failuresFirst(analysis, style, query, matched, sourceLines);

  const samples = search ? ranked.filter(({ score }) => score === 0) : ranked;
  const { first } = digestOf(analysis, style, query.budget / 2, 0);
  if (matched.length > 0) return [...matched, ...first.map(later), ...samples];
  return [...(search ? first.map(later) : first), ...samples];
};

/** Selects a log's failures, or what a question asks of it. `exitCode` is that of the command that wrote it. */
export const logSelector = (path: string | undefined, query: Query, exitCode?: number): LineSelector<Findings> => {
  const { search, failures } = intentOf(query);
  const skim = skimmer();
  const matcher = search
    ? matchSelector(path, query)
    : failures
      ? undefined
      : matchSelector(path, { ...query, task: "" });
  const style = { path, keepTimes: query.task !== "" };
  return {
    step(line, number) {
      skim.step(line, number);
      matcher?.step(line, number);
    },
    finish(inputBytes) {
      const skimmed = skim.finish(inputBytes);
      const outcome = outcomeOf(skimmed.lines, exitCode);
      const analysis = analyse(skimmed, outcome);
      const matches = matcher?.finish(inputBytes);
      return {
        references: failures ? referencesOf(analysis, MAX_REFERENCES) : [],
        selection(sourceLines) {
          const passages = passagesOf(analysis, style, query, matches, sourceLines);
          return {
            passages: passages.slice(0, query.limit),
            total: Math.max(passages.length, matches?.total ?? analysis.blocks.length),
            inputBytes,
            notes: failures ? undefined : matches?.notes,
            facts: query.task === "" || (failures && outcome !== "unknown") ? { outcome } : undefined,
            layout: { quoted: failures ? 2 : 1, located: 1 },
          };
        },
      };
    },
  };
};
