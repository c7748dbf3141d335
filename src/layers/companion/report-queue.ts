import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Clock, Effect, Layer, Schedule } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { SqlError } from "effect/sql/SqlError";
import type { QueueState, Report, Run } from "../../domain/companion/queue-records.ts";
import { CompanionError, ReportFiles, type ReportPart, ReportQueue } from "../../services/companion.ts";
import { Settings } from "../../services/settings.ts";
import { StoreError } from "../../services/store.ts";
import { isAlive } from "../node/processes.ts";
import { Database } from "../sqlite/database.ts";

const BEAT_MS = 10_000;
/** After this silence, a live process with the sender's id is taken to be another program. */
const SILENCE_MS = 6 * BEAT_MS;

export const reportQueueLayer = Layer.effect(
  ReportQueue,
  Database.useSync((database) => {
    /** Says whether a row was changed. A power cut must not forget that a report was being sent. */
    const write = (statement: (sql: SqlClient) => Effect.Effect<ReadonlyArray<unknown>, SqlError>) =>
      database
        .use((sql) => Effect.andThen(sql`PRAGMA synchronous = FULL`, statement(sql)))
        .pipe(Effect.map((rows) => rows.length > 0));

    const state = database
      .use((sql) => sql<QueueState>`SELECT * FROM companion_state`)
      .pipe(Effect.flatMap(([row]) => (row ? Effect.succeed(row) : Effect.die("companion_state has lost its row"))));

    const liveSender = ({ worker, beat }: QueueState, now: number) =>
      worker !== null && now - beat < SILENCE_MS && isAlive(worker) ? worker : undefined;

    const asSender = (change: Partial<QueueState>) =>
      Effect.ignore(
        write((sql) => sql`UPDATE companion_state SET ${sql.update(change)} WHERE worker = ${process.pid}`),
      );

    const takeLead = Effect.gen(function* () {
      const [before, now] = [yield* state, yield* Clock.currentTimeMillis];
      const taken =
        liveSender(before, now) === undefined &&
        (yield* write(
          (sql) => sql`UPDATE companion_state SET worker = ${process.pid}, beat = ${now}, stop = 0
            WHERE worker IS ${before.worker} AND beat = ${before.beat} RETURNING 1`,
        ));
      if (!taken) return yield* new CompanionError({ message: "Another companion is already sending these reports." });
    });

    const beat = Effect.flatMap(Clock.currentTimeMillis, (now) => asSender({ beat: now }));

    return ReportQueue.of({
      state,
      setState: (change) => Effect.asVoid(write((sql) => sql`UPDATE companion_state SET ${sql.update(change)}`)),
      lead: Effect.acquireRelease(takeLead, () => asSender({ worker: null })).pipe(
        Effect.andThen(Effect.forkScoped(Effect.schedule(beat, Schedule.spaced(BEAT_MS)))),
        Effect.asVoid,
      ),
      leader: Effect.zipWith(state, Clock.currentTimeMillis, liveSender),
      reports: database.use((sql) => sql<Report>`SELECT * FROM companion_reports ORDER BY rowid`),
      add: (report) =>
        write((sql) => sql`INSERT OR IGNORE INTO companion_reports ${sql.insert({ ...report })} RETURNING 1`),
      move: (id, from, change) =>
        write(
          (sql) => sql`UPDATE companion_reports SET ${sql.update(change)}
            WHERE id = ${id} AND ${sql.in("status", from)} RETURNING 1`,
        ),
      claim: (id) =>
        write(
          (sql) => sql`UPDATE companion_reports SET status = 'sending', reason = NULL
            WHERE id = ${id} AND status = 'queued'
              AND EXISTS (SELECT 1 FROM companion_state WHERE paused IS NULL)
              AND NOT EXISTS (SELECT 1 FROM companion_reports WHERE status = 'sending')
            RETURNING 1`,
        ),
      runs: database.use((sql) => sql<Run>`SELECT * FROM companion_runs ORDER BY rowid`),
      addRun: (run) => write((sql) => sql`INSERT OR IGNORE INTO companion_runs ${sql.insert({ ...run })} RETURNING 1`),
      finalizeRun: (id, at) =>
        Effect.asVoid(write((sql) => sql`UPDATE companion_runs SET finalized = ${at} WHERE id = ${id}`)),
    });
  }),
);

/** Beside the queue and not in the cache, which may be emptied at any moment. */
export const companionFolder = (dataDir: string, ...names: ReadonlyArray<string>) =>
  join(dataDir, "companion", ...names);

export const reportFilesLayer = Layer.effect(
  ReportFiles,
  Settings.useSync(({ data_dir }) => {
    const folderOf = (id: string) => companionFolder(data_dir, "reports", id);
    const fileOf = (id: string, part: ReportPart) => join(folderOf(id), `${part}.txt`);
    const attempt = <A>(id: string, run: () => A) =>
      Effect.try({
        try: run,
        catch: (cause) => new StoreError({ message: `Cannot use ${folderOf(id)}: ${(cause as Error).message}`, cause }),
      });
    return ReportFiles.of({
      write: (id, part, text) =>
        attempt(id, () => {
          const draft = `${fileOf(id, part)}.${process.pid}`;
          mkdirSync(folderOf(id), { recursive: true, mode: 0o700 });
          writeFileSync(draft, text, { mode: 0o600, flush: true });
          renameSync(draft, fileOf(id, part));
        }),
      read: (id, part) =>
        attempt(id, () => (existsSync(fileOf(id, part)) ? readFileSync(fileOf(id, part), "utf8") : undefined)),
      remove: (id) => attempt(id, () => rmSync(folderOf(id), { recursive: true, force: true })),
    });
  }),
);
