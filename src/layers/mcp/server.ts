import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  RootsListChangedNotificationSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { tooMuchInline } from "../../domain/input/limits.ts";
import { version } from "../../domain/version.ts";
import { MAX_MESSAGE_BYTES, wholeMessages } from "./framing.ts";

export interface Catalog {
  readonly instructions: string;
  readonly tools: Array<Tool>;
}

export interface ToolCall {
  readonly name: string;
  readonly args: unknown;
  readonly roots: ReadonlyArray<string>;
  readonly signal: AbortSignal;
  readonly progress: (message: string) => void;
}

export interface ToolResult {
  readonly text: string;
  readonly isError: boolean;
}

export interface Handlers {
  call(call: ToolCall): Promise<ToolResult>;
  /** Stops all work and writes what is pending. */
  close(): Promise<void>;
}

const ROOTS_TIMEOUT_MS = 3000;
const PROGRESS_INTERVAL_MS = 400;

const clientRoots = (server: Server) => {
  let known: Promise<ReadonlyArray<string>> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => void (known = undefined));
  const ask = async () => {
    if (!server.getClientCapabilities()?.roots) return [];
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    return roots.map(({ uri }) => fileURLToPath(uri));
  };
  return () => (known ??= ask().catch(() => []));
};

/** Serves tools on stdio until the client goes or the process is told to stop. */
export const serve = async (name: string, { instructions, tools }: Catalog, handlers: Handlers) => {
  const server = new Server({ name, version }, { capabilities: { tools: {}, resources: {} }, instructions });
  const roots = clientRoots(server);

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  // Some clients take "method not found" here for a failed start.
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    let progressToken = params._meta?.progressToken;
    let [count, sentAt] = [0, 0];
    const progress = (message: string) => {
      if (progressToken === undefined || Date.now() - sentAt < PROGRESS_INTERVAL_MS) return;
      sentAt = Date.now();
      sendNotification({
        method: "notifications/progress",
        params: { progressToken, progress: ++count, message },
      }).catch(() => {});
    };
    try {
      const { text, isError } = await handlers.call({
        name: params.name,
        args: params.arguments,
        roots: await roots(),
        signal,
        progress,
      });
      return { content: [{ type: "text", text }], ...(isError && { isError }) };
    } finally {
      // A model may work on after a `pending` reply, when the token means nothing to the client.
      progressToken = undefined;
    }
  });

  let closing: Promise<void> | undefined;
  const close = () => void (closing ??= handlers.close().finally(() => process.exit(0)));
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, close);
  process.stdout.on("error", close);
  process.stderr.on("error", () => {});

  const messages = wholeMessages((id) => {
    const message = tooMuchInline("The message");
    if (id !== undefined)
      void transport.send({ jsonrpc: "2.0", id, error: { code: ErrorCode.InvalidRequest, message } });
  });
  const transport = new StdioServerTransport(messages, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  await server.connect(transport);
  process.stdin.on("error", close).pipe(messages).on("end", close);
};
