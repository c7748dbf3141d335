// Keeps the tables of the last calls open, and loads more of their columns while no call runs.
import { mkdirSync, rmSync, statSync } from "node:fs";
import { flushCompileCache } from "node:module";
import { join } from "node:path";
import { type Catalog, openCatalog } from "./catalog.ts";
import { Irregular, type Route } from "./large-csv.ts";
import { TooSlow } from "./run-query.ts";
import type { TableFile } from "./table-files.ts";

export interface Call {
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
export const eraseAll = () => erase(home);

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

export const withCatalog = async <A>(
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
