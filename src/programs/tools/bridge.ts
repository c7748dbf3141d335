import { Effect } from "effect";
import { safeReason } from "../../domain/reply/reason.ts";
import { errorReply, type Reply } from "../../domain/reply/reply.ts";
import { expand } from "./expand.ts";
import { readingTools } from "./reading-tools.ts";
import type { Tool } from "./tool.ts";
import { triageTask } from "./triage-task.ts";

export const bridgeTools: ReadonlyArray<Tool<Reply>> = [...readingTools, triageTask, expand];

export const refuse = (reason: string, detail?: string) => errorReply(safeReason(reason, detail));

/** Runs one of the bridge's tools. Bad input is a reply too. */
export const callTool = (name: string, args: unknown) =>
  bridgeTools
    .find((tool) => tool.name === name)
    ?.run(args)
    .pipe(Effect.catch(({ message, detail }) => Effect.succeed(refuse(message, detail)))) ??
  Effect.succeed(refuse(`There is no tool named ${name}.`));
