import { Effect, Layer } from "effect";
import { CodeIndex } from "../../services/code-index.ts";
import type { Place } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { CodeWorker, codeWorkerLayer } from "./code-worker.ts";

export const codeIndexLayer = Layer.effect(
  CodeIndex,
  Effect.gen(function* () {
    const { cache_dir, search } = yield* Settings;
    const ask = yield* CodeWorker;
    const targetOf = ({ root, absolute }: Place) => ({ root, scope: absolute, cache_dir, search });
    return CodeIndex.of({
      files: (place) => (place.kind === "file" ? Effect.succeed([place.absolute]) : ask("files", targetOf(place))),
      search: (place, query) => ask("search", { ...targetOf(place), query }),
    });
  }),
).pipe(Layer.provide(codeWorkerLayer));
