import { Argument, Command, Flag } from "effect/cli";
import { config, json, mainOf, optional } from "./support/cli.ts";
import { printCall } from "./support/tool-command.ts";

const options = {
  config,
  json,
  id: Argument.String("id").pipe(Argument.withDescription("A reply's request_id, or the id that `run` printed")),
  query: optional(Flag.String("query"), "Search the same input for this"),
  path: optional(Flag.String("path"), "The file whose lines or page to show"),
  start: optional(Flag.Int("start"), "The first line"),
  end: optional(Flag.Int("end"), "The last line"),
  page: optional(Flag.Int("page"), "A PDF's page"),
};

export const main = mainOf(
  Command.make("expand", options, ({ config, json, id, ...part }) =>
    printCall({ config, json }, "expand", { request_id: id, ...part }),
  ).pipe(Command.withDescription("More of an earlier reply or run: the next evidence, a query, or a range.")),
);
