// Codex leaves out of its first request any server that takes a second to list its tools. So this file loads no Effect,
// and the tools' code waits for the first call.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { callerOfClient, isAgent } from "../../domain/usage/callers.ts";
import { startCodeThreadEarly } from "../../layers/code/thread.ts";
import { type Catalog, type Handlers, serve } from "../../layers/mcp/server.ts";
import { startSettings } from "../../layers/node/config-files.ts";
import { noteConnection } from "../../layers/node/connections.ts";
import { assetPath } from "../../layers/node/package-files.ts";

const HELP = `Usage: localagentbridge server [--config PATH] [--tools bridge|worker|all]

Serves the tools over MCP on stdin and stdout. An agent starts it; it is no chat prompt.

  --tools   bridge (the default), worker (Local Worker's eight), or all
  --config  The config.toml to use`;

/** A set of tools that the server can offer. */
type Front = "bridge" | "worker";

const FRONTS: Readonly<Record<string, ReadonlyArray<Front>>> = {
  bridge: ["bridge"],
  worker: ["worker"],
  all: ["bridge", "worker"],
};

const loaders = { bridge: () => import("./server/bridge.ts"), worker: () => import("./server/local-worker.ts") };

/** Their thread takes as long to start as the tools' code takes to load, so the two go side by side. */
const CODE_TOOLS = new Set(["find_relevant_context", "analyze_code"]);

const optionsOf = (args: Array<string>) => {
  try {
    const options = {
      config: { type: "string" },
      tools: { type: "string" },
      help: { type: "boolean", short: "h" },
    } as const;
    const { config, tools = "bridge", help } = parseArgs({ args, options }).values;
    const fronts = FRONTS[tools];
    if (!fronts) throw new Error(`--tools takes bridge, worker or all, not "${tools}".`);
    return { config, fronts, help };
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${HELP}`);
    return process.exit(1);
  }
};

export const main = (args: Array<string>) => {
  const { config, fronts, help } = optionsOf(args);
  if (help) return console.log(HELP);

  const { usesModel, format, dataDir } = startSettings(config);
  const catalogs: Record<Front | "bridgeWithoutModel", Catalog> = JSON.parse(
    readFileSync(assetPath("catalog.json"), "utf8"),
  );
  const listed = fronts.map((front) => catalogs[front === "bridge" && !usesModel ? "bridgeWithoutModel" : front]);
  const catalog = {
    instructions: listed.map(({ instructions }) => instructions).join("\n"),
    tools: listed.flatMap(({ tools }) => tools),
    served: fronts.flatMap((front) => catalogs[front].tools.map(({ name }) => name)),
  };
  const loaded: Partial<Record<Front, Promise<Handlers>>> = {};
  const handlersOf = (tool: string) => {
    const front =
      fronts.find((each) => catalogs[each].tools.some(({ name }) => name === tool)) ?? fronts[0] ?? "bridge";
    if (!loaded[front] && CODE_TOOLS.has(tool)) startCodeThreadEarly();
    return (loaded[front] ??= loaders[front]().then(({ handlers }) => handlers(config, format)));
  };

  serve(fronts.includes("bridge") ? "localagentbridge" : "local-worker", catalog, {
    connected: ({ name }) => {
      const caller = callerOfClient(name);
      const listBytes = Buffer.byteLength(catalog.instructions + JSON.stringify(catalog.tools));
      if (isAgent(caller)) noteConnection(dataDir, { caller, at: Date.now(), listBytes });
    },
    call: async (call) => (await handlersOf(call.name)).call(call),
    close: async () =>
      void (await Promise.all(Object.values(loaded).map(async (handlers) => (await handlers).close()))),
  });
};
