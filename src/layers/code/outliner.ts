import { Effect, Layer } from "effect";
import { Outliner } from "../../services/outliner.ts";
import { CodeWorker, codeWorkerLayer } from "./code-worker.ts";

export const outlinerLayer = Layer.effect(
  Outliner,
  Effect.map(CodeWorker, (ask) =>
    Outliner.of({
      outline: (path, text) => Effect.catchCause(ask("outline", { path, text }), () => Effect.succeed([])),
      digest: (files, query) => ask("digest", { files, query }),
    }),
  ),
).pipe(Layer.provide(codeWorkerLayer));
