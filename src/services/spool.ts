import { Context, type Effect } from "effect";
import type { Source } from "./fs.ts";

export interface SpooledRun {
  readonly output: Source;
  /** Absent while the command runs, and if it was killed with its wrapper. */
  readonly exitCode: number | undefined;
  /** What its digest was asked, and the identities of the passages that it had. */
  readonly digest:
    | { readonly question: string; readonly shown: ReadonlyArray<string>; readonly extra: number }
    | undefined;
}

/** The saved output of `run`. */
export class Spool extends Context.Service<Spool, { find(id: string): Effect.Effect<SpooledRun | undefined> }>()(
  "lab/Spool",
) {}
