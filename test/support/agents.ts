// The real Claude Code, Gemini CLI and OpenCode, each in a throwaway home and project, with a scripted model.
// They run in a network namespace that has only loopback, so these tests need Linux.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { program, scratch, writeFiles } from "./scratch.ts";
import { anthropicProtocol, geminiProtocol, type Protocol, scriptedModel, type Step } from "./scripted-model.ts";

/** The namespace is new, so every port is free. */
const PORT = 8999;
const MODEL_URL = `http://127.0.0.1:${PORT}`;
const TIMEOUT_MS = 240_000;
/** The folder of the agents' programs. It stays off PATH, where `setup` in any other test would find and start them. */
const AGENTS_BIN = process.env.AGENTS_BIN ?? "";

interface Dialect {
  program: string;
  protocol: Protocol;
  env: Record<string, string>;
  /** Settings without which the agent does not start, by their paths from the home folder. */
  home: Record<string, string>;
  /** The arguments of one turn with nobody to ask. */
  turn: string[];
  /** The name of the shell tool. */
  shell: string;
  /** What the agent puts before the name of one of the bridge's tools. */
  bridgePrefix: string;
}

interface Options {
  script?: Step[];
  files?: Record<string, string | Uint8Array>;
  env?: Record<string, string>;
}

async function start(dialect: Dialect, { script = [], files = {}, env = {} }: Options) {
  const box = scratch({ files, env: { ...dialect.env, ...env } });
  box.env.PATH = [box.env.PATH, AGENTS_BIN].join(delimiter);
  writeFiles(box.home, dialect.home);
  execFileSync("git", ["init", "-q"], { cwd: box.project, env: box.env });
  const socket = join(box.root, "model.sock");
  const model = await scriptedModel(socket, dialect.protocol, script);

  /** Runs any program to its end, with no network but the scripted model. */
  async function isolated(command: string[], stdin = "") {
    const namespace = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
    const relay = [process.execPath, join(import.meta.dirname, "isolated.ts"), socket, String(PORT)];
    const options = { cwd: box.project, env: box.env, timeout: TIMEOUT_MS };
    const child = spawn("unshare", [...namespace, ...relay, ...command], options);
    child.stdin.on("error", () => {}).end(stdin);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { stdout, stderr, code: code as number | null };
  }

  /** Runs the agent's own command, such as `mcp list`. */
  const agent = (args: string[], stdin?: string) => isolated([dialect.program, ...args], stdin);

  /** Plays the script, and gives each tool result as the model read it. A failed one starts with `[error]`. */
  async function results(...args: string[]) {
    const { code, stdout, stderr } = await agent([...dialect.turn, ...args]);
    if (code !== 0) throw new Error(`${dialect.program} ended with ${code}:\n${stdout}\n${stderr}`);
    return dialect.protocol.resultsOf(model.requests.at(-1));
  }

  const close = () => (model.close(), box.close());
  return {
    ...box,
    /** Runs `localagentbridge ARGS`, which may start the agent's program and so is isolated too. */
    cli: (args: string[]) => isolated([process.execPath, program("localagentbridge"), ...args]),
    agent,
    results,
    /** Each request body, exactly as the model would get it. */
    requests: model.requests,
    /** The tools that the model was first offered. */
    tools: () => dialect.protocol.toolsOf(model.requests[0]),
    close,
    [Symbol.asyncDispose]: close,
  };
}

const rig = (dialect: Dialect) => ({
  start: (options: Options = {}) => start(dialect, options),
  shell: (command: string, more = {}) => ({ name: dialect.shell, input: { command, description: "Run it", ...more } }),
  callBridge: (tool: string, input: object) => ({ name: dialect.bridgePrefix + tool, input }),
});

/**
 * `await using session = await claude.start({ script: [claude.shell("ls")] })`, then `await session.results()`.
 * `await session.cli(["setup", "--yes", "--client", "claude"])` registers the bridge first.
 */
export const claude = rig({
  program: "claude",
  protocol: anthropicProtocol,
  env: {
    ANTHROPIC_BASE_URL: MODEL_URL,
    ANTHROPIC_API_KEY: "scripted",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  },
  home: {},
  turn: ["--print", "Go.", "--permission-mode", "default", "--allowedTools", "Bash,Read,mcp__localagentbridge"],
  shell: "Bash",
  bridgePrefix: "mcp__localagentbridge__",
});

export const gemini = rig({
  program: "gemini",
  protocol: geminiProtocol,
  env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: "scripted", GEMINI_CLI_TRUST_WORKSPACE: "true" },
  home: {
    ".gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    }),
  },
  turn: ["--model", "gemini-2.5-flash", "--prompt", "Go.", "--allowed-tools", "run_shell_command"],
  shell: "run_shell_command",
  bridgePrefix: "mcp_localagentbridge_",
});

export const opencode = rig({
  program: "opencode",
  protocol: anthropicProtocol,
  env: {
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    npm_config_offline: "true",
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: "anthropic/scripted",
      provider: { anthropic: { options: { baseURL: MODEL_URL, apiKey: "scripted" }, models: { scripted: {} } } },
    }),
  },
  home: {},
  turn: ["run", "Go."],
  shell: "bash",
  bridgePrefix: "localagentbridge_",
});
