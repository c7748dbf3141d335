import { Context, type Effect, Schema } from "effect";
import type { ConfigSources } from "../domain/config/resolve.ts";
import type { Machine } from "../domain/setup/agents.ts";
import type { Hardware } from "../domain/setup/proposal.ts";

/** A step of `setup` or `doctor` could not be done. The message names the cause and, where there is one, the fix. */
export class SetupError extends Schema.TaggedError<SetupError>()("SetupError", { message: Schema.String }) {}

/** This machine as `setup` and `doctor` see it: the user's settings and programs, outside any project. */
export class Host extends Context.Service<
  Host,
  Machine & {
    readonly cwd: string;
    readonly folders: ConfigSources["folders"];
    readonly userConfigFile: string;
    readonly nodeVersion: string;
    readonly hardware: Effect.Effect<Hardware>;
    /** A program's path, if it is on PATH. */
    which(name: string): string | undefined;
    isFolder(path: string): boolean;
    /** Whether this user may write there, or make it. */
    isWritable(folder: string): boolean;
    /** Whether the disk that holds a folder has no room left. */
    isFull(folder: string): boolean;
    /** Gives what it printed. */
    run(program: string, args: ReadonlyArray<string>): Effect.Effect<string, SetupError>;
    /** Nothing for a file that does not exist. */
    read(file: string): Effect.Effect<string | undefined, SetupError>;
    /** Whether a readable file holds the text, even if it is otherwise broken. */
    mentions(file: string, text: string): boolean;
    /** Whole or not at all. A link stays a link, and the file keeps its mode. */
    write(file: string, text: string): Effect.Effect<void, SetupError>;
    remove(path: string): Effect.Effect<void, SetupError>;
  }
>()("lab/Host") {}
