import { Context, type Effect } from "effect";
import type { Failures } from "../domain/logs/source-tests.ts";
import type { Query, Selection } from "../domain/reply/selection.ts";
import type { InputError, Place } from "./fs.ts";

/** What a search is asked for beside its query. */
export interface Lookup {
  readonly symbols?: ReadonlyArray<string> | undefined;
  /** `definitions` leaves out the uses of the symbols, `constants` gives those that they read, and `trace` follows their calls. */
  readonly mode?: "definitions" | "constants" | "trace" | undefined;
  /** For `constants`: the file that has the definitions which are meant. */
  readonly path?: string | undefined;
  /** Asks for the functions that may be at fault. The score of each is the chance that it is. */
  readonly failures?: Failures | undefined;
  /** The place is an installed dependency, whose files count as source. */
  readonly isPackage?: boolean | undefined;
}

export interface InstalledPackage {
  /** Its folders, or the one file of a Python module, as absolute paths that have not been checked. */
  readonly paths: ReadonlyArray<string>;
  readonly version: string | undefined;
}

/** Searches folders as they are at the moment of the call. Ignored, secret and linked files are left out. */
export class CodeIndex extends Context.Service<
  CodeIndex,
  {
    /** The files under a folder that a search would look at, as absolute paths, sorted. It reads none of them. */
    files(place: Place): Effect.Effect<ReadonlyArray<string>, InputError>;
    /** The passages of a folder or a file that best answer the query. */
    search(place: Place, query: Query, lookup?: Lookup): Effect.Effect<Selection, InputError>;
    /** The copies of a dependency that are installed for a folder, the nearest first. */
    installed(place: Place, name: string): Effect.Effect<ReadonlyArray<InstalledPackage>, InputError>;
  }
>()("lab/CodeIndex") {}
