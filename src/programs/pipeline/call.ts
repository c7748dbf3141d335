import type { Answer } from "../../domain/reply/answer.ts";
import type { Routing } from "../../domain/reply/reply.ts";
import type { Facts } from "../../domain/reply/selection.ts";
import { KIND_OF_FORMAT } from "../../domain/routing/measure.ts";
import type { Counters } from "../../domain/routing/records.ts";
import type { RoutedTool, RoutingHints } from "../../domain/routing/vocabulary.ts";
import type { Background } from "../../services/background.ts";
import type { CacheFolder } from "../../services/cache-folder.ts";
import type { OllamaService } from "../../services/ollama.ts";
import type { Store } from "../../services/store.ts";
import type { Effect } from "effect";
import type { InputError } from "../../services/fs.ts";
import type { Job, ReadServices, Reading } from "./job.ts";

export type PipelineServices = ReadServices | OllamaService | Store | CacheFolder | Background;

/** The arguments that the pipeline itself reads. */
export interface CallOptions {
  readonly terms?: ReadonlyArray<string>;
  readonly pages?: string;
  readonly max_bytes?: number;
  readonly use_model?: boolean;
  readonly thorough?: boolean;
  readonly routing?: RoutingHints;
  readonly persistent?: boolean;
  readonly force_refresh?: boolean;
}

export interface Call {
  readonly id: string;
  /** As the caller named it. */
  readonly name: string;
  /** The tool whose route and reviews it shares. */
  readonly tool: RoutedTool;
  /** All of them, decoded: they shape the cache's key, and let `expand` read the inputs again. */
  readonly args: CallOptions;
  readonly job: Job;
  /** Replaces routing, for a call that asks several models. */
  readonly consult?: Consult | undefined;
}

/** An opinion and Local Worker's work are what the caller came for, and no claim about a source. */
export const wantsOnlyTheModel = ({ name, tool }: Call) => tool === "second_opinion" || name !== tool;

/** Whether the caller asked for the model, and so would rather wait than go without it. */
export const asksForModel = (call: Call) =>
  wantsOnlyTheModel(call) ||
  call.args.use_model === true ||
  call.args.thorough === true ||
  Object.keys(call.args.routing ?? {}).length > 0;

/** The kind of task on which a model must have done well, if it was measured, to answer this call in prose. */
export const kindOf = (call: Call) => {
  // A search of folders has no inputs. There the model only picks passages.
  const [input] = call.job.inputs;
  const makesNoClaim = wantsOnlyTheModel(call) || call.args.thorough || call.tool === "triage_task";
  return input && !makesNoClaim ? KIND_OF_FORMAT[input.format] : undefined;
};

/** The logical task that a call belongs to. */
export interface Task {
  readonly id: string;
  readonly attemptsSpent: number;
  readonly strengthTried: number;
}

export interface Consultation {
  readonly call: Call;
  readonly task: Task;
  /** With its secrets masked. */
  readonly reading: Reading;
  /** Takes what a caller who cannot wait should be told. */
  readonly publish: (outcome: Outcome) => Effect.Effect<void>;
  /** Lets the caller go now, while the work goes on. */
  readonly release: Effect.Effect<void>;
}

export type Consult = (consultation: Consultation) => Effect.Effect<Outcome, InputError, PipelineServices>;

/** What came of the model's part of a call. Plain data. */
export interface Outcome {
  readonly status: "ok" | "handoff" | "pending" | "unavailable";
  /** For counting. */
  readonly code?: string | undefined;
  readonly reason?: string | undefined;
  /** What is recorded in place of a `reason` that may quote a model or the input. */
  readonly explanation?: string | undefined;
  readonly answer?: Answer | undefined;
  readonly facts?: Facts | undefined;
  readonly attempts?: Routing["attempts"];
  readonly counters?: Counters | undefined;
  readonly cache?: "hit" | "miss" | undefined;
  /** The last model asked, and the call that it was asked for. */
  readonly by?: { readonly model: string; readonly digest: string; readonly callId: string } | undefined;
}
