// The plugins for Claude Code and Codex, the Gemini CLI extension, and the MCP registry's entry, for `npm run docs` to
// write. Each plugin starts the installed `localagentbridge` command, so it holds no code and one copy serves every agent.
import manifest from "../package.json" with { type: "json" };
import { HOOK_POINTS, hookGroup, type HookPoint } from "../src/domain/setup/hook-entries.ts";
import { POLICY } from "../src/domain/setup/policy.ts";
import { codexEntry } from "../src/domain/setup/registration.ts";

const { name, version, license, mcpName } = manifest;
/** The registry takes at most 100 characters. */
const description = "Reads logs, diffs, documents, tables and code on your machine, and returns the lines that matter.";
const author = { name: "LocalAgentBridge" };
const about = { name, version, description };

const server = { command: name, args: ["server"] };
const TIMEOUT_SECONDS = 600;
const timeout = TIMEOUT_SECONDS * 1000;

/** A resumed session still has the policy from its start. */
const POLICY_POINT = { event: "SessionStart", matcher: "startup|clear|compact", timeout: 10 };

const hooks = (agent: string, points: ReadonlyArray<HookPoint>) => ({
  hooks: Object.fromEntries(
    points.map((point) => [point.event, [hookGroup(point, { command: `${name} hook ${agent}` })]]),
  ),
});

const documents = {
  ".claude-plugin/marketplace.json": {
    name,
    description,
    owner: author,
    plugins: [{ name, description, source: "./plugins/claude" }],
  },
  "plugins/claude/.claude-plugin/plugin.json": { ...about, author, license },
  // Claude Code puts both the plugin's name and the server's before each tool's, so the second is short.
  "plugins/claude/.mcp.json": { mcpServers: { bridge: { ...server, alwaysLoad: true, timeout } } },
  "plugins/claude/hooks/hooks.json": hooks("claude", [POLICY_POINT, ...HOOK_POINTS.claude]),

  ".agents/plugins/marketplace.json": {
    name,
    plugins: [{ name, source: { source: "local", path: "./plugins/codex" } }],
  },
  "plugins/codex/.codex-plugin/plugin.json": { ...about, author, license },
  "plugins/codex/.mcp.json": { mcpServers: { [name]: codexEntry({ ...server, timeoutSeconds: TIMEOUT_SECONDS }) } },
  "plugins/codex/hooks/hooks.json": hooks("codex", [POLICY_POINT, ...HOOK_POINTS.codex]),

  "plugins/gemini/gemini-extension.json": {
    ...about,
    mcpServers: { [name]: { ...server, timeout } },
    contextFileName: "GEMINI.md",
  },
  "plugins/gemini/hooks/hooks.json": hooks("gemini", HOOK_POINTS.gemini),

  "server.json": {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    name: mcpName,
    title: "LocalAgentBridge",
    description,
    version,
    packages: [
      {
        registryType: "npm",
        identifier: name,
        version,
        transport: { type: "stdio" },
        packageArguments: [{ type: "positional", value: "server" }],
      },
    ],
  },
};

export const agentPlugins: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(documents).map(([path, value]) => [path, `${JSON.stringify(value, null, 2)}\n`]),
  ),
  "plugins/gemini/GEMINI.md": `${POLICY}\n`,
};
