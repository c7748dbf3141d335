import { Effect, type Schema } from "effect";
import { decodeArguments } from "../../domain/input/strict-decoding.ts";
import { InputError } from "../../services/fs.ts";
import type { Breaker } from "../../services/ollama.ts";
import type { Spool } from "../../services/spool.ts";
import type { PipelineServices } from "../pipeline/call.ts";

export type ToolServices = PipelineServices | Spool | Breaker;

export interface Tool<Body> {
  readonly name: string;
  readonly description: string;
  readonly input: Schema.Top;
  /** The only thing that any tool changes. */
  readonly emptiesCache?: boolean;
  /** Takes the arguments as the caller sent them. */
  run(args: unknown): Effect.Effect<Body, InputError, ToolServices>;
}

export const argumentsFor = <Args>(input: Schema.Codec<Args, unknown>, args: unknown) =>
  Effect.suspend(() =>
    Effect.mapError(Effect.fromResult(decodeArguments(input, args)), (message) => new InputError({ message })),
  );

export const defineTool = <Args, Body>(tool: {
  readonly name: string;
  readonly description: string;
  readonly input: Schema.Codec<Args, unknown>;
  run(args: Args): Effect.Effect<Body, InputError, ToolServices>;
}): Tool<Body> => ({
  ...tool,
  run: (args) => Effect.flatMap(argumentsFor(tool.input, args), (decoded) => tool.run(decoded)),
});
