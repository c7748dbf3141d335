import { Context, type Effect } from "effect";
import type { Config } from "../domain/config/config.ts";
import type { Table } from "../domain/config/environment.ts";
import type { Profile } from "../domain/setup/proposal.ts";
import type { SetupError } from "./host.ts";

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
