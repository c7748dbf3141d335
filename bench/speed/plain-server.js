// The yardstick: an unbundled server on the MCP SDK's high-level API, with twelve tools that echo.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "plain", version: "1" });
for (let tool = 0; tool < 12; tool++) {
  server.registerTool(`echo${tool}`, { description: "Echoes.", inputSchema: { text: z.string() } }, ({ text }) => ({
    content: [{ type: "text", text }],
  }));
}
await server.connect(new StdioServerTransport());
