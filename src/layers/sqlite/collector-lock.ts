import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Effect, Layer } from "effect";
import { field } from "../../domain/usage/json-fields.ts";
import { CollectorBusy, CollectorLock } from "../../services/usage.ts";
import { Settings } from "../../services/settings.ts";
import { StoreError } from "../../services/store.ts";

const SQLITE_BUSY = 5;

/**
 * An open transaction on an empty database is a file lock that works on every platform. The system releases it when
 * its process dies, so a lock is never stale, whoever has that process id now. The id is kept only to be shown.
 */
function lock(dataDir: string, pidFile: string) {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const database = new DatabaseSync(join(dataDir, "collector.lock"));
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    writeFileSync(pidFile, String(process.pid));
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

const holderOf = (pidFile: string) =>
  Effect.try(() => Number.parseInt(readFileSync(pidFile, "utf8")) || undefined).pipe(
    Effect.orElseSucceed(() => undefined),
  );

const hold = (dataDir: string, pidFile = join(dataDir, "collector.pid")) =>
  Effect.acquireRelease(
    Effect.try(() => lock(dataDir, pidFile)),
    (database) =>
      Effect.try(() => rmSync(pidFile, { force: true })).pipe(
        Effect.ignore,
        Effect.map(() => database.close()),
      ),
  ).pipe(
    Effect.asVoid,
    Effect.catch(
      Effect.fnUntraced(function* ({ cause }) {
        if (field(cause, "errcode") === SQLITE_BUSY)
          return yield* new CollectorBusy({ dataDir, pid: yield* holderOf(pidFile) });
        return yield* new StoreError({ message: `Cannot lock ${dataDir}: ${(cause as Error).message}`, cause });
      }),
    ),
  );

export const collectorLockLayer = Layer.effect(
  CollectorLock,
  Settings.useSync(({ data_dir }) => ({ hold: hold(data_dir) })),
);
