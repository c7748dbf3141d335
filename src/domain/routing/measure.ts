// What `benchmark --paired` found of a model, and the bar that it must clear to write prose.
import { Schema } from "effect";
import type { Format } from "../text/formats.ts";

/** The kinds of task on which a model is measured. */
export const Kind = Schema.Literals(["documents", "logs", "code", "diffs", "tables"]);
export type Kind = typeof Kind.Type;

export const KIND_OF_FORMAT: Readonly<Record<Format, Kind>> = {
  text: "documents",
  document: "documents",
  folder: "documents",
  log: "logs",
  code: "code",
  diff: "diffs",
  table: "tables",
};

export const Measure = Schema.Struct({
  digest: Schema.String,
  kind: Kind,
  /** The cases that have an answer. */
  answerable: Schema.Int,
  right: Schema.Int,
  wrong: Schema.Int,
  /** Answers to cases that have none. */
  invented: Schema.Int,
});
export type Measure = typeof Measure.Type;

const LEAST_RIGHT = 0.9;
const LEAST_ANSWERED = 0.4;

/** How a model missed the bar on a kind of task, if it did. */
export const missOf = ({ answerable, right, wrong, invented }: Omit<Measure, "digest" | "kind">) => {
  const shown = right + wrong + invented;
  if (invented > 0) return "answered a question that has no answer";
  if (right < shown * LEAST_RIGHT) return `was right in only ${right} of its ${shown} answers`;
  return shown < answerable * LEAST_ANSWERED ? `answered only ${shown} of ${answerable} questions` : undefined;
};
