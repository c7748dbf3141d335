import { Effect, Schema } from "effect";
import { MAX_FILES, pastLimit } from "../../domain/input/limits.ts";
import { RoutingHints, type RoutedTool } from "../../domain/routing/vocabulary.ts";
import { type Format, formatOf } from "../../domain/text/formats.ts";
import { Fs, InputError } from "../../services/fs.ts";
import type { Consult } from "../pipeline/call.ts";
import type { Input, Job, Read, Strategy } from "../pipeline/job.ts";
import { folderSource } from "../documents/folder-reader.ts";
import { readInputs } from "../readers/readers.ts";
import { inlineSource } from "../readers/sources.ts";

export const Text = Schema.optionalKey(Schema.String);
export const Texts = Schema.optionalKey(Schema.Array(Schema.String));
export const Toggle = Schema.optionalKey(Schema.Boolean);
export const MaxBytes = Schema.optionalKey(Schema.Int);

/** The arguments that the pipeline itself reads. The server's instructions explain them once. */
export const common = {
  max_bytes: MaxBytes,
  terms: Texts,
  use_model: Toggle,
  routing: Schema.optionalKey(RoutingHints),
};

export interface ReadingTool<Args> {
  readonly name: RoutedTool;
  /** For the manual. What agents are told is in catalog.ts. */
  readonly description: string;
  readonly input: Schema.Codec<Args, unknown>;
  job(args: Args): Read<Job>;
  /** Replaces routing, for a call that asks several models. */
  consult?(args: Args): Consult | undefined;
}

export const readingTool = <Args>(tool: ReadingTool<Args>) => tool;

export const checkFileCount = (argument: string, { length }: ReadonlyArray<unknown>) => {
  const message = pastLimit(argument, length, "files", MAX_FILES);
  return message ? Effect.fail(new InputError({ message })) : Effect.void;
};

/** A call's inline text and files. `asFormat` lets a tool read what has no known format as its own. */
export const inputsOf = Effect.fnUntraced(function* (
  text: string | undefined,
  paths: ReadonlyArray<string> | undefined,
  asFormat: (format: Format) => Format = (format) => format,
) {
  const distinct = [...new Set(paths)];
  yield* checkFileCount("file_paths", distinct);
  const fs = yield* Fs;
  const named = yield* Effect.forEach(
    distinct,
    Effect.fnUntraced(function* (path): Effect.fn.Return<Input, InputError> {
      const place = yield* fs.locate(path);
      if (place.kind === "folder") return { source: folderSource(place), format: "folder" };
      return { source: yield* fs.open(path), format: asFormat(formatOf(place.absolute)) };
    }),
  );
  return text === undefined ? named : [{ source: inlineSource(text), format: asFormat("text") }, ...named];
});

/** The job of reading some inputs. `missing` names the arguments of which one must be given. */
export const jobOver = (task: string, inputs: ReadonlyArray<Input>, ask: Strategy, missing: string): Read<Job> =>
  inputs.length === 0
    ? Effect.fail(new InputError({ message: `There is nothing to read. Pass ${missing}.` }))
    : Effect.succeed({ task, inputs, ask, read: (query) => readInputs(inputs, query) });
