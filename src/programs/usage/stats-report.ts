import { Clock, Effect } from "effect";
import { localDay, parseSince, SINCE_FORMS } from "../../domain/usage/calendar.ts";
import type { StatsReport } from "../../domain/usage/stats.ts";
import { codexBy, localBy, summarize } from "../../domain/usage/stats-totals.ts";
import { InputError } from "../../services/fs.ts";
import { Connections, UsageStore } from "../../services/usage.ts";
import { type ScanOptions, scanRollouts } from "./collector.ts";

const MAX_WARNINGS = 5;

export interface StatsOptions extends ScanOptions {
  /** As `--since`. All time by default. */
  readonly since?: string | undefined;
  /** False leaves out the reading of changed rollouts, for a process that runs the collector. */
  readonly scan?: boolean;
}

const startOfPeriod = Effect.fnUntraced(function* (since: string) {
  const start = parseSince(since, yield* Clock.currentTimeMillis);
  if (start !== undefined) return start;
  return yield* new InputError({ message: `Cannot read ${JSON.stringify(since)} as a time. Use ${SINCE_FORMS}.` });
});

/** What is stored can still be reported when nothing can be added to it. */
const scanForProblems = (backfill: boolean) =>
  scanRollouts({ backfill }).pipe(
    Effect.map(({ problems }) =>
      problems.length > MAX_WARNINGS
        ? [...problems.slice(0, MAX_WARNINGS), `${problems.length - MAX_WARNINGS} more rollouts cannot be read.`]
        : problems,
    ),
    Effect.catch(({ message }) => Effect.succeed([`The latest rollouts are not counted. ${message}`])),
  );

export const statsReport = Effect.fn("statsReport")(function* (options: StatsOptions = {}) {
  const { since = "all", scan = true, backfill = false } = options;
  const start = yield* startOfPeriod(since);
  const warnings = scan ? yield* scanForProblems(backfill) : [];
  const store = yield* UsageStore;
  const { local, codex } = summarize(yield* store.byDay(start), {
    connections: yield* yield* Connections,
    lastCalls: yield* store.lastCalls,
    rereads: yield* store.rereads(start),
    since: start,
    now: yield* Clock.currentTimeMillis,
  });
  const days = [...local.by_day, ...codex.by_day].map(({ day }) => day).toSorted();
  const horizon = (yield* store.horizon) ?? 0;
  const period = {
    since: start === 0 ? null : new Date(start).toISOString(),
    first_day: days.at(0) ?? null,
    last_day: days.at(-1) ?? null,
    codex_complete_from: horizon > start ? localDay(horizon) : null,
  };
  const report: StatsReport = { period, local, codex, warnings };
  return report;
});

/** For a chart of the last day or two. `hour` is local, as YYYY-MM-DDTHH:00; hours without a record are left out. */
export const usageByHour = Effect.fn("usageByHour")(function* (since: string) {
  const start = yield* startOfPeriod(since);
  const tallies = yield* UsageStore.use((store) => store.byHour(start));
  return {
    local: localBy(tallies, "period").map(([hour, usage]) => ({ hour, ...usage })),
    codex: codexBy(tallies, "period").map(([hour, usage]) => ({ hour, ...usage })),
  };
});
