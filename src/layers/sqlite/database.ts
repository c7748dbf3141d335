import { mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient";
import { Context, type Duration, Effect, Layer, RcRef, Result, Schedule, String as Str } from "effect";
import { Reactivity } from "effect/reactivity";
import type { SqlClient } from "effect/sql/SqlClient";
import type { SqlError } from "effect/sql/SqlError";
import { Settings } from "../../services/settings.ts";
import { StoreError } from "../../services/store.ts";
import { calls } from "./migrations/0001-calls.ts";
import { usage } from "./migrations/0002-usage.ts";
import { companion } from "./migrations/0003-companion.ts";
import { callers } from "./migrations/0004-callers.ts";

/** Append only. SQLite's `user_version` holds how many have been applied. */
const migrations: ReadonlyArray<ReadonlyArray<string>> = [calls, usage, companion, callers];

/** The connection that the SQLite layers share. Rows come back with camelCase names. */
export class Database extends Context.Service<
  Database,
  {
    /**
     * Runs statements, opening and migrating the file if need be. While another process holds the lock they are
     * tried again for `patience`, without blocking the thread, so several writes belong in one `sql.withTransaction`.
     */
    use<A, E = never>(
      body: (sql: SqlClient) => Effect.Effect<A, E | SqlError>,
      patience?: Duration.Input,
    ): Effect.Effect<A, Exclude<E, SqlError> | StoreError>;
  }
>()("lab/Database") {}

const LOCK_PATIENCE = "15 seconds";

const isSqlError = (error: unknown): error is SqlError => (error as Partial<SqlError>)._tag === "SqlError";

const isLocked = (error: unknown) => isSqlError(error) && error.reason._tag === "LockTimeoutError";

const backoff = Schedule.jittered(Schedule.min([Schedule.exponential("1 millis"), Schedule.spaced("50 millis")]));

const pendingMigrations = Effect.fnUntraced(function* (sql: SqlClient, file: string) {
  const [row] = yield* sql<{ userVersion: number }>`PRAGMA user_version`;
  const applied = row?.userVersion ?? 0;
  if (applied <= migrations.length) return migrations.slice(applied);
  return yield* new StoreError({
    message: `${file} is from a newer LocalAgentBridge and is left untouched. Upgrade to use it.`,
  });
});

const connect = Effect.fnUntraced(function* (file: string) {
  yield* Effect.try({
    try: () => mkdirSync(dirname(file), { recursive: true, mode: 0o700 }),
    catch: (cause) =>
      new StoreError({ message: `Cannot create the data directory: ${(cause as Error).message}`, cause }),
  });
  // SQLite's own busy wait would block the thread that answers the client.
  const options = { filename: file, busyTimeout: 0, disableWAL: true, transformResultNames: Str.snakeToCamel };
  const sql = yield* SqliteClient.make(options);
  const pending = yield* pendingMigrations(sql, file);
  yield* sql`PRAGMA journal_mode = WAL`;
  yield* sql`PRAGMA synchronous = NORMAL`;
  if (pending.length === 0) return sql;
  yield* sql.withTransaction(
    Effect.gen(function* () {
      // Asked again under the lock: another process may have just migrated.
      for (const statement of (yield* pendingMigrations(sql, file)).flat()) yield* sql.unsafe(statement).unprepared;
      yield* sql.unsafe(`PRAGMA user_version = ${migrations.length}`).unprepared;
    }),
  );
  return sql;
}, Effect.provide(Reactivity.layer));

const inodeOf = (file: string) => Result.getOrUndefined(Result.try(() => statSync(file).ino));

const databaseFile = (dataDir: string) => join(dataDir, "bridge.db");

export const databaseAt = (file: string) =>
  Layer.effect(
    Database,
    Effect.gen(function* () {
      let opened: number | undefined;
      const acquire = Effect.tap(connect(file), () => Effect.sync(() => (opened = inodeOf(file))));
      const connection = yield* RcRef.make({ acquire, idleTimeToLive: "Infinity" });
      // A connection to a deleted file would go on taking records that nobody can read.
      const dropIfDeleted = Effect.suspend(() => {
        if (opened === undefined || opened === inodeOf(file)) return Effect.void;
        opened = undefined;
        return RcRef.invalidate(connection);
      });
      const explain = (error: SqlError) => {
        const reason = error.reason.cause instanceof Error ? error.reason.cause.message : error.message;
        return new StoreError({
          message: `Cannot use ${file}: ${reason}. For the fix, run: localagentbridge doctor`,
          cause: error,
        });
      };
      return Database.of({
        use: <A, E>(
          body: (sql: SqlClient) => Effect.Effect<A, E | SqlError>,
          duration: Duration.Input = LOCK_PATIENCE,
        ) => {
          const once = dropIfDeleted.pipe(Effect.andThen(RcRef.get(connection)), Effect.flatMap(body), Effect.scoped);
          // Every call reads the cap, and a schedule and a tracing span each cost more than that statement.
          return once.pipe(
            Effect.catchIf(isLocked, () =>
              Effect.retry(once, { while: isLocked, schedule: Schedule.upTo(backoff, { duration }) }),
            ),
            Effect.withTracerEnabled(false),
            Effect.mapError((error) => (isSqlError(error) ? explain(error) : (error as Exclude<E, SqlError>))),
          );
        },
      });
    }),
  );

export const databaseLayer = Layer.unwrap(Settings.useSync((config) => databaseAt(databaseFile(config.data_dir))));
