import { Option } from "effect";
import { Argument, Command } from "effect/cli";
import { mainOf } from "./support/cli.ts";
import { printCall, readingArguments, readingFlags } from "./support/tool-command.ts";

const task = Argument.String("task").pipe(Argument.withDescription("A question, a symbol, an error message or a path"));
const scope = Argument.String("scope").pipe(
  Argument.withDescription("A folder to search in place of the whole root"),
  Argument.optional,
);

export const main = mainOf(
  Command.make("find", { task, scope, ...readingFlags }, (flags) =>
    printCall(flags, "find_relevant_context", {
      task: flags.task,
      scope: Option.getOrUndefined(flags.scope),
      ...readingArguments(flags),
    }),
  ).pipe(Command.withDescription("Rank a repository's files and lines for a task.")),
);
