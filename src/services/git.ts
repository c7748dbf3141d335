import { Context, type Effect } from "effect";
import type { GitRange } from "../domain/diffs/git-range.ts";
import type { InputError, Source } from "./fs.ts";

export interface GitDiff {
  /** A unified diff with paths from the root. Its version is a hash of its content. */
  readonly source: Source;
  /** The two sides in words, such as "3f2a91c to the working tree". */
  readonly compared: string;
  /** The subjects of the commits in the range, oldest first. */
  readonly commits: ReadonlyArray<string>;
  /** The folder that the diff's paths start from. */
  readonly root: string;
  /** The tracked files of the new side that have one of these names as a whole word. None if git fails. */
  filesNaming(names: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<string>>;
  /** Files as the new side has them, for a side that is not the working tree. A larger or missing one has no text. */
  readonly stored:
    | ((paths: ReadonlyArray<string>, maxBytes: number) => Effect.Effect<ReadonlyArray<string | undefined>>)
    | undefined;
}

/** Reads a repository without writing to it and without running anything that it configures. */
export class Git extends Context.Service<
  Git,
  {
    /** The changes under the roots, or under some absolute paths. Fails if there are none. */
    diff(range: GitRange, within: ReadonlyArray<string>): Effect.Effect<GitDiff, InputError>;
    /** The id of the commit that is checked out in a folder. */
    head(root: string): Effect.Effect<string, InputError>;
  }
>()("lab/Git") {}
