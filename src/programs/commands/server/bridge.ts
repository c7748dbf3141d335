import { Effect } from "effect";
import type { Reply, ReplyFormat } from "../../../domain/reply/reply.ts";
import { writeReply } from "../../../domain/reply/writing.ts";
import { Audience } from "../../../services/caller.ts";
import { Settings } from "../../../services/settings.ts";
import { callTool, refuse } from "../../tools/bridge.ts";
import { handlersFor, type ToolSet } from "./runtime.ts";

const resultOf = (reply: Reply, format: ReplyFormat) => ({
  text: writeReply(reply, format),
  image: reply.image && { mimeType: reply.image.mime_type, data: reply.image.data },
  isError: reply.status === "error",
});

/** `startFormat` is the one that the server found at its start. It serves when the configuration cannot be loaded. */
export const handlers = (file: string | undefined, startFormat: ReplyFormat) => {
  const advised = { backend: false };
  const tools: ToolSet = {
    call: (name, args) =>
      Settings.use(({ reply_format: format }) =>
        callTool(name, args).pipe(
          Effect.provideService(Audience, { format, advised }),
          Effect.map((reply) => resultOf(reply, format)),
        ),
      ),
    refuse: (reason) => resultOf(refuse(reason), startFormat),
  };
  return handlersFor(tools, { file });
};
