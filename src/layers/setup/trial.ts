import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { Effect, Layer } from "effect";
import type { Launch } from "../../domain/setup/registration.ts";
import { SetupError } from "../../services/setup.ts";
import { Trial } from "../../services/trial.ts";
import { programPath } from "../node/package-files.ts";

const call = Effect.fnUntraced(
  function* ({ command, args }: Launch, tool: string, input: object) {
    const { connectTo } = yield* Effect.promise(() => import("../mcp/client.ts"));
    // Away from any project, whose own config.toml is not what was just set up.
    const server = yield* connectTo({ command, args, cwd: tmpdir() });
    let reply = yield* server.call(tool, input);
    // A first call often has to load the model. The server's own deadline ends the wait.
    while (reply.status === "pending") reply = yield* server.call("expand", { request_id: reply._meta?.request_id });
    return reply;
  },
  Effect.scoped,
  Effect.mapError(({ message }) => new SetupError({ message })),
);

const runInView = (command: string, args: ReadonlyArray<string>) =>
  Effect.sync(
    () => void spawnSync(process.execPath, [programPath(command), ...args], { cwd: tmpdir(), stdio: "inherit" }),
  );

export const trialLayer = Layer.succeed(Trial, { call, runInView });
