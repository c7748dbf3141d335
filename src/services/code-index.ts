import { Context, type Effect } from "effect";
import type { Query, Selection } from "../domain/reply/selection.ts";
import type { InputError, Place } from "./fs.ts";

/** Searches folders as they are at the moment of the call. Ignored, secret and linked files are left out. */
export class CodeIndex extends Context.Service<
  CodeIndex,
  {
    /** The files under a folder that a search would look at, as absolute paths, sorted. It reads none of them. */
    files(place: Place): Effect.Effect<ReadonlyArray<string>, InputError>;
    /** The passages of a folder that best answer the query. */
    search(place: Place, query: Query): Effect.Effect<Selection, InputError>;
  }
>()("lab/CodeIndex") {}
