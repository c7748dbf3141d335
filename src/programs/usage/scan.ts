import { Array as Arr, Clock, Effect } from "effect";
import { startOfDay } from "../../domain/usage/calendar.ts";
import { LeanHeap } from "../../services/lean-heap.ts";
import { type Reading, type Rollout, Rollouts } from "../../services/rollouts.ts";
import { UsageStore } from "../../services/usage-store.ts";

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
  for (const { found, bookmarks } of readings) yield* store.save(found, bookmarks);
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
export const pollRollouts = Effect.fn("pollRollouts")(function* (active: ReadonlyArray<Rollout>) {
  return yield* readChanged(yield* Rollouts.use((rollouts) => rollouts.refresh(active)), 0);
});
