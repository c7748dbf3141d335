import { Context, type Effect, type JsonSchema, Schema } from "effect";
import type { RegistryEntry } from "../domain/config/registry.ts";
import { type InstalledModel, pullCommand } from "../domain/model/installed.ts";
import type { Token } from "../domain/model/sureness.ts";
import type { Counters } from "../domain/routing/records.ts";

/** No model could be asked. The message holds the fix. */
export class BackendUnavailable extends Schema.TaggedError<BackendUnavailable>()("BackendUnavailable", {
  code: Schema.Literals(["unreachable", "timeout", "breaker_open", "model_missing", "refused"]),
  message: Schema.String,
}) {}

/** A model was asked and its answer is of no use. A stronger one may do better. */
export class AttemptFailed extends Schema.TaggedError<AttemptFailed>()("AttemptFailed", {
  code: Schema.Literals([
    "backend_error",
    "overflow",
    "truncated",
    "empty",
    "invalid_json",
    "unverified",
    "low_confidence",
    "uncertain",
  ]),
  message: Schema.String,
}) {
  /** The failure as it may be recorded. Some messages repeat the words of the model or the backend. */
  get withoutQuotes() {
    if (this.code === "backend_error") return "The backend failed while it was answering. Its own log says why.";
    if (this.code === "unverified") return "The model's answer did not pass the check against the evidence.";
    return this.code === "low_confidence" ? "The model was not confident enough of its answer." : this.message;
  }
}

export const missingModel = (model: string, provider: string) =>
  new BackendUnavailable({
    code: "model_missing",
    message: `${model} is not installed. ${provider === "ollama" ? `Run: ${pullCommand(model)}` : "Load it in the server, or name a model that it lists."}`,
  });

export type ChatError = BackendUnavailable | AttemptFailed;

export interface ChatRequest {
  readonly model: string;
  readonly thinking: RegistryEntry["thinking"];
  readonly system: string;
  readonly user: string;
  readonly format: JsonSchema.JsonSchema;
  readonly maxTokens: number;
  /** Asks for the probability of each token. */
  readonly wantsTokens?: boolean | undefined;
  /** Called for each piece of the reply, as it streams. */
  readonly onToken?: (() => void) | undefined;
}

export interface ChatReply {
  /** Without the thinking. */
  readonly content: string;
  /** Why the generation ended. Only `stop` gives a usable answer. */
  readonly end: "stop" | "length";
  readonly thought: boolean;
  /** Only if they were asked for and the backend reports them. */
  readonly tokens?: ReadonlyArray<Token>;
  readonly counters: Counters;
}

export interface ModelDetails {
  readonly capabilities: ReadonlyArray<string>;
  readonly contextLength: number | undefined;
}

/** The model backend: Ollama, or anything that a layer makes behave like it. */
export class OllamaService extends Context.Service<
  OllamaService,
  {
    readonly installed: Effect.Effect<ReadonlyArray<InstalledModel>, BackendUnavailable>;
    /** Absent where the backend does not say. */
    readonly version: Effect.Effect<string | undefined>;
    describe(model: string): Effect.Effect<ModelDetails, BackendUnavailable>;
    /** The memory that a loaded model takes, where the backend says. */
    allocation(model: string): Effect.Effect<number | undefined>;
    /** Loads a model ahead of its first prompt, or unloads it. A backend that cannot does nothing. */
    setLoaded(model: string, loaded: boolean): Effect.Effect<void>;
    /** Interrupting it stops the generation. */
    chat(request: ChatRequest): Effect.Effect<ChatReply, ChatError>;
  }
>()("lab/OllamaService") {}

export interface BreakerState {
  readonly state: "closed" | "open" | "half_open";
  readonly failures: number;
  readonly cooldown_remaining_seconds: number;
}

/** The state of the circuit breaker in front of this process's backend. */
export class Breaker extends Context.Service<Breaker, { readonly state: Effect.Effect<BreakerState> }>()(
  "lab/Breaker",
) {}
