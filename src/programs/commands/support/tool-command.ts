import { Console, Effect } from "effect";
import { Flag } from "effect/cli";
import { replyText } from "../../../domain/reply/fit.ts";
import { Settings } from "../../../services/settings.ts";
import { replyForPerson } from "../../reports/reply-text.ts";
import { callTool } from "../../tools/bridge.ts";
import { config, failExit, json, toggle, withLayers } from "./cli.ts";
import { toolsLayer } from "./layers.ts";

export const readingFlags = {
  config,
  json,
  evidenceOnly: toggle("no-model", "Return the evidence alone, at once"),
  terms: Flag.String("term").pipe(
    Flag.withDescription("A word or phrase that you expect in the answer; may be repeated"),
    Flag.atLeast(0),
  ),
};

export const readingArguments = ({
  evidenceOnly,
  terms,
}: {
  readonly evidenceOnly: boolean;
  readonly terms: ReadonlyArray<string>;
}) => ({
  terms,
  ...(evidenceOnly && { use_model: false }),
});

/** Calls a tool and prints its reply. A `pending` answer would die with this process, so it waits for the model. */
export const printCall = (
  flags: { readonly config: string | undefined; readonly json: boolean },
  name: string,
  args: object,
) =>
  callTool(name, args).pipe(
    Effect.updateService(Settings, (settings) =>
      name === "expand" ? settings : { ...settings, wait_seconds: Infinity },
    ),
    Effect.tap((reply) => {
      if (flags.json) return Console.log(replyText(reply));
      return reply.status === "error" ? Console.error(reply.reason) : Console.log(replyForPerson(reply));
    }),
    Effect.flatMap((reply) => (reply.status === "error" ? failExit : Effect.void)),
    withLayers(flags, toolsLayer),
  );
