import { Context, type Effect } from "effect";
import type { Reply } from "../domain/reply/reply.ts";
import type { Launch } from "../domain/setup/registration.ts";
import type { SetupError } from "./setup.ts";

/** Starts a server as an agent would, calls one tool, waits for the model however long it takes, and stops it. */
export class Trial extends Context.Service<
  Trial,
  {
    call(launch: Launch, tool: string, input: object): Effect.Effect<Reply, SetupError>;
    /** Runs one of our commands on this terminal, to its end. */
    runInView(command: string, args: ReadonlyArray<string>): Effect.Effect<void>;
  }
>()("lab/Trial") {}
