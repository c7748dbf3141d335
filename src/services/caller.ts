import { Context, Effect } from "effect";

/** Tells the caller what a long call is doing. Cheap to call often: the front thins the messages. */
export const Progress = Context.Reference<(message: string) => Effect.Effect<void>>("lab/Progress", {
  defaultValue: () => () => Effect.void,
});

/** The folders that the MCP client offered, as absolute paths. */
export const ClientRoots = Context.Reference<ReadonlyArray<string>>("lab/ClientRoots", { defaultValue: () => [] });
