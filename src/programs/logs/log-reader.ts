// A build's log is read for its failures, and a service's for what happened when.
import { Effect, Stream } from "effect";
import { LRUCache } from "lru-cache";
import { contentsReader } from "../../domain/logs/baseline.ts";
import { cleanLine } from "../../domain/logs/line-cleaning.ts";
import { type Activities, activityReader, timedLines, type TimeTest } from "../../domain/logs/log-activity.ts";
import { hollowUnless, intentOf, matchSelector, mentionFinder } from "../../domain/logs/log-search.ts";
import { bytesOf, findingsOf, type Scanned } from "../../domain/logs/log-selector.ts";
import { buildsAmong, isServiceLog } from "../../domain/logs/log-sorts.ts";
import { type DateOrder, dateOrderFinder, hasAmbiguousDates, windowTest } from "../../domain/logs/log-time.ts";
import { skimmer } from "../../domain/logs/skim.ts";
import { reportsOf } from "../../domain/logs/source-references.ts";
import { timelineOf } from "../../domain/logs/timeline.ts";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { LineSelector, Query, Selection } from "../../domain/reply/selection.ts";
import { matcherOf } from "../../domain/text/matcher.ts";
import { rangeSelector } from "../../domain/text/windows.ts";
import { paced } from "../../domain/work/work.ts";
import { InputError, type Source } from "../../services/fs.ts";
import type { Read, Reader } from "../pipeline/job.ts";
import { foldLines, headOf, isWithin } from "../readers/sources.ts";
import { foldInTurns } from "../readers/turns.ts";
import { inCodeIndex, type LookUp, sourceLines } from "./source-lines.ts";

type Sources = ReadonlyArray<Source>;

/** A few milliseconds of reading. */
const TURN_CHARS = 32_768;
/** What was gathered from a larger input is kept for the next question. */
const LARGE_BYTES = 2_000_000;
const LEAN_BYTES = 150_000_000;
/** Beside its source, a failure gets this much more of the log, so that no message is folded. */
const MORE_FOR_LOG = 0.5;
const KEPT = { max: 3, ttl: 30 * 60_000, ttlAutopurge: true };

const MONTH_FIRST = "The dates do not show which number is the day. They were read with the month first.";

const fold = <A>(source: Source, selector: LineSelector<A>) => foldInTurns(source, selector, TURN_CHARS);

/** For light work on each line. Taking turns and keeping the heap lean would double its time. */
const foldLightly = <A>(source: Source, selector: LineSelector<A>) =>
  isWithin(source, LEAN_BYTES) ? foldLines(source, selector) : fold(source, selector);

const isLarge = (sources: Sources) => sources.some((source) => !isWithin(source, LARGE_BYTES));

const keptFor = <A extends object>() => {
  const kept = new LRUCache<string, A>(KEPT);
  return <E, R>(sources: Sources, { window }: Pick<Query, "window">, read: Effect.Effect<A, E, R>) => {
    const key = JSON.stringify([sources.map(({ path, version }) => [path, version]), window]);
    const known = kept.get(key);
    if (known) return Effect.succeed(known);
    return Effect.tap(read, (value) => Effect.sync(() => isLarge(sources) && kept.set(key, value)));
  };
};
const [keptSkim, keptActivities] = [keptFor<Pick<Scanned, "skim" | "bytes">>(), keptFor<Activities>()];

const keptOrder = keptFor<{ readonly order: DateOrder }>();

/** A log's last date may be the one that shows how to read its first, so such a log takes a pass of its own. */
const dateOrderOf = Effect.fnUntraced(function* (source: Source) {
  if (!hasAmbiguousDates(yield* headOf(source))) return undefined;
  const finding = Effect.map(foldLightly(source, dateOrderFinder()), (order) => ({ order }));
  return (yield* keptOrder([source], {}, finding)).order;
});

const timeTestOf = ({ window }: Query) =>
  window
    ? Effect.mapError(Effect.fromResult(windowTest(window)), (message) => new InputError({ message }))
    : Effect.undefined;

/** Folds the lines that are in the query's window. */
const foldWindow = Effect.fnUntraced(function* <A>(source: Source, query: Query, selector: LineSelector<A>) {
  const isInWindow = yield* timeTestOf(query);
  if (!isInWindow) return yield* fold(source, selector);
  let hasTimes = false;
  const noting: TimeTest = (stamp) => ((hasTimes = true), isInWindow(stamp));
  const step = timedLines(noting, yield* dateOrderOf(source), (text, number) => selector.step(text, number));
  const result = yield* fold(source, { step, finish: (bytes) => selector.finish(bytes) });
  if (hasTimes) return result;
  return yield* new InputError({
    message: `${source.path ?? "The text"} has no times, so since and until cannot apply.`,
  });
});

