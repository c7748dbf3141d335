import { Context, type Effect } from "effect";
import type { Outline } from "../domain/code/outline.ts";

export class Outliner extends Context.Service<
  Outliner,
  {
    /** The definitions in a file's text, whose language `path` tells. Empty when there are none to be had. */
    outline(path: string | undefined, text: string): Effect.Effect<Outline>;
  }
>()("lab/Outliner") {}
