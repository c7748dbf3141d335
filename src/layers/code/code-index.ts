import { Effect, Layer } from "effect";
import { CodeIndex } from "../../services/code-index.ts";
import type { Place } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { CodeWorker, codeWorkerLayer } from "./code-worker.ts";
import { trackedButIgnored } from "./checkouts.ts";

export const codeIndexLayer = Layer.effect(
  CodeIndex,
  Effect.gen(function* () {
    const { cache_dir, search } = yield* Settings;
    const ask = yield* CodeWorker;
    const trackedIn = trackedButIgnored();
    const targetOf = ({ root, absolute }: Place) =>
      Effect.map(trackedIn(absolute), (tracked) => ({ root, scope: absolute, tracked, cache_dir, search }));
    return CodeIndex.of({
      files: (place) =>
        place.kind === "file"
          ? Effect.succeed([place.absolute])
          : Effect.flatMap(targetOf(place), (target) => ask("files", target)),
      search: (place, query) => Effect.flatMap(targetOf(place), (target) => ask("search", { ...target, query })),
    });
  }),
).pipe(Layer.provide(codeWorkerLayer));
