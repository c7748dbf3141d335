import { Context, type Effect } from "effect";
import type { Passage, Range } from "../domain/reply/passage.ts";
import type { Query } from "../domain/reply/selection.ts";
import type { Profile, Sketch } from "../domain/tables/profile.ts";
import type { Result } from "../domain/tables/result.ts";
import type { InputError, Source } from "./fs.ts";

type Sources = ReadonlyArray<Source>;

/** A query that was refused or failed, with what the next try needs to know. */
export interface QueryFailure {
  readonly failure: string;
  readonly tables: ReadonlyArray<Sketch>;
}

/** Reads files as tables, away from the thread that answers the client. Every value that comes back is masked. */
export class Tables extends Context.Service<
  Tables,
  {
    query(sources: Sources, sql: string): Effect.Effect<Result | QueryFailure, InputError>;
    sketches(sources: Sources): Effect.Effect<ReadonlyArray<Sketch>, InputError>;
    /** `question` chooses the values that are listed of a column that has too many to list. */
    profiles(sources: Sources, question: string): Effect.Effect<ReadonlyArray<Profile>, InputError>;
    search(
      sources: Sources,
      query: Query,
    ): Effect.Effect<{ passages: ReadonlyArray<Passage>; total: number; notes: ReadonlyArray<string> }, InputError>;
    /** In a workbook, `page` is a sheet's number. */
    slice(source: Source, range: Range): Effect.Effect<ReadonlyArray<Passage>, InputError>;
  }
>()("lab/Tables") {}
