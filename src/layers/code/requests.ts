import { join } from "node:path";
import { digest } from "../../domain/code/digest.ts";
import type { SourceText } from "../../domain/code/document.ts";
import { isMediaPath } from "../../domain/code/file-roles.ts";
import type { Query } from "../../domain/reply/selection.ts";
import type { Caller } from "../threads/serve.ts";
import { givenDocument, parsedDocument } from "./documents.ts";
import { search } from "./search.ts";
import { type Target, withWorkspace } from "./workspaces.ts";

/** Of many files, only this many that have the best passages are parsed. */
const MAX_PARSED_FILES = 10;

/** What the code worker can be asked. */
export const requests = {
  outline: async (file: SourceText) => (await parsedDocument(givenDocument(file))).outline,

  digest: async ({ files, query }: { files: ReadonlyArray<SourceText>; query: Query }) => {
    const documents = files.map(givenDocument);
    const leading = documents.length > MAX_PARSED_FILES ? digest(documents, query).passages : documents;
    const paths = [...new Set(leading.map(({ path }) => path))].slice(0, MAX_PARSED_FILES);
    return digest(
      await Promise.all(documents.map(async (each) => (paths.includes(each.path) ? parsedDocument(each) : each))),
      query,
    );
  },

  files: (target: Target, caller: Caller) =>
    withWorkspace(target, caller, async ({ tree }, pace) => {
      const { files, isCut } = await tree.refresh(pace);
      if (isCut) throw new Error(`${target.scope} has too many files to list. Name a smaller folder.`);
      return files.flatMap(({ path }) => (isMediaPath(path) ? [] : join(target.root, path))).sort();
    }),

  search: ({ query, ...target }: Target & { query: Query }, caller: Caller) =>
    withWorkspace(target, caller, (workspace, pace) => search(target, query, workspace, pace)),
};

export type Requests = typeof requests;
