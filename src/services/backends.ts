import { Context, type Effect, type Stream } from "effect";
import type { Config } from "../domain/config/config.ts";
import type { InstalledModel } from "../domain/model/installed.ts";
import type { Progress } from "../domain/setup/pull.ts";
import type { SetupError } from "./host.ts";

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
