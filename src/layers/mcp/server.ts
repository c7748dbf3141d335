import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { tooMuchInline } from "../../domain/input/limits.ts";
import { version } from "../../domain/version.ts";
import type { McpClient } from "../../services/caller.ts";
import { CODEX_SANDBOX, listedRoots, rootsAsker, sandboxRoots } from "./client-roots.ts";
import { MAX_MESSAGE_BYTES, wholeMessages } from "./framing.ts";

export interface Catalog {
  readonly instructions: string;
  readonly tools: Array<Tool>;
}

/** What a server offers. `served` also names the tools that answer a call although they are left out of the list. */
export type Offer = Catalog & { readonly served: ReadonlyArray<string> };

export interface ToolCall {
  readonly name: string;
  readonly args: unknown;
  readonly client: McpClient;
  readonly roots: ReadonlyArray<string>;
  readonly signal: AbortSignal;
  readonly progress: (message: string) => void;
}

export interface ToolResult {
  readonly text: string;
  readonly image?: { readonly mimeType: string; readonly data: string } | undefined;
  readonly isError: boolean;
}

export interface Handlers {
  /** Told once, when the client first lists the tools, whether or not it ever calls one. */
  connected?(client: McpClient): void;
  call(call: ToolCall): Promise<ToolResult>;
  /** Stops all work and writes what is pending. */
  close(): Promise<void>;
}

const PROGRESS_INTERVAL_MS = 400;

/** Sends a call's progress, thinned, until it is stopped. A model may work on after the call's `pending` reply. */
const progressOf = ({ _meta, notify }: ServerContext["mcpReq"]) => {
  let progressToken = _meta?.progressToken;
  let [count, sentAt] = [0, 0];
  const send = (message: string) => {
    if (progressToken === undefined || Date.now() - sentAt < PROGRESS_INTERVAL_MS) return;
    sentAt = Date.now();
    notify({ method: "notifications/progress", params: { progressToken, progress: ++count, message } }).catch(() => {});
  };
  return { send, stop: () => void (progressToken = undefined) };
};

interface Envelope {
  readonly [CLIENT_INFO_META_KEY]?: Implementation;
  readonly [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
}

/** From the revision of 2026-07-28 a client describes itself in each request. Before that it did so once, at the start. */
const clientOf = (server: Server, envelope: Envelope = {}): McpClient => ({
  name: (envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name,
  offersRoots: Boolean((envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities())?.roots),
  connectedAt: performance.timeOrigin,
});

const toolServer = (
  name: string,
  { instructions, tools, served }: Offer,
  handlers: Handlers,
  era: "legacy" | "modern",
) => {
  const capabilities = { tools: {}, resources: {}, experimental: { [CODEX_SANDBOX]: {} } };
  const server = new Server({ name, version }, { capabilities, instructions });
  const askForRoots = rootsAsker(server);

  let isListed = false;
  server.setRequestHandler("tools/list", (_, { mcpReq: request }) => {
    // After the answer has gone, since some clients wait only a second for it.
    if (!isListed) setImmediate(() => handlers.connected?.(clientOf(server, request.envelope)));
    isListed = true;
    return { tools };
  });
  // Some clients take "method not found" here for a failed start.
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: request }) => {
    if (!served.includes(params.name)) {
      const message = `There is no tool "${params.name.slice(0, 60)}". The tools: ${tools.map((tool) => tool.name).join(", ")}.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    const client = clientOf(server, request.envelope);
    // A server of the newer revision sends no requests. It replies with its question, and the client calls again.
    if (client.offersRoots && era === "modern" && !request.inputResponses)
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    const listed =
      client.offersRoots && era === "legacy" ? await askForRoots() : listedRoots(request.inputResponses?.["roots"]);

    const progress = progressOf(request);
    const { text, image, isError } = await handlers
      .call({
        name: params.name,
        args: params.arguments,
        client,
        roots: [...listed, ...sandboxRoots(request._meta)],
        signal: request.signal,
        progress: progress.send,
      })
      .finally(progress.stop);
    return {
      content: [{ type: "text", text }, ...(image ? [{ type: "image" as const, ...image }] : [])],
      ...(isError && { isError }),
    };
  });
  return server;
};

/** Serves tools on stdio, in the revision that the client opens with, until it goes or the process is told to stop. */
export const serve = (name: string, offer: Offer, handlers: Handlers) => {
  let closing: Promise<void> | undefined;
  const close = () => void (closing ??= handlers.close().finally(() => process.exit(0)));
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, close);
  process.stdout.on("error", close);
  process.stderr.on("error", () => {});

  const messages = wholeMessages((id) => {
    const message = tooMuchInline("The message");
    if (id !== undefined)
      void transport.send({ jsonrpc: "2.0", id, error: { code: ProtocolErrorCode.InvalidRequest, message } });
  });
  const transport = new StdioServerTransport(messages, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  serveStdio(({ era }) => toolServer(name, offer, handlers, era), { transport });
  process.stdin.on("error", close).pipe(messages).on("end", close);
};
