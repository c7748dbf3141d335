import { Context, Effect } from "effect";
import type { ReplyFormat } from "../domain/reply/reply.ts";
import type { Caller } from "../domain/usage/callers.ts";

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

export interface McpClient {
  /** As the client gives it, such as `claude-code`. */
  readonly name: string | undefined;
  /** Whether it declares the capability, even if its list is empty. */
  readonly offersRoots: boolean;
  /** When it started this server, in epoch milliseconds. */
  readonly connectedAt: number;
}

/** The MCP client that made this call. There is none at a terminal or in the library. */
export const Client = Context.Reference<McpClient | undefined>("lab/Client", { defaultValue: () => undefined });

/** Who the records name as the maker of this call. */
export const CalledBy = Context.Reference<Caller>("lab/CalledBy", { defaultValue: () => "library" });

/** The files and folders that a person named at a terminal, as absolute paths. They are read wherever they lie. */
export const NamedPaths = Context.Reference<ReadonlyArray<string>>("lab/NamedPaths", { defaultValue: () => [] });