/** A large source as a search needs it. A window needs the time of each line. */
const forSearch = (source: Source, query: Query, mayHit: (text: string) => boolean): Source =>
  isLarge([source]) && !query.thorough && !query.window
    ? { ...source, text: Stream.map(source.text, hollowUnless(mayHit)) }
    : source;

export const contentsOf = (source: Source) => fold(source, contentsReader(source.path));

/** `exitCode` is that of the command that wrote the log, where it is known. */
export const scanLog = Effect.fnUntraced(function* (source: Source, query: Query, exitCode?: number) {
  const { path } = source;
  const { failures, search } = intentOf(query);
  const skim = skimmer();
  const skimming = foldWindow(source, query, { ...skim, finish: (bytes) => ({ skim: skim.finish(), bytes }) });
  const skimmed = yield* keptSkim([source], query, skimming);
  const searched = search ? forSearch(source, query, matcherOf(search).mayHit) : source;
  const selector = matchSelector(path, search ?? { ...query, task: "" });
  const matching = searched === source ? foldWindow(source, query, selector) : foldLightly(searched, selector);
  const matches = search || !failures ? yield* matching : undefined;
  const contents = query.baseline && (yield* foldWindow(source, query, contentsReader(path)));
  return { ...skimmed, path, matches, contents, exitCode } satisfies Scanned;
});

/**
 * `reserved` bytes of the budget are given up, unless the failures' names and messages need them. Failures that come
 * with their source may take `extra` bytes beyond the budget, and `overrun` says how many they took.
 */
export const selectFailures = Effect.fnUntraced(function* <R>(
  scanned: Scanned,
  query: Query,
  lookUp: LookUp<R>,
  reserved = 0,
  extra = 0,
) {
  const { analysis, traces, roomForSource, selection } = yield* paced(findingsOf(scanned, query));
  if (traces.length === 0) return { ...selection([], reserved), overrun: 0 };
  const quotesIn = yield* sourceLines(traces, () => reportsOf(analysis), lookUp);
  const forLog = Math.min(extra / 2, (query.budget - reserved) * MORE_FOR_LOG);
  const quotes = quotesIn(extra > 0 ? extra - forLog : roomForSource(reserved));
  const overrun = extra > 0 && quotes.length > 0 ? Math.floor(forLog + bytesOf(quotes)) : 0;
  return { ...selection(quotes, reserved - overrun), overrun };
});

const readBuild = (source: Source, query: Query) =>
  Effect.flatMap(scanLog(source, query), (scanned) => selectFailures(scanned, query, inCodeIndex));

const activitiesOf = Effect.fnUntraced(function* (sources: Sources, query: Query) {
  const reader = activityReader(yield* timeTestOf(query));
  for (const [index, source] of sources.entries())
    yield* foldLightly(source, reader.file(index, yield* dateOrderOf(source)));
  return reader.finish();
});

const readTimeline = Effect.fnUntraced(function* (sources: Sources, activities: Activities, query: Query) {
  const finder = mentionFinder(query, activities.fillers, yield* timeTestOf(query));
  const orders = yield* Effect.forEach(sources, dateOrderOf);
  for (const [index, source] of sources.entries())
    if (finder) yield* foldLightly(forSearch(source, query, finder.mayHit), finder.file(index, orders[index]));
  const paths = sources.map(({ path }) => path);
  const timeline = timelineOf(activities, paths, finder?.finish() ?? [], query);
  return orders.includes("open") ? { ...timeline, notes: [...(timeline.notes ?? []), MONTH_FIRST] } : timeline;
});

/** A log that fits is quoted whole, and a model that is to read everything needs more than patterns. */
const wantsTimeline = (sources: Sources, { task, thorough, baseline, window, budget }: Query) =>
  task !== "" &&
  !thorough &&
  !baseline &&
  (!!window || sources.length > 1 || !sources.every((each) => isWithin(each, budget)));

const readLogs = Effect.fnUntraced(function* (sources: Sources, query: Query) {
  const isTimed = (source: Source) => Effect.map(headOf(source), isServiceLog);
  let services = wantsTimeline(sources, query) ? yield* Effect.filter(sources, isTimed) : [];
  const selections: Array<Selection> = [];
  while (services.length > 0 && selections.length === 0) {
    const activities = yield* keptActivities(services, query, activitiesOf(services, query));
    const builds = buildsAmong(activities);
    if (builds.size === 0) selections.push(yield* readTimeline(services, activities, query));
    else services = services.filter((_, index) => !builds.has(index));
  }
  for (const source of sources) if (!services.includes(source)) selections.push(yield* readBuild(source, query));
  return mergeSelections(selections, query);
});

export const reader: Reader = {
  select: (source, query): Read<Selection> => readLogs([source], query),
  selectAll: readLogs,
  slice: (source, range) => fold(source, rangeSelector(source.path, range, cleanLine)),
};
