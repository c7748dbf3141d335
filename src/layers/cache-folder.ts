import { renameSync, writeFileSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Clock, Effect, Layer, Schema } from "effect";
import { type CachedFile, evictions, isExpired, limitBytes, totalBytes } from "../domain/cache-folder.ts";
import { HOUR_MS } from "../domain/time.ts";
import { CacheFolder, type Shelf } from "../services/cache-folder.ts";
import { Settings } from "../services/settings.ts";
import { writeBehind } from "./node/write-behind.ts";

export const SHELVES = ["answers", "kept", "replies", "index", "documents"];
/** The folder is measured again whenever this share of its limit has been written. */
const SHARE_BETWEEN_SWEEPS = 0.02;
const REUSE_MARGIN_MS = 20;
const WRITES_AT_ONCE = 32;
/** To hand the steps of writing so little to other threads takes several times as long as the writing. */
const SMALL_CHARS = 16_000;
/** On a full or read-only disk the latest entries stay in memory, so that `expand` still works. */
const MAX_UNWRITABLE = 100;

const orElse = <A>(fallback: A, run: () => Promise<A>) => Effect.promise(() => run().catch(() => fallback));

/** Whether it could be written. */
const writePrivately = async (path: string, content: string) => {
  const partial = `${path}.${process.pid}.tmp`;
  const [save, move] = content.length <= SMALL_CHARS ? [writeFileSync, renameSync] : [writeFile, rename];
  const write = async () => save(partial, content, { mode: 0o600 });
  try {
    await write().catch(() => mkdir(dirname(path), { recursive: true, mode: 0o700 }).then(write));
    await move(partial, path);
    return true;
  } catch {
    await rm(partial, { force: true }).catch(() => {});
    return false;
  }
};

const filesOf = async (folder: string, shelf: string) => {
  const entries = await readdir(join(folder, shelf), { recursive: true, withFileTypes: true }).catch(() => []);
  const files: Array<CachedFile> = [];
  for (const entry of entries) {
    const path = join(entry.parentPath, entry.name);
    const stats = entry.isFile() && (await stat(path).catch(() => undefined));
    if (stats)
      files.push({
        shelf,
        path,
        bytes: stats.size,
        usedAt: stats.mtimeMs,
        reused: stats.mtimeMs - stats.birthtimeMs > REUSE_MARGIN_MS,
      });
  }
  return files;
};

const countAnswers = (files: ReadonlyArray<CachedFile>) =>
  files.filter(({ shelf }) => shelf === "answers" || shelf === "kept").length;

export const cacheFolderLayer = Layer.effect(
  CacheFolder,
  Effect.gen(function* () {
    const { cache_dir: folder, cache: rules } = yield* Settings;
    const pathOf = (shelf: Shelf, key: string) => join(folder, shelf, `${encodeURIComponent(key)}.json`);
    const stamp = join(folder, "last-cleanup");
    /** Entries that are not on disk yet. */
    const unwritten = new Map<string, object>();
    const unwritable = new Set<string>();
    let writtenSinceSweep = 0;

    const keepInMemory = (path: string) => {
      const [oldest = path] = unwritable.add(path);
      if (unwritable.size > MAX_UNWRITABLE && unwritable.delete(oldest)) unwritten.delete(oldest);
    };

    const list = Effect.promise(async () => (await Promise.all(SHELVES.map((shelf) => filesOf(folder, shelf)))).flat());
    const remove = (files: ReadonlyArray<CachedFile>) =>
      Effect.forEach(files, ({ path }) => orElse(undefined, () => rm(path, { force: true })), {
        concurrency: 4,
        discard: true,
      }).pipe(Effect.as(countAnswers(files)));

    const sweep = Effect.gen(function* () {
      writtenSinceSweep = 0;
      const removed = yield* remove(evictions(yield* list, rules, yield* Clock.currentTimeMillis));
      yield* Effect.uninterruptible(Effect.promise(() => writePrivately(stamp, "")));
      return removed;
    });

    const write = Effect.fnUntraced(function* (path: string) {
      const value = unwritten.get(path);
      if (value === undefined) return;
      const content = JSON.stringify(value);
      if (!(yield* Effect.promise(() => writePrivately(path, content)))) keepInMemory(path);
      else if (unwritten.get(path) === value) unwritten.delete(path);
      writtenSinceSweep += content.length;
    });

    const writer = yield* writeBehind(
      Effect.fnUntraced(function* (paths: ReadonlyArray<string>) {
        yield* Effect.forEach(new Set(paths), write, { concurrency: WRITES_AT_ONCE, discard: true });
        if (writtenSinceSweep > limitBytes(rules) * SHARE_BETWEEN_SWEEPS) yield* sweep;
      }),
    );

    const sweepIfDue = Effect.gen(function* () {
      const last = yield* orElse(0, async () => (await stat(stamp)).mtimeMs);
      if ((yield* Clock.currentTimeMillis) - last >= rules.cleanup_interval_hours * HOUR_MS) yield* sweep;
    });
    yield* Effect.forkScoped(Effect.forever(Effect.andThen(sweepIfDue, Effect.sleep(HOUR_MS))));

    const read = async (shelf: Shelf, path: string, now: number): Promise<unknown> => {
      if (isExpired({ shelf, usedAt: (await stat(path)).mtimeMs }, rules, now)) return undefined;
      const value: unknown = JSON.parse(await readFile(path, "utf8"));
      await utimes(path, now / 1000, now / 1000).catch(() => {});
      return value;
    };

    return CacheFolder.of({
      get: (shelf, key, schema) =>
        Effect.flatMap(Clock.currentTimeMillis, (now) => {
          const path = pathOf(shelf, key);
          return orElse(undefined, async () => unwritten.get(path) ?? (await read(shelf, path, now)));
        }).pipe(Effect.map((value) => (Schema.is(schema)(value) ? value : undefined))),
      put: (shelf, key, value) =>
        Effect.suspend(() => {
          unwritten.set(pathOf(shelf, key), value);
          return writer.add(pathOf(shelf, key));
        }),
      usage: Effect.gen(function* () {
        const files = yield* Effect.andThen(writer.flush, list);
        const now = yield* Clock.currentTimeMillis;
        const expired = countAnswers(files.filter((file) => isExpired(file, rules, now)));
        return { entries: countAnswers(files), expired, bytes: totalBytes(files) };
      }),
      cleanup: Effect.andThen(writer.flush, sweep),
      clear: ({ persistentToo }) =>
        Effect.andThen(writer.flush, list).pipe(
          Effect.tap(() => Effect.sync(() => unwritable.forEach((path) => unwritten.delete(path)))),
          Effect.flatMap((files) => remove(files.filter(({ shelf }) => persistentToo || shelf !== "kept"))),
        ),
    });
  }),
);
