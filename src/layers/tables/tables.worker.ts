// The process that holds DuckDB. It is asked one job at a time.
import { mkdirSync, rmSync, statSync } from "node:fs";
import { enableCompileCache, flushCompileCache } from "node:module";
import { join } from "node:path";
import type { Range } from "../../domain/reply/passage.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { type Quoting, rowRange, rowSearch } from "../../domain/tables/row-search.ts";
import { TableError } from "../../domain/tables/row.ts";
import { serveJobs } from "../threads/serve.ts";
import { type Catalog, openCatalog } from "./catalog.ts";
import { MAX_MEMORY_MB } from "./database.ts";
import { Irregular, type Route } from "./large-csv.ts";
import { likeliest, profileOf } from "./profiles.ts";
import { runQuery, TooSlow } from "./run-query.ts";
import type { Part, TableFile } from "./table-files.ts";

interface Call {
  readonly files: ReadonlyArray<TableFile>;
}

const KEPT_CATALOGS = 2;
/** A command ends sooner than this after its reply, and so loads nothing ahead. */
const IDLE_MS = 250;
const home = process.env["LAB_TABLES_FOLDER"] ?? "";
const kept = new Map<string, { readonly catalog: Catalog; readonly folder: string }>();

/** Most tables need no room on disk, so a disk that is full or read-only fails only the job that writes to it. */
const newFolder = () => {
  const folder = join(home, crypto.randomUUID());
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch {}
  return folder;
};

const erase = (folder: string) => rmSync(folder, { recursive: true, force: true });

const drop = (key: string) => {
  const { catalog, folder } = kept.get(key) ?? {};
  kept.delete(key);
  catalog?.database.close();
  if (folder) erase(folder);
};

/** What is written to a SQLite database first goes to a file beside it. */
const versionOf = (file: TableFile) => {
  const journal = "absolute" in file ? statSync(`${file.absolute}-wal`, { throwIfNoEntry: false }) : undefined;
  return [file.path, file.version, journal?.size || undefined, journal?.size ? journal.mtimeMs : undefined];
};

let stopLoadingAhead = async () => {};

/** While the caller reads a reply, the columns of its next query are loaded. That query stops the load. */
const loadAhead = ({ database, loadAhead }: Catalog) => {
  let loading: Promise<unknown> | undefined;
  const timer = setTimeout(() => (loading = loadAhead().catch(() => {})), IDLE_MS);
  // The process is killed and never exits, which is when Node would save what it has compiled.
  flushCompileCache();
  stopLoadingAhead = async () => {
    clearTimeout(timer);
    // An interruption between two statements is lost, so it is repeated.
    const stopping = setInterval(() => database.connection.interrupt(), 2);
    await loading;
    clearInterval(stopping);
  };
};

const withCatalog = async <A>(
  call: Call,
  use: (catalog: Catalog) => Promise<A>,
  route: Route = "direct",
): Promise<A> => {
  await stopLoadingAhead();
  const key = JSON.stringify(call.files.map(versionOf));
  const folder = kept.get(key)?.folder ?? newFolder();
  const catalog = kept.get(key)?.catalog ?? (await openCatalog(call.files, folder, route));
  kept.delete(key);
  kept.set(key, { catalog, folder });
  [...kept.keys()].slice(0, -KEPT_CATALOGS).forEach(drop);
  try {
    const result = await use(catalog);
    loadAhead(catalog);
    return result;
  } catch (error) {
    // A query that is too slow still runs, and would hold up the closing of its database.
    if (error instanceof TooSlow) throw error;
    drop(key);
    if (error instanceof Irregular) return withCatalog(call, use, route === "direct" ? error.route : "parser");
    throw error;
  }
};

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
process.once("disconnect", () => erase(home));
enableCompileCache();
serveJobs(jobs);
