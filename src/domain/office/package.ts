import { posix } from "node:path";
import { elements } from "./xml.ts";

/** An Office file's XML by its path, in pieces; nothing if it has none. */
export type Files = (path: string) => Iterable<string>;

/** The files that one file of the package refers to. */
export const relationsOf = (files: Files, path: string) => {
  const { dir, base } = posix.parse(path);
  return elements(files(posix.join(dir, "_rels", `${base}.rels`)), "Relationship").map(
    ({ Id: id, Type: type = "", Target: target = "" }) => ({
      id,
      kind: posix.basename(type),
      path: target.startsWith("/") ? target.slice(1) : posix.join(dir, target),
    }),
  );
};

/** The path of the workbook or the document itself, and of the files that it refers to. */
export const mainFileOf = (files: Files, usualPath: string) => {
  const path = relationsOf(files, "").find(({ kind }) => kind === "officeDocument")?.path ?? usualPath;
  const relations = relationsOf(files, path);
  return { path, relations, pathOf: (wanted: string) => relations.find(({ kind }) => kind === wanted)?.path ?? "" };
};
