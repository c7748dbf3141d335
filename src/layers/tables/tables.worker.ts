// The process that holds DuckDB. It is asked one job at a time.
import { enableCompileCache } from "node:module";
import type { Range } from "../../domain/reply/passage.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { type Quoting, rowRange, rowSearch } from "../../domain/tables/row-search.ts";
import { TableError } from "../../domain/tables/row.ts";
import { serveJobs } from "../threads/serve.ts";
import type { Catalog } from "./catalog.ts";
import { MAX_MEMORY_MB } from "./database.ts";
import { type Call, eraseAll, withCatalog } from "./kept-catalogs.ts";
import type { Part } from "./part.ts";
import { likeliest, profileOf } from "./profiles.ts";
import { runQuery } from "./run-query.ts";

const quotingOf = async ({ tablesIn }: Catalog, part: Part): Promise<Quoting> => {
  const tables = (await tablesIn([part])).map(({ table }) => table);
  return {
    origin: { path: part.path, symbol: part.sheet },
    headers: tables.flatMap(({ header }) => header ?? []),
    secretColumns: tables.flatMap(({ columns }) =>
      columns.flatMap(({ index, format }) => (format.type === "secret" ? [index] : [])),
    ),
  };
};

const jobs = {
  query: (call: Call & { sql: string }) =>
    withCatalog(call, (catalog) =>
      runQuery(catalog, call.sql).catch(async (error: unknown) => {
        if (error instanceof TableError) return { failure: error.message, tables: await catalog.sketches() };
        throw error;
      }),
    ),

  sketches: (call: Call) => withCatalog(call, (catalog) => catalog.sketches()),

  profiles: (call: Call & { question: string }) =>
    withCatalog(call, async ({ database, parts, tablesIn }) => {
      const profiles = [];
      for (const named of likeliest(await tablesIn(parts), call.question))
        profiles.push(await profileOf(database, named, call.question));
      return profiles;
    }),

  search: (call: Call & { query: Query }) =>
    withCatalog(call, async (catalog) => {
      const search = rowSearch(call.query);
      for (const part of catalog.parts) {
        const quoting = await quotingOf(catalog, part);
        await part.read((row) => search.add(quoting, row));
      }
      return search.finish();
    }),

  slice: (call: Call & { range: Range }) =>
    withCatalog(call, async (catalog) => {
      const passages = [];
      for (const part of catalog.parts.filter((_, at) => (call.range.page ?? at + 1) === at + 1)) {
        const range = rowRange(call.range, await quotingOf(catalog, part));
        await part.read(range.add);
        passages.push(...range.finish());
      }
      return passages;
    }),
};
export type TableJobs = typeof jobs;

// DuckDB's own limit does not cover a single vast value, such as that of `repeat('x', 4e9)`.
setInterval(
  () => void (process.memoryUsage.rss() > MAX_MEMORY_MB * 1.5e6 && process.kill(process.pid, "SIGKILL")),
  100,
).unref();
process.once("disconnect", eraseAll);
enableCompileCache();
serveJobs(jobs);
