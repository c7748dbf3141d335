import { Array as Arr, Clock, Duration, Effect, Schedule } from "effect";
import { startOfDay } from "../../domain/usage/calendar.ts";
import { CollectorLock, OtlpReceiver, type Reading, type Rollout, Rollouts, UsageStore } from "../../services/usage.ts";
import { LeanHeap } from "../../services/lean-heap.ts";
import { Settings } from "../../services/settings.ts";

/** A batch is one transaction. These bound its memory and how long it holds the database's lock. */
const BATCH_BYTES = 16 * 2 ** 20;
const BATCH_FILES = 200;

export interface ScanOptions {
  /** Reads the rollouts from before collection began too. */
  readonly backfill?: boolean;
}

export interface Scan {
  /** All that exist, read or not. */
  readonly rollouts: ReadonlyArray<Rollout>;
  readonly read: number;
  /** Those that were left because they are older than the horizon. */
  readonly older: number;
  readonly problems: ReadonlyArray<string>;
}

function inBatches(rollouts: ReadonlyArray<Rollout>) {
  const batches: Array<Array<Rollout>> = [];
  let bytes = Infinity;
  for (const rollout of rollouts) {
    if (bytes >= BATCH_BYTES) batches.push([]);
    bytes = (bytes >= BATCH_BYTES ? 0 : bytes) + rollout.size;
    batches.at(-1)?.push(rollout);
  }
  return batches.flatMap((batch) => Arr.chunksOf(batch, BATCH_FILES));
}

/** Takes out of `older` the rollouts that those just read were forked from. */
function takeParents({ found, bookmarks }: Reading, older: Map<string, Rollout>) {
  return [...bookmarks.values()].flatMap(({ cursor }) => {
    const parent = older.get(found.get(cursor.thread)?.parent ?? "");
    return parent && older.delete(parent.thread) ? parent : [];
  });
}

/**
 * Reads rollouts and saves them with their bookmarks in one transaction, so a kill loses nothing.
 * A fork may hold copies of its parent's history, so parents among `older` are read too, and saved first.
 */
const readBatch = Effect.fnUntraced(function* (batch: ReadonlyArray<Rollout>, older: Map<string, Rollout>) {
  const [rollouts, store] = [yield* Rollouts, yield* UsageStore];
  const readings: Array<Reading> = [];
  for (let next = batch; next.length > 0;) {
    const from = yield* store.bookmarks(next.map(({ name }) => name));
    const reading = yield* rollouts.read(next.map((rollout) => ({ ...rollout, from: from.get(rollout.name) })));
    readings.unshift(reading);
    next = takeParents(reading, older);
  }
  for (const reading of readings) yield* store.save(reading);
  yield* Effect.yieldNow;
  return readings.map(({ bookmarks, problems }) => ({ read: bookmarks.size, problems }));
});

const readChanged = Effect.fnUntraced(function* (rollouts: ReadonlyArray<Rollout>, horizon: number) {
  const stamps = yield* UsageStore.use((store) => store.stamps(rollouts.map(({ name }) => name)));
  const isOlder = ({ name, modifiedAt }: Rollout) => modifiedAt < horizon && !stamps.has(name);
  const older = new Map(rollouts.filter(isOlder).map((rollout) => [rollout.thread, rollout]));
  const changed = rollouts.filter((rollout) => stamps.get(rollout.name) !== rollout.stamp && !isOlder(rollout));
  if (changed.length > 0) yield* yield* LeanHeap;
  const batches = (yield* Effect.forEach(inBatches(changed), (batch) => readBatch(batch, older))).flat();
  const read = batches.reduce((sum, batch) => sum + batch.read, 0);
  return { rollouts, read, older: older.size, problems: batches.flatMap((batch) => batch.problems) } satisfies Scan;
}, Effect.scoped);

