import { Context, type Effect } from "effect";
import type { SourceText } from "../domain/code/document.ts";
import type { Outline } from "../domain/code/outline.ts";
import type { Span } from "../domain/diffs/languages.ts";
import type { Query, Selection } from "../domain/reply/selection.ts";
import type { InputError } from "./fs.ts";

export interface FileSyntax {
  readonly outline: Outline;
  /** Its comments, literals and erased types, if its grammar reads it without error. */
  readonly spans?: ReadonlyArray<Span> | undefined;
}

export class Outliner extends Context.Service<
  Outliner,
  {
    /** The definitions in a file's text, whose language `path` tells. Empty when there are none to be had. */
    outline(path: string | undefined, text: string): Effect.Effect<Outline>;
    /** The outline, with what else a review needs to know of a file. */
    syntax(path: string, text: string): Effect.Effect<FileSyntax>;
    /** An outline of some files, the bodies that matter for the query, and the definitions that those use. */
    digest(files: ReadonlyArray<SourceText>, query: Query): Effect.Effect<Selection, InputError>;
  }
>()("lab/Outliner") {}
