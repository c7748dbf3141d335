import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Effect, Schema } from "effect";
import type { Reply } from "../../domain/reply/reply.ts";
import { OWN_CLIENT } from "../../domain/usage/callers.ts";
import { version } from "../../domain/version.ts";

export class McpClientError extends Schema.TaggedError<McpClientError>()("McpClientError", {
  cause: Schema.Defect(),
}) {
  override get message() {
    return `The server failed: ${(this.cause as Error).message}`;
  }
}

export interface ServerCommand {
  readonly command: string;
  readonly args: ReadonlyArray<string>;
  readonly cwd?: string;
  /** Beside this process's own. */
  readonly env?: Readonly<Record<string, string>>;
}

const CALL_TIMEOUT_MS = 30 * 60_000;

const attempt = <A>(run: (signal: AbortSignal) => Promise<A>) =>
  Effect.tryPromise({
    try: run,
    catch: (cause) => new McpClientError({ cause }),
  });

/** Starts a server with this process's environment and talks to it as an agent would, until the scope closes. */
export const connectTo = Effect.fnUntraced(function* ({
  command,
  args,
  cwd = process.cwd(),
  env: more,
}: ServerCommand) {
  const client = yield* Effect.acquireRelease(
    Effect.sync(() => new Client({ name: OWN_CLIENT, version })),
    (open) => Effect.promise(() => open.close()),
  );
  const env = { ...(process.env as Record<string, string>), LAB_REPLY_FORMAT: "json", ...more };
  yield* attempt(() => client.connect(new StdioClientTransport({ command, args: [...args], cwd, env })));
  return {
    toolNames: attempt(async () => (await client.listTools()).tools.map(({ name }) => name)),
    call: (name: string, input: object) =>
      attempt(async (signal): Promise<Reply> => {
        const result = await client.callTool(
          { name, arguments: { ...input } },
          {
            signal,
            timeout: CALL_TIMEOUT_MS,
          },
        );
        return JSON.parse(result.content.find((part) => part.type === "text")?.text ?? "");
      }),
  };
});
