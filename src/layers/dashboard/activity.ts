import { Clock, Effect, Layer, Option, Schema } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { Fragment } from "effect/sql/Statement";
import {
  type AttemptRow,
  type CallQuery,
  type CallRow,
  type FirstOutputs,
  newestFirst,
  noteFirstOutputs,
  type Place,
  viewCalls,
} from "../../domain/dashboard/calls.ts";
import { defaultPreferences, PreferenceChanges } from "../../domain/dashboard/preferences.ts";
import { BAD_ANSWERS } from "../../domain/routing/records.ts";
import { Activity } from "../../services/dashboard.ts";
import { Settings } from "../../services/settings.ts";
import { isAlive } from "../node/processes.ts";
import { Database } from "../sqlite/database.ts";
import { holdersOfReview } from "../sqlite/store.ts";

const PAGE_CALLS = 50;
const MAX_SEARCH_WORDS = 12;
const PREFERENCES_KEY = "dashboard";

/** `data_version` counts the commits of other connections, and `total_changes` the writes of this one. */
const readRevision = (sql: SqlClient) =>
  sql<{ revision: string }>`SELECT data_version || '.' || total_changes() AS revision FROM pragma_data_version`.pipe(
    Effect.map(([row]) => row?.revision ?? ""),
  );

/** The calls that are running, or whose process died, and so have no record of their own. */
const unrecorded = (sql: SqlClient) => sql`(
  SELECT call_id AS id, at, date(at / 1000, 'unixepoch', 'localtime') AS day, caller, tool, 'running stale' AS status,
    model, NULL AS reason, NULL AS explanation, NULL AS review
  FROM attempts INDEXED BY attempts_running WHERE status = 'running' AND call_id NOT IN (SELECT id FROM calls))`;

/** All that a search looks at, with the page's words for the states. */
const SEARCHED = `concat_ws(' ', id, day, caller, tool, model, reason, explanation, review,
  CASE status WHEN 'ok' THEN 'ok answered' WHEN 'handoff' THEN 'handoff handed back' ELSE status END,
  (SELECT group_concat(model) FROM attempts WHERE call_id = found.id))`;

const SHOWN = {
  all: "true",
  model: "(model IS NOT NULL OR EXISTS (SELECT 1 FROM attempts WHERE call_id = found.id))",
  unanswered: "status NOT IN ('ok', 'pending')",
  reviewed: "review IS NOT NULL",
};

/** Walks the index from the newest call, and stops when a page and one more are found. */
const findIn = (sql: SqlClient, source: Fragment, { search = "", show = "all", caller, before }: CallQuery) => {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean).slice(0, MAX_SEARCH_WORDS);
  const conditions = [
    sql.literal(SHOWN[show]),
    ...words.map((word) => sql`instr(lower(${sql.literal(SEARCHED)}), ${word})`),
    ...(caller === undefined ? [] : [sql`caller = ${caller}`]),
    ...(before === undefined ? [] : [sql`(at, id) < (${before.at}, ${before.id})`]),
  ];
  return sql<Place>`
    SELECT at, id FROM ${source} found WHERE ${sql.and(conditions)} ORDER BY at DESC, id DESC LIMIT ${PAGE_CALLS + 1}`;
};

const findPlaces = (sql: SqlClient, query: CallQuery) =>
  Effect.forEach([sql`calls`, unrecorded(sql)], (source) => findIn(sql, source, query)).pipe(
    Effect.map((found) => found.flat().toSorted(newestFirst)),
  );

const runningIds = (sql: SqlClient) => sql<{ id: string }>`
  SELECT call_id AS id FROM attempts WHERE status = 'running' ORDER BY heartbeat_at DESC LIMIT ${PAGE_CALLS}`;

const HAS_ANSWER = "held.status IN ('ok', 'pending')";

const readRows = Effect.fnUntraced(function* (sql: SqlClient, found: ReadonlyArray<{ readonly id: string }>) {
  const wanted = sql`SELECT value FROM json_each(${JSON.stringify(found.map(({ id }) => id))})`;
  const holders = sql`FROM calls held WHERE held.id IN (${holdersOfReview(sql, sql`shown.id`)})`;
  const hasAnswer = sql.literal(HAS_ANSWER);
  const attempts = yield* sql<AttemptRow>`SELECT * FROM attempts WHERE call_id IN (${wanted}) ORDER BY at, rowid`;
  const calls = yield* sql<CallRow>`
    SELECT shown.*,
      (SELECT iif(count(DISTINCT review) = 1 AND NOT max(review IS NULL AND ${hasAnswer}), max(review), NULL) ${holders}) AS held_review,
      (SELECT iif(max(${hasAnswer}), 'ok', 'handoff') ${holders}) AS held_status,
      (SELECT group_concat(model, ', ') ${holders} AND (${hasAnswer} OR reason IN ${sql.in(BAD_ANSWERS)})) AS counts_for
    FROM calls shown WHERE id IN (${wanted})`;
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

    const view = (rows: Effect.Success<ReturnType<typeof readRows>>) =>
      Effect.map(Clock.currentTimeMillis, (now) =>
        viewCalls(rows.calls, rows.attempts, { now, staleMs, isAlive, firstOutputs }),
      );

    const calls = Effect.gen(function* () {
      const found = yield* database.use((sql) => Effect.all([findIn(sql, sql`calls`, {}), runningIds(sql)]));
      const rows = yield* database.use((sql) => readRows(sql, found.flat()));
      firstOutputs = noteFirstOutputs(firstOutputs, rows.attempts);
      return (yield* view(rows)).slice(0, PAGE_CALLS);
    });

    const findCalls = Effect.fnUntraced(function* (query: CallQuery) {
      const found = yield* database.use((sql) => findPlaces(sql, query));
      const page = found.slice(0, PAGE_CALLS);
      const views = yield* view(yield* database.use((sql) => readRows(sql, page)));
      const last = found.length > PAGE_CALLS ? page.at(-1) : undefined;
      return {
        calls: views.filter(({ state }) => query.show !== "unanswered" || state !== "running").toSorted(newestFirst),
        next: last ? `${last.at}:${last.id}` : null,
      };
    });

    const preferences = database
      .use((sql) => sql<{ value: string }>`SELECT value FROM settings WHERE key = ${PREFERENCES_KEY}`)
      .pipe(Effect.map(([row]) => ({ ...defaults, ...Option.getOrUndefined(decodeSaved(row?.value)) })));

    const savePreferences = (changes: PreferenceChanges) =>
      database.use(
        (sql) => sql`INSERT INTO settings VALUES (${PREFERENCES_KEY}, ${JSON.stringify(changes)})
          ON CONFLICT (key) DO UPDATE SET value = json_patch(value, excluded.value)`,
      );

    return Activity.of({ revision: database.use(readRevision), calls, findCalls, preferences, savePreferences });
  }),
);
