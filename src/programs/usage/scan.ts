import { Array as Arr, Clock, Effect } from "effect";
import { startOfDay } from "../../domain/usage/calendar.ts";
import type { Ledgers } from "../../domain/usage/ledger.ts";
import { type Bookmark, type Rollout, Rollouts } from "../../services/rollouts.ts";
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

/**
 * Reads rollouts and saves them with their bookmarks in one transaction, so a kill loses nothing.
 * A fork may hold copies of its parent's history, so a parent among `older` is taken out of there and read too.
 */
const readBatch = Effect.fnUntraced(function* (batch: ReadonlyArray<Rollout>, older: Map<string, Rollout>) {
  const [rollouts, store] = [yield* Rollouts, yield* UsageStore];
  const from = yield* store.bookmarks(batch.map(({ name }) => name));
  const found: Ledgers = new Map();
  const bookmarks = new Map<string, Bookmark>();
  const problems: Array<string> = [];
  const queue = [...batch];
  for (const rollout of queue) {
    const bookmark = yield* rollouts
      .read(rollout, from.get(rollout.name), found)
      .pipe(Effect.catch(({ message }) => Effect.sync(() => void problems.push(message))));
    if (!bookmark) continue;
    bookmarks.set(rollout.name, bookmark);
    const parent = older.get(found.get(bookmark.cursor.thread)?.parent ?? "");
    if (parent && older.delete(parent.thread)) queue.push(parent);
  }
  yield* store.save(found, bookmarks);
  yield* Effect.yieldNow;
  return { read: bookmarks.size, problems };
});

const readChanged = Effect.fnUntraced(function* (rollouts: ReadonlyArray<Rollout>, horizon: number) {
  const stamps = yield* UsageStore.use((store) => store.stamps(rollouts.map(({ name }) => name)));
  const isOlder = ({ name, modifiedAt }: Rollout) => modifiedAt < horizon && !stamps.has(name);
  const older = new Map(rollouts.filter(isOlder).map((rollout) => [rollout.thread, rollout]));
  const changed = rollouts.filter((rollout) => stamps.get(rollout.name) !== rollout.stamp && !isOlder(rollout));
  const batches = yield* Effect.forEach(inBatches(changed), (batch) => readBatch(batch, older));
  const read = batches.reduce((sum, batch) => sum + batch.read, 0);
  return { rollouts, read, older: older.size, problems: batches.flatMap((batch) => batch.problems) } satisfies Scan;
});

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
