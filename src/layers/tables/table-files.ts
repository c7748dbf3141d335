// Tells a file's kind, and opens it as parts.
import { basename } from "node:path";
import { Effect } from "effect";
import { unzipSync } from "fflate";
import { OfficeProblem } from "../../domain/office/xml.ts";
import { isSecretFile } from "../../domain/secrets/files.ts";
import { TableError } from "../../domain/tables/row.ts";
import { extensionOf } from "../../domain/text/formats.ts";
import type { Source } from "../../services/fs.ts";
import { archiveProblem, filesOf } from "../documents/archive.ts";
import { gunzipped } from "../documents/gzip.ts";
import { fileSource } from "../node/file-source.ts";
import { bytesAt, type Content, looksLikePattern, MAX_PARTS, MAX_WHOLE_BYTES, type Part, saved } from "./part.ts";
import { textParts } from "./text-parts.ts";

/** A file that the read policy has let through, or text that came with the call. */
export type TableFile = { readonly path: string | undefined; readonly version: string } & (
  | { readonly absolute: string }
  | { readonly content: Uint8Array }
);

const TABLE_ENTRY =
  /^(?!__MACOSX|.*\/\.|\.).*\.(?:csv|tsv|tab|txt|json|jsonl|ndjson|parquet|xlsx|xlsm|ods|sqlite3?|db)$/i;

const unpacked = async ({ size, bytes }: Source) => {
  if (size > MAX_WHOLE_BYTES)
    throw new OfficeProblem(`is larger than the limit of ${MAX_WHOLE_BYTES / 1e6} MB. CSV may have any size.`);
  const whole = gunzipped(await Effect.runPromise(bytes), MAX_WHOLE_BYTES);
  return Effect.runPromise(Effect.catch(whole, (problem) => Effect.die(new OfficeProblem(problem))));
};

/** A workbook's sheets, or the tables in the files of any other archive. */
const archiveParts = async (source: Source, folder: string, mayNest: boolean): Promise<ReadonlyArray<Content>> => {
  const bytes = await unpacked(source);
  const problem = archiveProblem(bytes, MAX_WHOLE_BYTES);
  if (problem !== undefined) throw new OfficeProblem(problem);
  const names: Array<string> = [];
  unzipSync(bytes, { filter: ({ name }) => (names.push(name), false) });
  const isOds = names.includes("content.xml");
  if (isOds || extensionOf(source.path ?? "").startsWith("xls") || names.some((name) => /^xl[/\\]/.test(name))) {
    const sheets = isOds
      ? (await import("../../domain/tables/ods.ts")).odsSheets(filesOf(bytes))
      : (await import("../../domain/tables/xlsx.ts")).xlsxSheets(filesOf(bytes));
    return sheets.map(({ name, hidden, read }) => ({ sheet: name, hidden, read: async (onRow) => read(onRow) }));
  }
  const entries = Object.entries(
    unzipSync(bytes, { filter: ({ name }) => mayNest && TABLE_ENTRY.test(name) && !isSecretFile(name) }),
  );
  if (entries.length === 0) throw new OfficeProblem("is an archive with no table in it.");
  const parts: Array<Part> = [];
  for (const [path, content] of entries.slice(0, MAX_PARTS + 1))
    parts.push(...(await partsOf({ path, version: "", content }, folder, false)));
  return parts;
};

const contentsOf = async (
  source: Source,
  absolute: string,
  folder: string,
  mayNest: boolean,
): Promise<ReadonlyArray<Content>> => {
  const [magic, extension] = [bytesAt(absolute, 0, 16).toString("latin1"), extensionOf(source.path ?? "")];
  const isGzipped = magic.startsWith("\x1f\x8b");
  const copy = async () => saved(await unpacked(source), folder);
  if (magic.startsWith("PAR1") || (isGzipped && extension === "parquet"))
    return [{ parquet: isGzipped || looksLikePattern(absolute) ? await copy() : absolute, read: async () => [] }];
  if (magic === "SQLite format 3\0" || (isGzipped && /^(?:sqlite3?|db)$/.test(extension)))
    return (await import("./sqlite-parts.ts")).sqliteParts(isGzipped ? await copy() : absolute);
  return magic.startsWith("PK\x03\x04") || /^(?:xls[xm]|ods|zip)$/.test(extension)
    ? archiveParts(source, folder, mayNest)
    : textParts(source, absolute, folder);
};

/** Puts a file's name before a problem with it. */
export const naming = async <A>(path: string | undefined, work: () => Promise<A>) => {
  try {
    return await work();
  } catch (error) {
    const label = path ?? "The text";
    if (error instanceof OfficeProblem) throw new TableError(`${label} ${error.message}`);
    throw error instanceof Error && !error.message.startsWith(label)
      ? Object.assign(error, { message: `${label}: ${error.message}` })
      : error;
  }
};

export const partsOf = (file: TableFile, folder: string, mayNest = true): Promise<ReadonlyArray<Part>> =>
  naming(file.path, async () => {
    const absolute = "absolute" in file ? file.absolute : await saved(file.content, folder);
    const source = await Effect.runPromise(fileSource(absolute, file.path ?? "The text"));
    // A file may grow meanwhile, but it must still be the one that the read policy checked.
    if ("absolute" in file && parseInt(source.version) !== parseInt(file.version))
      throw new OfficeProblem("was replaced while it was being read. Try again.");
    const stem = basename(file.path ?? "t")
      .replace(/\.gz$/i, "")
      .replace(/(?<=.)\.[^.]*$/, "");
    const contents = await contentsOf(source, absolute, folder, mayNest);
    if (contents.length > MAX_PARTS) throw new OfficeProblem(`has more tables than the limit of ${MAX_PARTS}.`);
    // A file in an archive has a stem of its own.
    return contents.map((content) => ({ stem, ...content, path: file.path }));
  });
