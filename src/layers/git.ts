import { Effect, Layer } from "effect";
import { Fs } from "../services/fs.ts";
import { Git } from "../services/git.ts";
import { Settings } from "../services/settings.ts";

export const gitLayer = Layer.effect(
  Git,
  Effect.map(Effect.all([Fs, Settings]), ([fs, { search }]) =>
    Git.of({
      diff: (range, within) =>
        Effect.promise(() => import("./git/diff.ts")).pipe(
          Effect.flatMap(({ gitDiff }) => gitDiff(range, within, search.exclude)),
          Effect.provideService(Fs, fs),
        ),
      head: (root) =>
        Effect.flatMap(
          Effect.promise(() => import("./git/sides.ts")),
          ({ headOf }) => headOf(root),
        ),
    }),
  ),
);
