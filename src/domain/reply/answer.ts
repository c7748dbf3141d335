import { Schema } from "effect";
import type { Passage } from "./passage.ts";
import type { Facts } from "./selection.ts";

export const Confidence = Schema.Literals(["low", "medium", "high"]);
export type Confidence = typeof Confidence.Type;

export const confidenceRank = (confidence: Confidence) => Confidence.literals.indexOf(confidence);

export const lowerConfidence = (a: Confidence, b: Confidence) => (confidenceRank(a) <= confidenceRank(b) ? a : b);

export const Verdict = Schema.Literals(["support", "concern", "uncertain"]);
export type Verdict = typeof Verdict.Type;

export interface Finding {
  readonly claim: string;
  readonly cites: ReadonlyArray<Passage>;
  /** The class that the model gave an item, by which code counts. */
  readonly label?: string | undefined;
}

/** What a model said, after code has checked it. Plain data: the cache stores it as JSON. */
export interface Answer {
  readonly text?: string | undefined;
  /** The passages that `text` rests on. */
  readonly cites?: ReadonlyArray<Passage> | undefined;
  readonly findings?: ReadonlyArray<Finding> | undefined;
  readonly suggestions?: ReadonlyArray<string> | undefined;
  readonly uncertainties?: ReadonlyArray<string> | undefined;
  readonly confidence: Confidence;
  readonly verdict?: Verdict | undefined;
  /** Replaces the selection's passages, for a strategy that finds more evidence. */
  readonly passages?: ReadonlyArray<Passage> | undefined;
  /** Laid over the selection's. */
  readonly facts?: Facts | undefined;
  /** The model made as many findings as one answer holds, so there may be more. */
  readonly isFull?: boolean | undefined;
  /** How many of the input's passages the model was shown. */
  readonly seen: number;
}
