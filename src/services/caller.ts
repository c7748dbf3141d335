import { Context, Effect } from "effect";
import type { ReplyFormat } from "../domain/reply/reply.ts";

/** Tells the caller what a long call is doing. Cheap to call often: the front thins the messages. */
export const Progress = Context.Reference<(message: string) => Effect.Effect<void>>("lab/Progress", {
  defaultValue: () => () => Effect.void,
});

/** The folders that the MCP client offered, as absolute paths. */
export const ClientRoots = Context.Reference<ReadonlyArray<string>>("lab/ClientRoots", { defaultValue: () => [] });

/** Who reads the replies. A program that uses the library gets JSON. */
export const Audience = Context.Reference<{
  readonly format: ReplyFormat;
  /** The advice that a server has given already, and so need not repeat. */
  readonly advised?: { backend: boolean };
}>("lab/Audience", { defaultValue: () => ({ format: "json" }) });
