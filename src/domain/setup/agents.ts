import { join } from "node:path";
import { type Environment, variable } from "../config/environment.ts";
import type { Shell } from "../hooks/shell-words.ts";
import { claudeHook, codexHook, type HookFormat } from "./hook-entries.ts";
import {
  codexRegistration,
  jsonRegistration,
  type Launch,
  type RegistrationFormat,
  SERVER_NAME,
} from "./registration.ts";

export const AGENT_IDS = ["codex", "claude", "gemini", "cursor", "vscode", "opencode"] as const;
export type AgentId = (typeof AGENT_IDS)[number];

/** Takes the names as people write them: `Claude Code`, `gemini-cli`, `VS Code`. */
export const agentIdOf = (name: string) => {
  const plain = name.toLowerCase().replace(/[^a-z]/g, "");
  return AGENT_IDS.find((id) => [id, `${id}cli`, `${id}code`].includes(plain === "code" ? "vscode" : plain));
};

export interface Machine {
  readonly platform: string;
  readonly home: string;
  readonly env: Environment;
  readonly exists: (path: string) => boolean;
}

type Invocations = ReadonlyArray<ReadonlyArray<string>>;

export interface Agent {
  readonly id: AgentId;
  readonly title: string;
  /** Either of these shows that the agent is installed. */
  readonly program: string;
  readonly folder: string;
  readonly file: string;
  readonly registration: RegistrationFormat;
  /** Arguments for the agent's own program, where that can say everything; nothing where it cannot. */
  readonly addCommands?: (text: string, launch: Launch) => Invocations | undefined;
  readonly removeCommands?: Invocations;
  /** The user's instructions for every project. The first that exists is the one read; else the last is made. */
  readonly policyFiles: ReadonlyArray<string>;
  readonly hook?: { readonly file: string; readonly shell: Shell; readonly format: HookFormat; readonly note?: string };
}

const stdio = ({ command, args }: Launch) => ({ type: "stdio", command, args });

const codex = ({ platform }: Machine, folder: string): Agent => ({
  id: "codex",
  title: "Codex",
  program: "codex",
  folder,
  file: join(folder, "config.toml"),
  registration: codexRegistration,
  policyFiles: [join(folder, "AGENTS.override.md"), join(folder, "AGENTS.md")],
  hook: {
    file: join(folder, "config.toml"),
    shell: platform === "win32" ? "powershell" : "posix",
    format: codexHook,
    note: "Codex skips a new hook until you trust it: type /hooks in Codex.",
  },
});

const claude = ({ home, env }: Machine): Agent => {
  const moved = variable(env, "CLAUDE_CONFIG_DIR");
  const folder = moved ?? join(home, ".claude");
  const registration = jsonRegistration({
    servers: "mcpServers",
    defaultSeconds: Infinity,
    entry: (launch) => ({ ...stdio(launch), alwaysLoad: true }),
    faults: (entry) => (entry["alwaysLoad"] ? [] : ["alwaysLoad is missing, so the model has to search for the tools"]),
  });
  const remove = ["mcp", "remove", "--scope", "user", SERVER_NAME];
  return {
    id: "claude",
    title: "Claude Code",
    program: "claude",
    folder,
    file: join(moved ?? home, ".claude.json"),
    registration,
    addCommands: (text, launch) => [
      ...(registration.find(text) ? [remove] : []),
      ["mcp", "add-json", "--scope", "user", SERVER_NAME, JSON.stringify(registration.entryFor(text, launch))],
    ],
    removeCommands: [remove],
    policyFiles: [join(folder, "CLAUDE.md")],
    // On Windows too its Bash tool and its hooks run in Git Bash.
    hook: { file: join(folder, "settings.json"), shell: "posix", format: claudeHook },
  };
};

const gemini = ({ home, env }: Machine): Agent => {
  const folder = join(variable(env, "GEMINI_CLI_HOME") ?? home, ".gemini");
  const registration = jsonRegistration({
    servers: "mcpServers",
    defaultSeconds: 600,
    entry: ({ command, args }) => ({ command, args }),
  });
  const add = ["mcp", "add", "--scope", "user", "--timeout"];
  return {
    id: "gemini",
    title: "Gemini CLI",
    program: "gemini",
    folder,
    file: join(folder, "settings.json"),
    registration,
    // Its command cannot keep what the user added to an entry.
    addCommands: (text, { command, args, timeoutSeconds }) =>
      registration.find(text) ? undefined : [[...add, `${timeoutSeconds * 1000}`, SERVER_NAME, command, ...args]],
    policyFiles: [join(folder, "GEMINI.md")],
  };
};

const cursor = ({ home }: Machine): Agent => ({
  id: "cursor",
  title: "Cursor",
  program: "cursor",
  folder: join(home, ".cursor"),
  file: join(home, ".cursor", "mcp.json"),
  registration: jsonRegistration({ servers: "mcpServers", entry: stdio }),
  policyFiles: [],
});

const xdgConfig = ({ home, env }: Machine) => variable(env, "XDG_CONFIG_HOME") ?? join(home, ".config");

const applicationData = (machine: Machine) => {
  const { platform, home, env } = machine;
  if (platform === "win32") return variable(env, "APPDATA") ?? join(home, "AppData", "Roaming");
  return platform === "darwin" ? join(home, "Library", "Application Support") : xdgConfig(machine);
};

const vscode = (machine: Machine): Agent => {
  const folder = join(applicationData(machine), "Code", "User");
  const registration = jsonRegistration({ servers: "servers", entry: stdio });
  const file = join(folder, "mcp.json");
  return { id: "vscode", title: "VS Code", program: "code", folder, file, registration, policyFiles: [] };
};

const opencode = (machine: Machine): Agent => {
  const folder = join(xdgConfig(machine), "opencode");
  const [commented, policy] = [join(folder, "opencode.jsonc"), join(folder, "AGENTS.md")];
  return {
    id: "opencode",
    title: "OpenCode",
    program: "opencode",
    folder,
    file: machine.exists(commented) ? commented : join(folder, "opencode.json"),
    registration: jsonRegistration({
      servers: "mcp",
      defaultSeconds: 5,
      entry: ({ command, args }) => ({ type: "local", command: [command, ...args], enabled: true }),
    }),
    // With no AGENTS.md it reads Claude Code's file, which a new one would hide.
    policyFiles: [policy, join(machine.home, ".claude", "CLAUDE.md"), policy],
  };
};

export const agentsOn = (machine: Machine, codexHome: string): ReadonlyArray<Agent> => [
  codex(machine, codexHome),
  ...[claude, gemini, cursor, vscode, opencode].map((agent) => agent(machine)),
];
