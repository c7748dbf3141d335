// The server loads this file before its first call, so it loads no Effect.
import type { SourceText } from "../../domain/code/document.ts";
import type { Outline } from "../../domain/code/outline.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import type { InstalledPackage, Lookup } from "../../services/code-index.ts";
import type { FileSyntax } from "../../services/outliner.ts";
import { workerPath } from "../node/package-files.ts";
import { connect, type Connection } from "../threads/connect.ts";
import type { Caller } from "../threads/serve.ts";
import type { Target } from "./workspaces.ts";

/** What the code thread can be asked. */
export type CodeJobs = {
  outline(file: SourceText): Promise<Outline>;
  syntax(file: SourceText): Promise<FileSyntax>;
  digest(input: { files: ReadonlyArray<SourceText>; query: Query }): Promise<Selection>;
  files(target: Target, caller: Caller): Promise<ReadonlyArray<string>>;
  search(input: { target: Target; query: Query; lookup: Lookup }, caller: Caller): Promise<Selection>;
  installed(input: { target: Target; name: string }): ReadonlyArray<InstalledPackage>;
};

/**
 * V8 lets a heap grow less between collections when its limit is low. The most files that a search takes by default
 * stay under this one.
 */
const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 768 };

/** After this long unused, the thread gives back its memory. The index stays in the cache. */
const IDLE_MS = 15 * 60_000;

const newCodeThread = () => connect<CodeJobs>({ script: workerPath("code"), resourceLimits, idleMs: IDLE_MS });

let waiting: Connection<CodeJobs> | undefined;

/** Lets the code thread start while this one is still loading what will use it. */
export const startCodeThreadEarly = () => (waiting ??= newCodeThread()).warmUp();

/** A code thread for the caller alone. */
export const takeCodeThread = () => {
  const thread = waiting ?? newCodeThread();
  waiting = undefined;
  return thread;
};
