// Somebody else's MCP server, whose one tool returns a log of the size that it is asked for.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { logOf } from "./long-log.js";

const inputSchema = { type: "object", properties: { chars: { type: "number" }, fails: { type: "boolean" } } };
const tools = [{ name: "dump", description: "A log", inputSchema, annotations: { readOnlyHint: true } }];

const server = new Server({ name: "other", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params: { arguments: input } }) => ({
  content: [{ type: "text", text: logOf(Number(input?.chars)) }],
  isError: input?.fails === true,
}));
await server.connect(new StdioServerTransport());