/**
 * Reads every rollout that has changed since it was last read. The first scan ever sets the horizon to that day, and a
 * backfill removes it. It is saved before the reading, so that any later scan finishes an interrupted backfill.
 */
export const scanRollouts = Effect.fn("scanRollouts")(function* ({ backfill = false }: ScanOptions) {
  const store = yield* UsageStore;
  const listing = yield* Rollouts.use((rollouts) => rollouts.list);
  const saved = yield* store.horizon;
  const horizon = backfill ? 0 : (saved ?? startOfDay(yield* Clock.currentTimeMillis));
  if (horizon !== saved) yield* store.lowerHorizon(horizon);
  const scan = yield* readChanged(listing.rollouts, horizon);
  const problems = [...listing.problems, ...scan.problems];
  // With nothing left behind it, a horizon would only make reports look incomplete.
  if (horizon > 0 && scan.older === 0 && problems.length === 0) yield* store.lowerHorizon(0);
  return { ...scan, problems } satisfies Scan;
});

/** Reads what has been added to rollouts that are known, without looking for new ones. */
const pollRollouts = Effect.fn("pollRollouts")(function* (active: ReadonlyArray<Rollout>) {
  return yield* readChanged(yield* Rollouts.use((rollouts) => rollouts.refresh(active)), 0);
});

/** A rollout written this recently is polled. The others wait for the next discovery. */
const ACTIVE_MS = 15 * 60_000;

const holdLock = CollectorLock.use((lock) => lock.hold);

/** Logs a problem the first time only: it is likely to recur on every pass. */
function warnOnce() {
  const said = new Set<string>();
  return (message: string) => (said.has(message) ? Effect.void : (said.add(message), Effect.logWarning(message)));
}

/** Takes the port as soon as it is free. */
const receiveOtlp = Effect.gen(function* () {
  const { otel_port: port, discover_seconds } = (yield* Settings).monitor;
  if (port === 0) return yield* Effect.log("OTLP is off (monitor.otel_port = 0).");
  const [receiver, store] = [yield* OtlpReceiver, yield* UsageStore];
  const warn = warnOnce();
  return yield* receiver
    .listen(port, (found) => store.save({ found }))
    .pipe(
      Effect.andThen(Effect.log(`Receiving OTLP logs at http://127.0.0.1:${port}/v1/logs`)),
      Effect.tapError(({ message }) => warn(`${message} Rollouts are still read.`)),
      Effect.andThen(Effect.never),
      Effect.scoped,
      Effect.retry(Schedule.spaced(Duration.seconds(discover_seconds))),
    );
});

const watchRollouts = Effect.fnUntraced(function* (options: ScanOptions) {
  const { codex_home, monitor } = yield* Settings;
  const warn = warnOnce();
  let active: ReadonlyArray<Rollout> = [];
  let discoverAt = 0;
  const pass = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    const discover = now >= discoverAt;
    const { rollouts, problems } = yield* discover ? scanRollouts(options) : pollRollouts(active);
    if (discover) discoverAt = now + monitor.discover_seconds * 1000;
    active = rollouts.filter(({ modifiedAt }) => modifiedAt > now - ACTIVE_MS);
    yield* Effect.forEach(problems, warn);
  });
  yield* Effect.log(`Reading rollouts under ${codex_home}`);
  return yield* pass.pipe(
    Effect.catch(({ message }) => warn(message)),
    Effect.andThen(Effect.sleep(Duration.seconds(monitor.poll_seconds))),
    Effect.forever,
  );
});

/** Collects Codex's usage from both streams until it is interrupted. */
export const runCollector = (options: ScanOptions = {}) =>
  holdLock.pipe(Effect.andThen(Effect.forkScoped(receiveOtlp)), Effect.andThen(watchRollouts(options)), Effect.scoped);

/** Reads the rollouts once, and opens no port. */
export const collectOnce = (options: ScanOptions) =>
  holdLock.pipe(Effect.andThen(scanRollouts(options)), Effect.scoped);
