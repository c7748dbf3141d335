import { Clock, Effect, Layer, Option, Schema } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import {
  type AttemptRow,
  type CallRow,
  type FirstOutputs,
  noteFirstOutputs,
  viewCalls,
} from "../../domain/dashboard/calls.ts";
import { defaultPreferences, PreferenceChanges } from "../../domain/dashboard/preferences.ts";
import { Activity } from "../../services/dashboard.ts";
import { Settings } from "../../services/settings.ts";
import { isAlive } from "../node/processes.ts";
import { Database } from "../sqlite/database.ts";

const RECENT_CALLS = 50;
const PREFERENCES_KEY = "dashboard";

/** `data_version` counts the commits of other connections, and `total_changes` the writes of this one. */
const readRevision = (sql: SqlClient) =>
  sql<{ revision: string }>`SELECT data_version || '.' || total_changes() AS revision FROM pragma_data_version`.pipe(
    Effect.map(([row]) => row?.revision ?? ""),
  );

const unfinished = (sql: SqlClient) =>
  sql`SELECT call_id, task_id FROM attempts WHERE status = 'running' ORDER BY heartbeat_at DESC LIMIT ${RECENT_CALLS}`;

const latest = (sql: SqlClient) => sql`SELECT id, task_id FROM calls ORDER BY at DESC LIMIT ${RECENT_CALLS}`;

/** Every read walks an index from its newest end, so its cost does not grow with the tables. */
const readRows = Effect.fnUntraced(function* (sql: SqlClient) {
  const shown = sql`WITH shown (id, task_id) AS (SELECT * FROM (${latest(sql)}) UNION SELECT * FROM (${unfinished(sql)}))`;
  const attempts = yield* sql<AttemptRow>`${shown}
    SELECT attempts.* FROM shown CROSS JOIN attempts ON attempts.task_id = shown.task_id AND call_id = shown.id
    ORDER BY attempts.at`;
  const calls = yield* sql<CallRow>`${shown} SELECT calls.* FROM shown CROSS JOIN calls ON calls.id = shown.id`;
  return { calls, attempts };
});

const decodeSaved = Schema.decodeUnknownOption(Schema.fromJsonString(PreferenceChanges));

export const activityLayer = Layer.effect(
  Activity,
  Effect.gen(function* () {
    const database = yield* Database;
    const { monitor } = yield* Settings;
    const defaults = defaultPreferences(monitor.collapse_seconds);
    const staleMs = monitor.stale_seconds * 1000;
    let firstOutputs: FirstOutputs = new Map();

    const calls = Effect.gen(function* () {
      const rows = yield* database.use(readRows);
      firstOutputs = noteFirstOutputs(firstOutputs, rows.attempts);
      const vitals = { now: yield* Clock.currentTimeMillis, staleMs, isAlive, firstOutputs };
      return viewCalls(rows.calls, rows.attempts, vitals).slice(0, RECENT_CALLS);
    });

    const preferences = database
      .use((sql) => sql<{ value: string }>`SELECT value FROM settings WHERE key = ${PREFERENCES_KEY}`)
      .pipe(Effect.map(([row]) => ({ ...defaults, ...Option.getOrUndefined(decodeSaved(row?.value)) })));

    const savePreferences = (changes: PreferenceChanges) =>
      database.use(
        (sql) => sql`INSERT INTO settings VALUES (${PREFERENCES_KEY}, ${JSON.stringify(changes)})
          ON CONFLICT (key) DO UPDATE SET value = json_patch(value, excluded.value)`,
      );

    return Activity.of({ revision: database.use(readRevision), calls, preferences, savePreferences });
  }),
);
