import { Context, type Effect } from "effect";
import type { GitRange } from "../domain/diffs/range.ts";
import type { InputError, Source } from "./fs.ts";

export interface GitDiff {
  /** A unified diff with paths from the root. Its version is a hash of its content. */
  readonly source: Source;
  /** The two sides in words, such as "3f2a91c to the working tree". */
  readonly compared: string;
  /** A file as it is on the diff's new side. */
  open(path: string): Effect.Effect<Source, InputError>;
}

/** Reads a repository without writing to it and without running anything that it configures. */
export class Git extends Context.Service<
  Git,
  {
    /** The changes under the first root that is in a repository, or under some absolute paths in it. Fails if there are none. */
    diff(range: GitRange, within: ReadonlyArray<string>): Effect.Effect<GitDiff, InputError>;
    /** The id of the commit that is checked out in a folder. */
    head(root: string): Effect.Effect<string, InputError>;
  }
>()("lab/Git") {}
