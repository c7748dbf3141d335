import type { Tier } from "../routing/vocabulary.ts";
import type { Answer, Confidence, Finding, Verdict } from "./answer.ts";
import type { Evidence, Passage } from "./passage.ts";
import type { Counts, Facts, Selection } from "./selection.ts";

export type Status = "ok" | "handoff" | "pending" | "unavailable" | "error";

export interface Routing {
  readonly cap: Tier;
  readonly handoff_to_codex: boolean;
  readonly reason?: string | undefined;
  readonly attempts?: ReadonlyArray<{ readonly model: string; readonly status: string }> | undefined;
}

export interface Meta {
  readonly request_id: string;
  readonly input_bytes?: number | undefined;
  readonly cache?: "hit" | "miss" | undefined;
  /** Such as "12 of 224 passages", so that "no bugs" is never read as a full review. */
  readonly model_saw?: string | undefined;
}

/** What an agent receives. A format's facts, such as `outcome` and `table`, are further fields. */
export interface Reply {
  readonly [fact: string]: unknown;
  readonly status: Status;
  /** The first line of the text reply. The JSON reply leaves it out. */
  readonly headline?: string | undefined;
  readonly reason?: string | undefined;
  readonly fallback_recommended?: boolean | undefined;
  /** What the agent should do, when the status is not `ok` or something needed did not fit. */
  readonly next?: string | undefined;
  readonly verdict?: Verdict | undefined;
  readonly answer?: string | undefined;
  readonly findings?: ReadonlyArray<{ readonly claim: string; readonly evidence: ReadonlyArray<number> }> | undefined;
  readonly suggestions?: ReadonlyArray<string> | undefined;
  readonly evidence?: ReadonlyArray<Evidence> | undefined;
  readonly confidence?: Confidence | undefined;
  readonly uncertainties?: ReadonlyArray<string> | undefined;
  readonly omitted?: Counts | undefined;
  /** A page as a picture, in base64. It travels beside the written reply, outside its cap. */
  readonly image?: { readonly mime_type: string; readonly data: string } | undefined;
  readonly _meta?: Meta | undefined;
  readonly _routing?: Routing | undefined;
}

/** How a reply is written. `terminal` is the text form, with a command in place of the name of a tool. */
export type ReplyFormat = "json" | "text" | "terminal";

/** The size and form that a reply must have. */
export interface Shape {
  readonly format: ReplyFormat;
  readonly maxBytes: number;
  /** The largest `max_bytes` that the caller could ask for. Without it there is no `expand` to name. */
  readonly mostBytes?: number | undefined;
}

/** A reply before it is fitted to its size. */
export interface Draft extends Omit<Selection, "total" | "inputBytes"> {
  readonly status: Exclude<Status, "error">;
  readonly reason?: string | undefined;
  readonly answer?: Answer | undefined;
  /** Passages of the input that are neither among `passages` nor already shown. */
  readonly beyond: number;
  /** The part of the reply that the model's prose may take, where that is itself the work asked for. */
  readonly proseShare?: number | undefined;
  readonly meta: Meta;
  readonly routing?: Routing | undefined;
}

/** What did not fit, for `expand`. */
export interface Rest {
  readonly passages: ReadonlyArray<Passage>;
  readonly findings: ReadonlyArray<Finding>;
  readonly facts: Facts;
}

export interface Page<Body = Reply> {
  readonly body: Body;
  /** Its size as written. */
  readonly bytes: number;
  readonly rest: Rest;
}

export const errorReply = (reason: string): Reply => ({ status: "error", reason });
