import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** An agent's own JSON, which each test picks apart in its own way. */
type Json = ReturnType<typeof JSON.parse>;

/** A tool call for the model to make, by the name that the agent gives the tool. */
export interface Call {
  name: string;
  input: object;
}

/** A call, or a function that makes one from the tool results so far. */
export type Step = Call | ((results: string[]) => Call);

/** A model provider's streaming API, as far as a scripted model needs it. */
export interface Protocol {
  toolsOf(request: Json): string[];
  /** The text of each tool result in a request, as the model reads it. */
  resultsOf(request: Json): string[];
  /** The server-sent events of a response that makes `call`, or that ends the turn. */
  events(call: Call | undefined, id: number): string[];
}

const FINAL_WORDS = "Done.";

const textOf = (content: Json): string =>
  typeof content === "string" ? content : content.map((part: Json) => part.text ?? "").join("");

export const anthropicProtocol: Protocol = {
  toolsOf: ({ tools = [] }) => tools.map(({ name }: Json) => name),
  resultsOf: ({ messages = [] }) =>
    messages
      .flatMap(({ content }: Json) => content)
      .filter(({ type }: Json) => type === "tool_result")
      .map(({ content, is_error }: Json) => (is_error ? "[error] " : "") + textOf(content)),
  events(call, id) {
    const usage = { input_tokens: 10, output_tokens: 5 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
    const [block, delta] = call
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: FINAL_WORDS },
        ];
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`);
  },
};

export const geminiProtocol: Protocol = {
  toolsOf: ({ tools = [] }) =>
    tools.flatMap(({ functionDeclarations = [] }: Json) => functionDeclarations).map(({ name }: Json) => name),
  resultsOf: ({ contents = [] }) =>
    contents
      .flatMap(({ parts }: Json) => parts)
      .flatMap(({ functionResponse }: Json) => (functionResponse ? [functionResponse.response] : []))
      .map(({ output, error }: Json) => output ?? `[error] ${error}`),
  events(call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: FINAL_WORDS };
    const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }];
    return [`data: ${JSON.stringify({ candidates })}`];
  },
};

/**
 * A model on a Unix socket that makes the calls of `script`, one a request, and then ends its turn.
 * A request with no tools is the agent's housekeeping, such as a title, and is not part of the conversation.
 */
export async function scriptedModel(socket: string, protocol: Protocol, script: Step[]) {
  const requests: Json[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || "{}");
    if (request.url!.includes("count_tokens"))
      return response.end(JSON.stringify({ input_tokens: Math.ceil(JSON.stringify(body).length / 4) }));
    const isTurn = protocol.toolsOf(body).length > 0;
    if (isTurn) requests.push(body);
    const results = protocol.resultsOf(body);
    const step = isTurn ? script[results.length] : undefined;
    const events = protocol.events(typeof step === "function" ? step(results) : step, requests.length);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map((each) => `${each}\n\n`).join(""));
  }).listen(socket);
  await once(server, "listening");
  return { requests, close: () => void server.close().closeAllConnections() };
}
