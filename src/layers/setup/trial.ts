import { tmpdir } from "node:os";
import { Effect, Layer } from "effect";
import { SetupError } from "../../services/host.ts";
import { Trial } from "../../services/trial.ts";

export const trialLayer = Layer.succeed(Trial, {
  call: ({ command, args }, tool, input) =>
    Effect.promise(() => import("../mcp/client.ts")).pipe(
      // Away from any project, whose own config.toml is not what was just set up.
      Effect.flatMap(({ connectTo }) => connectTo({ command, args, cwd: tmpdir() })),
      Effect.flatMap((server) => server.call(tool, input)),
      Effect.scoped,
      Effect.mapError(({ message }) => new SetupError({ message })),
    ),
});
