import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";

export interface ChatBody {
  model: string;
  messages: Array<{ role: string; content: string }>;
  format: Schema;
  [field: string]: unknown;
}

interface Schema {
  type?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  maxItems?: number;
  properties?: Record<string, Schema>;
}

/** The plainest value that a schema allows, as a confident model would fill it. */
export function instanceOf(schema: Schema): unknown {
  if (schema.enum) return schema.enum.includes("high") ? "high" : schema.enum[0];
  if (schema.anyOf) return instanceOf(schema.anyOf[0]!);
  if (schema.type === "array") return schema.maxItems === 0 ? [] : [instanceOf(schema.items!)];
  if (schema.properties)
    return Object.fromEntries(Object.entries(schema.properties).map(([key, field]) => [key, instanceOf(field)]));
  return schema.type === "string" ? "ok" : schema.type === "boolean" ? false : 1;
}

/** An object is laid over `instanceOf` the request's schema; a string is the content as it is; nothing leaves the response to the script. */
type Script = (
  body: ChatBody,
  response: ServerResponse,
) => object | string | undefined | Promise<object | string | undefined>;

const COUNTERS = {
  prompt_eval_count: 100,
  eval_count: 20,
  load_duration: 1e6,
  prompt_eval_duration: 2e6,
  eval_duration: 3e6,
};

/**
 * A stand-in for Ollama on loopback whose model says what `script` tells it to, and `check` on a second reading.
 * `env` points the product at it.
 */
export async function scriptedBackend({
  models = ["qwen3:4b-instruct"],
  script = (() => ({})) as Script,
  check = (() => ({})) as Script,
  counters = {},
} = {}) {
  const [chats, checks]: [ChatBody[], ChatBody[]] = [[], []];
  const state = {
    tags: models.map((name) => ({ name, digest: `digest-of-${name}`, size: 1e9 }) as object),
    aborted: 0,
    loads: 0,
  };

  const server = createServer(async (request, response) => {
    const send = (...lines: object[]) => response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    if (request.url === "/api/version") return send({ version: "0.24.0" });
    if (request.url === "/api/tags") return send({ models: state.tags });
    if (request.url === "/api/ps") return send({ models: [] });
    if (request.url === "/api/show")
      return send({ capabilities: ["completion"], model_info: { "qwen3.context_length": 32_768 } });
    if (request.url === "/api/generate") return send({ done: true, done_reason: "load", loads: ++state.loads });
    if (request.url !== "/api/chat") return response.writeHead(404).end("404 page not found");

    const body = (await json(request)) as ChatBody;
    const isCheck = body.format.properties?.reading !== undefined;
    const asked = { ...body, model: body.model.replace(/:local$/, "") };
    (isCheck ? checks : chats).push(asked);
    response.on("close", () => void (response.writableFinished || state.aborted++));
    const said = await (isCheck ? check : script)(asked, response);
    if (said === undefined) return;
    const content =
      typeof said === "string" ? said : JSON.stringify({ ...(instanceOf(body.format) as object), ...said });
    send(
      { message: { content }, done: false },
      { message: { content: "" }, done: true, done_reason: "stop", ...COUNTERS, ...counters },
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const host = `127.0.0.1:${(server.address() as { port: number }).port}`;
  const close = async () => {
    server.close();
    server.closeAllConnections();
  };
  return {
    url: `http://${host}`,
    env: { OLLAMA_HOST: host },
    chats,
    checks,
    state,
    close,
    [Symbol.asyncDispose]: close,
  };
}
