import { Schema } from "effect";

/** One line of Ollama's `/api/pull`. A model comes in layers, each with its own counts. */
export const PullEvent = Schema.Struct({
  status: Schema.optionalKey(Schema.String),
  error: Schema.optionalKey(Schema.String),
  digest: Schema.optionalKey(Schema.String),
  total: Schema.optionalKey(Schema.Finite),
  completed: Schema.optionalKey(Schema.Finite),
});
export type PullEvent = typeof PullEvent.Type;

export interface Progress {
  readonly completed: number;
  readonly total: number;
}

export type Layers = Readonly<Record<string, Progress>>;

export const withEvent = (layers: Layers, { digest, total, completed }: PullEvent): Layers =>
  digest && total ? { ...layers, [digest]: { total, completed: completed ?? layers[digest]?.completed ?? 0 } } : layers;

export const overall = (layers: Layers) =>
  Object.values(layers).reduce(
    (sum, layer) => ({ completed: sum.completed + layer.completed, total: sum.total + layer.total }),
    { completed: 0, total: 0 },
  );
