import { Context, type Effect } from "effect";
import type { Span } from "../domain/code/document.ts";
import type { InputError } from "./fs.ts";

/** The past of one repository. Paths are from its top, with forward slashes. */
export interface Past {
  /** Absolute. */
  readonly top: string;
  readonly isShallow: boolean;
  /** Nothing if the commit has no such file. */
  textAt(commit: string, path: string): Effect.Effect<string | undefined>;
  /** What `git log -L` says of some lines, in `LOG_FORMAT`, back from a commit or within a range. When the seconds run out, it is what git has found by then. */
  lineLog(from: string, path: string, span: Span, most: number, seconds: number): Effect.Effect<string, InputError>;
  /** The commits that changed how often a name occurs under a path, in `LOG_FORMAT` and with their patches. */
  nameLog(name: string, within: string, most: number, seconds: number): Effect.Effect<string, InputError>;
  /** One commit in `LOG_FORMAT`, with its patch to the files under a path in which it changed a line that has a name. */
  namePatch(commit: string, name: string, within: string, seconds: number): Effect.Effect<string, InputError>;
  /** The files under a path in which a commit has the name as a whole word. */
  filesWith(commit: string, name: string, within: string): Effect.Effect<ReadonlyArray<string>, InputError>;
  /** The tags that have a commit, oldest first. */
  tagsWith(commit: string): Effect.Effect<ReadonlyArray<string>, InputError>;
  /** The newest commit up to `from` that changed how often a name occurs, with those files. `onlyIn` looks at `from` alone. */
  lastChange(
    from: string,
    name: string,
    reach: { readonly seconds: number; readonly onlyIn: boolean },
  ): Effect.Effect<{ readonly header: string; readonly paths: ReadonlyArray<string> }, InputError>;
}

/** Reads a repository's history without writing to it and without running anything that it configures. */
export class CodeHistory extends Context.Service<
  CodeHistory,
  { of(folder: string): Effect.Effect<Past, InputError> }
>()("lab/CodeHistory") {}
