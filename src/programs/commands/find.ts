import { Option } from "effect";
import { Argument, Command, Flag } from "effect/cli";
import { mainOf, optional, toggle } from "./support/cli.ts";
import { printCall, readingArguments, readingFlags } from "./support/tool-command.ts";

const task = Argument.String("task").pipe(
  Argument.withDescription("A question, a symbol, an error message or a path"),
  Argument.optional,
);
const scope = Argument.String("scope").pipe(
  Argument.withDescription("A folder to search in place of the whole root"),
  Argument.optional,
);
const lookupFlags = {
  symbols: Flag.String("symbol").pipe(
    Flag.withAlias("symbols"),
    Flag.withDescription("Show this name's definition and every use; may be repeated"),
    Flag.atLeast(0),
  ),
  trace: toggle("trace", "Follow the calls that connect the symbols or the best matches"),
  history: toggle("history", "Show the commits that changed the symbols"),
  dependency: optional(Flag.String("package"), "Search this installed dependency"),
  within: optional(Flag.String("scope"), "The scope, for a call that has no task"),
};

export const main = mainOf(
  Command.make("find", { task, scope, ...lookupFlags, ...readingFlags }, (flags) =>
    printCall(flags, "find_relevant_context", {
      task: Option.getOrUndefined(flags.task),
      scope: flags.within ?? Option.getOrUndefined(flags.scope),
      symbols: flags.symbols,
      trace: flags.trace,
      history: flags.history,
      package: flags.dependency,
      ...readingArguments(flags),
    }),
  ).pipe(Command.withDescription("Find the code for a task, or a symbol's definition, uses, calls or history.")),
);
