// What `run` prints in place of a long output.
import { Effect, Layer, Option, Schema } from "effect";
import { mostBytesOf, OUTPUT_BYTES } from "../../../domain/config/output-bytes.ts";
import { extentOf, findingsOf } from "../../../domain/logs/log-selector.ts";
import { clip } from "../../../domain/reply/cut.ts";
import { evidenceBudget, fitReply } from "../../../domain/reply/fit.ts";
import { identityOf, inBrief, type Passage } from "../../../domain/reply/passage.ts";
import type { Query, Selection } from "../../../domain/reply/selection.ts";
import { writeReply } from "../../../domain/reply/writing.ts";
import { changesAsFacts, changesInWords, compareRuns, RunRecord } from "../../../domain/run/run-history.ts";
import { maskSecrets } from "../../../domain/secrets/mask.ts";
import { paced } from "../../../domain/work/work.ts";
import { fsLayer } from "../../../layers/node/fs.ts";
import { settingsLayer } from "../../../layers/node/settings.ts";
import type { LastRun } from "../../../layers/run/last-runs.ts";
import { noteShown } from "../../../layers/run/spool-files.ts";
import { spooledOutput } from "../../../layers/run/spool.ts";
import type { Fs, Source } from "../../../services/fs.ts";
import { Settings } from "../../../services/settings.ts";
import { commandOutput, SUMMARY } from "../../logs/command-output.ts";
import { scanLog, selectFailures } from "../../logs/log-reader.ts";
import { inCodeIndex } from "../../logs/source-lines.ts";
import type { Read } from "../../pipeline/job.ts";
import { masked } from "../../pipeline/masking.ts";

export interface RunFacts {
  readonly id: string;
  readonly file: string;
  readonly bytes: number;
  /** How many of them, between the start and the end, the file lacks. */
  readonly unsaved: number;
  /** Absent for output that was no command's. */
  readonly exitCode: number | undefined;
}

export interface DigestOptions {
  readonly config: string | undefined;
  readonly explain: boolean;
  /** Bytes that the caller has had already. */
  readonly printed: number;
  /** The size that the caller asked for, in place of `max_output_bytes`. */
  readonly maxBytes?: number | undefined;
  readonly question?: string | undefined;
  readonly last?: LastRun | undefined;
}

const PASSAGES = 40;
/** Enough for one failure, however little the budget leaves. */
const MIN_REPLY_BYTES = 500;
/** With the source that it quotes, the digest of a new failure may be this long. */
const WITH_SOURCE_BYTES = 15_000;
const LEAST_NEWS_SHARE = 0.2;
const MAX_EXPLANATION_BYTES = 600;

const decodeRecord = Schema.decodeUnknownOption(Schema.fromJsonString(RunRecord));

const explained = Effect.fnUntraced(function* (passages: ReadonlyArray<Passage>) {
  const { explanationOf } = yield* Effect.promise(() => import("./explain.ts"));
  return `${clip(yield* explanationOf(passages.map(({ text }) => text).join("\n")), MAX_EXPLANATION_BYTES)}\n`;
});

const withEveryReader = <A>(read: Read<A>) =>
  Effect.flatMap(
    Effect.promise(() => import("../support/layers.ts")),
    ({ readingLayer }) => Effect.provide(read, readingLayer),
  );

const verdictOf = (outcome: string, exitCode: number | undefined) =>
  `outcome: ${outcome}${exitCode === undefined ? "" : ` (exit code ${exitCode})`}`;

/** Compares a run with the last of its command, and keeps it for the next. */
const remember = Effect.fnUntraced(function* (output: Source, run: RunFacts, query: Query, last: LastRun | undefined) {
  const scanned = yield* scanLog(output, query, run.exitCode);
  const { analysis } = yield* paced(findingsOf(scanned, query));
  const before = Option.getOrUndefined(decodeRecord(last?.text));
  if (!last || (!before && analysis.outcome === "passed")) return { analysis, changes: undefined, news: scanned };
  // Names are masked before they are compared, since they are kept masked.
  const lines = maskSecrets(analysis.lines.map(({ text }) => text).join("\n")).split("\n");
  const safe = { ...analysis, lines: analysis.lines.map((line, at) => ({ ...line, text: lines[at] ?? "" })) };
  const { changes, record, rest } = compareRuns(safe, last.command, before);
  last.replace(record.failures.length > 0 ? JSON.stringify(record) : undefined);
  return { analysis, changes, news: changes ? { ...scanned, skim: rest } : scanned };
});

const essentialsOf = (passages: ReadonlyArray<Passage>) => passages.filter(({ needed }) => needed).map(inBrief);

