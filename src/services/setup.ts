// What `setup` and `doctor` need of the machine, the package, the backends and the person.
import { Context, type Effect, Schema, type Stream } from "effect";
import type { Config } from "../domain/config/config.ts";
import type { Table } from "../domain/config/environment.ts";
import type { ConfigSources } from "../domain/config/resolve.ts";
import type { InstalledModel } from "../domain/model/installed.ts";
import type { Machine } from "../domain/setup/agents.ts";
import type { Hardware, Profile } from "../domain/setup/proposal.ts";
import type { Progress } from "../domain/setup/pull-progress.ts";

/** A step of `setup` or `doctor` could not be done. The message names the cause and, where there is one, the fix. */
export class SetupError extends Schema.TaggedError<SetupError>()("SetupError", {
  message: Schema.String,
  cause: Schema.optionalKey(Schema.Defect()),
}) {}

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

/** Node and a command's script. */
export type Invocation = readonly [node: string, script: string];

/** This package, and the launcher through which agents start it after caches are cleaned and Node is changed. */
export class Installation extends Context.Service<
  Installation,
  {
    /** Holds the launcher, the journal of changes and, if `transient`, a copy of the package. */
    readonly folder: string;
    readonly transient: boolean;
    /** Where `install` will put the `localagentbridge` command, if no package manager has. */
    readonly commandFile: string | undefined;
    /** A command as it runs now. */
    direct(command: string): Invocation;
    /** The same after `install`. */
    lasting(command: string): Invocation;
    readonly install: Effect.Effect<void, SetupError>;
    readonly uninstall: Effect.Effect<void, SetupError>;
    /** The configuration, records, cache and desktop entries that exist, and nothing else that shares their folders. */
    ownFiles(config: Config): ReadonlyArray<string>;
    profile(name: Profile): Table;
  }
>()("lab/Installation") {}

export interface Backend extends Pick<Config, "endpoint" | "provider"> {
  readonly title: string;
  readonly installed: ReadonlyArray<InstalledModel>;
}

/** Backends that are not the configured one yet. */
export class Backends extends Context.Service<
  Backends,
  {
    /** Where backends listen unless told otherwise, the preferred first. */
    readonly usual: ReadonlyArray<string>;
    /** What answers at the configuration's endpoint, in either protocol. */
    probe(config: Config): Effect.Effect<Backend | undefined>;
    /** Has Ollama download a model. The stream ends only once the model is whole. */
    pull(config: Config, model: string): Stream.Stream<Progress, SetupError>;
  }
>()("lab/Backends") {}

/** The person at the terminal. */
export class Dialog extends Context.Service<
  Dialog,
  {
    /** With nobody there to answer, the answer is no. */
    confirm(question: string, suggested: boolean): Effect.Effect<boolean>;
    /** Whether the input is a terminal, and not a script's answers. */
    readonly isPerson: boolean;
    /** Whether a question found the input closed. */
    readonly unanswered: Effect.Effect<boolean>;
    /** A line that the next one replaces. Where that cannot be done, one is printed for each new `stage`. */
    progress(line: string, stage: number): Effect.Effect<void>;
    readonly endProgress: Effect.Effect<void>;
  }
>()("lab/Dialog") {}
