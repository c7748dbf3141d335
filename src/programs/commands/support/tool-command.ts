import { writeFile } from "node:fs/promises";
import { Console, Effect } from "effect";
import { Flag } from "effect/cli";
import { errorReply, type Reply } from "../../../domain/reply/reply.ts";
import { writeReply } from "../../../domain/reply/writing.ts";
import { Audience } from "../../../services/caller.ts";
import { Settings } from "../../../services/settings.ts";
import { callTool } from "../../tools/bridge.ts";
import { config, failExit, json, optional, toggle, withLayers } from "./cli.ts";
import { toolsLayer } from "./layers.ts";

/** The flags of every command that prints a reply. */
export const replyFlags = {
  config,
  json,
  maxBytes: optional(Flag.Int("max-bytes"), "The most that the reply may take"),
};

export const readingFlags = {
  ...replyFlags,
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

/** An existing file is never overwritten. */
const withImageSaved = (reply: Reply, file: string | undefined) => {
  const { image } = reply;
  if (!image || file === undefined) return Effect.succeed(reply);
  return Effect.tryPromise(() => writeFile(file, image.data, { encoding: "base64", flag: "wx" })).pipe(
    Effect.match({
      onSuccess: () => reply,
      onFailure: ({ cause }) => errorReply(`The image was not saved. ${String(cause)}`),
    }),
  );
};

/** Calls a tool and prints its reply. A `pending` answer would die with this process, so it waits for the model. */
export const printCall = (
  flags: {
    readonly config: string | undefined;
    readonly json: boolean;
    readonly maxBytes: number | undefined;
    readonly image?: string | undefined;
  },
  name: string,
  args: object,
) => {
  const format = flags.json ? "json" : "terminal";
  return callTool(name, { ...args, max_bytes: flags.maxBytes }).pipe(
    Effect.provideService(Audience, { format }),
    Effect.updateService(Settings, (settings) =>
      name === "expand" ? settings : { ...settings, wait_seconds: Infinity },
    ),
    Effect.flatMap((reply) => withImageSaved(reply, flags.image)),
    Effect.tap((reply) =>
      (reply.status === "error" && !flags.json ? Console.error : Console.log)(writeReply(reply, format)),
    ),
    Effect.flatMap((reply) => (reply.status === "error" ? failExit : Effect.void)),
    withLayers(flags, toolsLayer),
  );
};
