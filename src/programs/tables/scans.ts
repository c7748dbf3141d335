import { Effect, Option, Stream } from "effect";
import type { Query } from "../../domain/reply/selection.ts";
import { readingsOf } from "../../domain/tables/grammar/readings.ts";
import { profilerWithPlan } from "../../domain/tables/plan/head-start.ts";
import { decodePlan, looksLikePlan } from "../../domain/tables/plan/plan.ts";
import { type Profile, profiler } from "../../domain/tables/profile/profile.ts";
import { mentionsOf } from "../../domain/tables/question/mentions.ts";
import { passOver, type Scan, scanner } from "../../domain/tables/scan.ts";
import type { Source } from "../../services/fs.ts";
import { runPass, type ScannedTable, type Table, tablesOf, titleOf } from "./passes.ts";

const REMEMBERED_PROFILES = 8;
/** Below this size, a second pass costs less than a preview. */
const MIN_PREVIEWED_BYTES = 1_000_000;
const PREVIEW_CHUNKS = 2;

/** The profile is two thirds of a pass and does not depend on the question, so the latest are kept. */
const profiles = new Map<string, Profile>();

const unsearched = (profile: Profile, query: Query): Scan => ({
  profile,
  mentions: mentionsOf(profile.columns, query),
  ranked: [],
});

/** The plan that a profile alone settles. It brings its own rows, so the table needs no search. */
const planWithoutSearch = (table: Table, profile: Profile, query: Query) =>
  looksLikePlan(query.task)
    ? Effect.map(Effect.option(decodePlan(query.task)), Option.getOrUndefined)
    : Effect.sync(() => readingsOf(query.task, { ...unsearched(profile, query), title: titleOf(table) }).certain);

/** If the first rows settle a plan, it is run in the same pass that makes the profile. */
const profileAndRun = Effect.fnUntraced(function* (table: Table, query: Query) {
  const head = yield* Stream.mkString(Stream.take(table.text, PREVIEW_CHUNKS));
  const text = Stream.succeed(head.slice(0, head.lastIndexOf("\n") + 1));
  const preview = yield* runPass({ ...table, text }, () => passOver(table.syntax, profiler()));
  const plan = yield* planWithoutSearch(table, preview, query);
  const columns = unsearched(preview, query).mentions.map(({ column }) => column);
  return plan && (yield* runPass(table, () => passOver(table.syntax, profilerWithPlan(columns, plan))));
});

const scanOf = Effect.fnUntraced(function* (source: Source, table: Table, query: Query, isOnly: boolean) {
  const key = JSON.stringify([source.absolute, source.version, table.syntax, table.sheet]);
  const isLarge = isOnly && source.size >= MIN_PREVIEWED_BYTES;
  const first = isLarge && !profiles.has(key) ? yield* profileAndRun(table, query) : undefined;
  const known = first?.profile ?? profiles.get(key);
  const scan =
    known && isLarge && (yield* planWithoutSearch(table, known, query))
      ? unsearched(known, query)
      : yield* runPass(table, () => scanner(table.syntax, query, known));
  profiles.delete(key);
  profiles.set(key, scan.profile);
  for (const oldest of [...profiles.keys()].slice(0, -REMEMBERED_PROFILES)) profiles.delete(oldest);
  return { ...table, scan, ran: first?.ran } satisfies ScannedTable;
});

/** The first pass over each of a source's tables. */
export const scanTables = (source: Source, query: Query) =>
  Effect.flatMap(tablesOf(source), (tables) =>
    Effect.forEach(tables, (table) => scanOf(source, table, query, tables.length === 1)),
  );
