import { Array as Arr, Effect, Layer } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { Bookmark } from "../../services/rollouts.ts";
import type { StoreError } from "../../services/store.ts";
import { UsageStore } from "../../services/usage-store.ts";
import { ROWS_PER_INSERT, saveThreads } from "./codex-threads.ts";
import { Database } from "./database.ts";
import { talliesByDay, talliesByHour } from "./usage-tallies.ts";

const HORIZON = "codex_horizon";

const saveBookmarks = Effect.fnUntraced(function* (sql: SqlClient, bookmarks: ReadonlyMap<string, Bookmark>) {
  const rows = [...bookmarks].map(([name, mark]) => ({ name, stamp: mark.stamp, bookmark: JSON.stringify(mark) }));
  for (const chunk of Arr.chunksOf(rows, ROWS_PER_INSERT))
    yield* sql`INSERT OR REPLACE INTO codex_rollouts ${sql.insert(chunk)}`;
});

export const usageStoreLayer = Layer.effect(
  UsageStore,
  Effect.gen(function* () {
    const database = yield* Database;

    const ofRollouts = (column: "stamp" | "bookmark", names: ReadonlyArray<string>) =>
      database.use(
        (sql) =>
          sql`SELECT name, ${sql(column)} FROM json_each(${JSON.stringify(names)}) CROSS JOIN codex_rollouts ON name = value`
            .values,
      ) as Effect.Effect<ReadonlyArray<readonly [string, string]>, StoreError>;

    return UsageStore.of({
      save: (found, bookmarks = new Map()) =>
        found.size + bookmarks.size === 0
          ? Effect.void
          : database.use((sql) =>
              sql.withTransaction(Effect.andThen(saveThreads(sql, found), saveBookmarks(sql, bookmarks))),
            ),
      stamps: (names) => Effect.map(ofRollouts("stamp", names), (rows) => new Map(rows)),
      bookmarks: (names) =>
        Effect.map(
          ofRollouts("bookmark", names),
          (rows) => new Map(rows.map(([name, json]) => [name, JSON.parse(json) as Bookmark])),
        ),
      horizon: database
        .use((sql) => sql<{ value: string }>`SELECT value FROM settings WHERE key = ${HORIZON}`)
        .pipe(Effect.map(([row]) => row && Number(row.value))),
      lowerHorizon: (to) =>
        database.use((sql) =>
          Effect.asVoid(sql`
            INSERT INTO settings VALUES (${HORIZON}, ${String(to)})
            ON CONFLICT DO UPDATE SET value = excluded.value WHERE ${to} < CAST(value AS INTEGER)`),
        ),
      byDay: (since) => database.use((sql) => talliesByDay(sql, since)),
      byHour: (since) => database.use((sql) => talliesByHour(sql, since)),
      firstCallDay: database
        .use((sql) => sql<{ day: string | null }>`SELECT min(period) AS day FROM call_days`)
        .pipe(Effect.map(([row]) => row?.day ?? null)),
    });
  }),
);