/** A build's or a test run's outcome, with the failures that are news. */
const readRun = Effect.fnUntraced(function* (
  output: Source,
  run: RunFacts,
  query: Query,
  last: LastRun | undefined,
  extra: number,
) {
  const { analysis, changes, news } = yield* remember(output, run, query, last);
  const { outcome, summary } = analysis;
  // What is new gets the room that it would have had among all the failures.
  const fresh = changes ? changes.new.length + changes.changed.length : 0;
  const old = changes?.unchanged.reduce((sum, { names }) => sum + names.length, 0) ?? 0;
  const share = old > 0 ? Math.max(LEAST_NEWS_SHARE, fresh / (fresh + old)) : 1;
  const selection = yield* selectFailures(
    news,
    query,
    {
      files: withEveryReader(inCodeIndex.files),
      code: (symbols, reports) => withEveryReader(inCodeIndex.code(symbols, reports)),
    },
    query.budget * (1 - share),
    changes && fresh === 0 ? 0 : extra * share,
  );
  const extent = extentOf(analysis);
  const isGreen = outcome === "passed" && summary.length > 0;
  const isOldNews = old > 0 && fresh === 0;
  const first = selection.passages.filter(({ score }) => score > 0);
  const since = changes && `Since the last run: ${changesInWords(changes)}`;
  return {
    ...selection,
    headline: [[verdictOf(outcome, run.exitCode), extent].filter(Boolean).join(": "), since].filter(Boolean).join(". "),
    passages: isGreen && extent ? [] : isGreen || isOldNews ? essentialsOf(first) : first,
    facts: { outcome, ...(changes && changesAsFacts(isGreen ? { ...changes, fixed: [] } : changes)) },
    hasVerdict: outcome === "failed" || summary.length > 0 || changes !== undefined,
  };
});

const footerOf = ({ id, file, bytes, unsaved }: RunFacts) => {
  const saved = unsaved === 0 ? `Whole output (${bytes} bytes)` : `Output (${bytes} bytes, less ${unsaved} not saved)`;
  return `${saved}: ${file}. For more: localagentbridge expand ${id}\n`;
};

const digestOf = Effect.fnUntraced(function* (
  run: RunFacts,
  { explain, printed, question = "", last, maxBytes }: DigestOptions,
) {
  const config = yield* Settings;
  const mostBytes = mostBytesOf(config);
  const size = Math.min(maxBytes ?? config.max_output_bytes, mostBytes);
  // A size that someone chose is kept to.
  const isDefault = maxBytes === undefined && size === OUTPUT_BYTES.usual;
  const extra = isDefault ? Math.min(WITH_SOURCE_BYTES, mostBytes) - size : 0;
  const output = yield* spooledOutput(run.file);
  // The budget of any reply, so that `expand` goes on where the digest ends.
  const query = { task: question, terms: [], limit: PASSAGES, budget: evidenceBudget(size) };
  if (run.bytes <= size) return undefined;

  const { input, read, extension } = yield* commandOutput(output, run.exitCode);
  // The model needs the details of old failures too.
  const known = explain && last ? { ...last, text: undefined } : last;
  const asRun =
    input.format === "log" && question === "" ? yield* readRun(output, run, query, known, extra) : undefined;
  // A command that printed a service's log has no verdict to give.
  const isRun = asRun !== undefined && (extension !== "log" || asRun.hasVerdict);
  const task = asRun && !isRun ? SUMMARY : question;
  const reading: Selection = isRun ? asRun : yield* withEveryReader(read({ ...query, task }));
  const { headline, passages, facts, notes, layout, omitted, whenComplete, total } = reading;
  const selection = yield* masked({ headline, passages, facts, notes, layout, omitted, whenComplete }, [input]);
  const explanation = explain && facts?.outcome !== "passed" ? yield* explained(selection.passages) : "";
  const status =
    isRun || run.exitCode === undefined ? "" : `exit code ${run.exitCode}, read as ${extension ?? "log"}; `;
  const ending = explanation + footerOf(run);
  const room = size + (isRun ? Math.min(extra, asRun.overrun) : 0);
  const { body, rest } = fitReply(
    { ...selection, status: "ok", beyond: isRun ? 0 : total - passages.length, meta: { request_id: run.id } },
    {
      format: "terminal",
      maxBytes: Math.max(MIN_REPLY_BYTES, room - printed - Buffer.byteLength(status + ending) - 1),
      mostBytes,
    },
  );
  const waiting = new Map(rest.passages.map((passage) => [identityOf(passage), passage.needed]));
  const shown = selection.passages.map(identityOf).filter((identity) => !waiting.has(identity));
  noteShown(run.file, { question: task, shown, extra: isRun ? extra : 0 });
  // The footer has the id.
  const { _meta: _, ...reply } = body;
  return `${status}${writeReply(reply, "terminal")}\n${ending}`;
});

const runWith = <A, E>(config: string | undefined, effect: Effect.Effect<A, E, Fs | Settings>) =>
  Effect.runPromise(Effect.provide(effect, Layer.provideMerge(fsLayer, settingsLayer({ file: config }))));

/** What to print in place of a run's output, or nothing if the output is within the budget. */
export const digest = (run: RunFacts, options: DigestOptions) => runWith(options.config, digestOf(run, options));

/** For short output, which is printed as it is: one line on what has changed since the last run. */
export const changesLine = (run: RunFacts, { config, last }: DigestOptions) =>
  runWith(
    config,
    Effect.gen(function* () {
      const query = { task: "", terms: [], limit: PASSAGES, budget: MIN_REPLY_BYTES };
      const { changes } = yield* remember(yield* spooledOutput(run.file), run, query, last);
      return changes ? `localagentbridge: since the last run: ${changesInWords(changes)}\n` : "";
    }),
  );
