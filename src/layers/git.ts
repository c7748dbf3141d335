import { Effect, Layer } from "effect";
import { Fs } from "../services/fs.ts";
import { Git } from "../services/git.ts";

export const gitLayer = Layer.effect(
  Git,
  Fs.useSync((fs) =>
    Git.of({
      diff: (range, within) =>
        Effect.promise(() => import("./git/diff.ts")).pipe(
          Effect.flatMap(({ gitDiff }) => gitDiff(range, within)),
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
