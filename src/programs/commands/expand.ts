import { Argument, Command, Flag } from "effect/cli";
import { mainOf, optional } from "./support/cli.ts";
import { printCall, replyFlags } from "./support/tool-command.ts";

const options = {
  ...replyFlags,
  id: Argument.String("id").pipe(Argument.withDescription("A reply's request_id, or the id that `run` printed")),
  ranges: Flag.String("range").pipe(
    Flag.withDescription("A part to show, as src/a.ts:10-30; may be repeated"),
    Flag.atLeast(0),
  ),
  query: optional(Flag.String("query"), "Search the same input for this"),
  path: optional(Flag.String("path"), "The file whose lines or page to show"),
  start: optional(Flag.Int("start"), "The first line"),
  end: optional(Flag.Int("end"), "The last line"),
  page: optional(Flag.Int("page"), "A PDF's page, or a slide"),
  image: optional(Flag.String("image"), "Save the page as a picture, to this new PNG file"),
};

export const main = mainOf(
  Command.make("expand", options, ({ config, json, maxBytes, id, image, ...part }) =>
    printCall({ config, json, maxBytes, image }, "expand", { request_id: id, ...part, image: image !== undefined }),
  ).pipe(Command.withDescription("More of an earlier reply or run: the next evidence, a query, or a range.")),
);
