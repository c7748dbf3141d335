import { Effect } from "effect";
import type { Query } from "../../domain/reply/selection.ts";
import { looksLikePlan } from "../../domain/tables/plan/plan.ts";
import type { Profile } from "../../domain/tables/profile/profile.ts";
import { mentionsOf } from "../../domain/tables/question/mentions.ts";
import { type Scan, scanner } from "../../domain/tables/scan.ts";
import type { Source } from "../../services/fs.ts";
import { runPass, type ScannedTable, type Table, tablesOf } from "./passes.ts";

const REMEMBERED_PROFILES = 8;

/** The profile is two thirds of a pass and does not depend on the question, so the latest are kept. */
const profiles = new Map<string, Profile>();

const scanOf = Effect.fnUntraced(function* (source: Source, table: Table, query: Query) {
  const key = JSON.stringify([source.absolute, source.version, table.syntax, table.sheet]);
  const known = profiles.get(key);
  // A plan brings its own rows, so it needs no search.
  const scan: Scan =
    known && looksLikePlan(query.task)
      ? { profile: known, mentions: mentionsOf(known.columns, query), ranked: [] }
      : yield* runPass(table, () => scanner(table.syntax, query, known));
  profiles.delete(key);
  profiles.set(key, scan.profile);
  for (const oldest of [...profiles.keys()].slice(0, -REMEMBERED_PROFILES)) profiles.delete(oldest);
  return { ...table, scan } satisfies ScannedTable;
});

/** The first pass over each of a source's tables. */
export const scanTables = (source: Source, query: Query) =>
  Effect.flatMap(tablesOf(source), (tables) => Effect.forEach(tables, (table) => scanOf(source, table, query)));
