import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type ChatBody, instanceOf } from "../../test/support/scripted-backend.ts";

export const INSTANT = "instant";

type Body = ChatBody & { response_format?: { json_schema: { schema: ChatBody["format"] } } };

/** An OpenAI-compatible server whose model answers at once, and which counts the characters that it is sent. */
export async function instantModel() {
  const sent = { characters: 0 };
  const server = createServer(async (request, response) => {
    if (request.url === "/v1/models") return response.end(JSON.stringify({ data: [{ id: INSTANT }] }));
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end();
    const { messages, response_format } = (await json(request)) as Body;
    for (const { content } of messages) sent.characters += content.length;
    const content = response_format ? JSON.stringify(instanceOf(response_format.json_schema.schema)) : "ok";
    const event = { choices: [{ delta: { content }, finish_reason: "stop" }] };
    response.end(`data: ${JSON.stringify(event)}\n\ndata: [DONE]\n\n`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = async () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, sent, [Symbol.asyncDispose]: close };
}
