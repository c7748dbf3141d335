import { join } from "node:path";
import { copyOfScan, scanText } from "../../domain/code/terms.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { type Target, withWorkspace } from "./workspaces.ts";
import type { Caller } from "./pace.ts";
import { parseOutline } from "./parser.ts";

/** What the code worker can be asked. */
export const requests = {
  outline: ({ path, text }: { path: string | undefined; text: string }) =>
    parseOutline(path, { text, ...copyOfScan(scanText(text)) }),

  files: (target: Target, caller: Caller) =>
    withWorkspace(target, caller, async ({ tree }, pace) => {
      const { files, isCut } = await tree.refresh(pace);
      if (isCut) throw new Error(`${target.scope} has too many files to list. Name a smaller folder.`);
      return files.map(({ path }) => join(target.root, path)).sort();
    }),

  search: async (_: Target & { query: Query }): Promise<Selection> => ({ passages: [], total: 0, inputBytes: 0 }),
};

export type Requests = typeof requests;
export type RequestName = keyof Requests;

/** A message to the worker. One with only an id cancels that request. */
export interface Request {
  readonly id: number;
  readonly name?: RequestName;
  readonly input?: unknown;
}
