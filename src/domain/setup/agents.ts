import { join } from "node:path";
import { type Environment, variable } from "../config/environment.ts";
import { codexHooks, HOOK_POINTS, type HookFormat, jsonHooks, openCodeHooks } from "./hook-entries.ts";
import { readJson } from "./json-edits.ts";
import {
  codexRegistration,
  jsonRegistration,
  type Launch,
  type RegistrationFormat,
  SERVER_NAME,
} from "./registration.ts";
import { tableAt, valueAt } from "./settings-tree.ts";
import { readToml } from "./toml-edits.ts";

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
  readonly hook?: { readonly file: string; readonly format: HookFormat; readonly note?: string };
  readonly plugin?: Plugin;
}

/** Our plugin, which the agent's own command installs. It brings the server, the policy and the hooks. */
interface Plugin {
  readonly file: string;
  /** The command that removes the plugin, if `file` shows that it is in use. */
  find(text: string): string | undefined;
}

/** A plugin's id is its name and then its marketplace's, which the user may have chosen. */
const pluginIn = (plugins: object, isOn: (setting: unknown) => boolean, remove: string) => {
  const found = Object.entries(plugins).find(([id, setting]) => id.startsWith(`${SERVER_NAME}@`) && isOn(setting));
  return found && `${remove} ${found[0]}`;
};

const shellOf = ({ platform }: Machine) => (platform === "win32" ? "powershell" : "posix");

const stdio = ({ command, args }: Launch) => ({ type: "stdio", command, args });

const codex = (machine: Machine, folder: string): Agent => ({
  id: "codex",
  title: "Codex",
  program: "codex",
  folder,
  file: join(folder, "config.toml"),
  registration: codexRegistration,
  policyFiles: [join(folder, "AGENTS.override.md"), join(folder, "AGENTS.md")],
  hook: {
    file: join(folder, "config.toml"),
    format: codexHooks(shellOf(machine)),
    note: "Codex skips a new hook until you trust it: type /hooks in Codex.",
  },
  plugin: {
    file: join(folder, "config.toml"),
    find: (text) =>
      pluginIn(
        tableAt(readToml(text), ["plugins"]),
        (entry) => valueAt(entry, ["enabled"]) !== false,
        "codex plugin remove",
      ),
  },
});

const claude = ({ home, env, platform }: Machine): Agent => {
  const moved = variable(env, "CLAUDE_CONFIG_DIR");
  const folder = moved ?? join(home, ".claude");
  const registration = jsonRegistration({
    servers: "mcpServers",
    defaultSeconds: Infinity,
    entry: (launch) => ({ ...stdio(launch), alwaysLoad: true }),
    faults: (entry) => (entry["alwaysLoad"] ? [] : ["alwaysLoad is missing, so the model has to search for the tools"]),
  });
  const settings = join(folder, "settings.json");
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
    // On Windows its hooks run in Git Bash or in PowerShell, whichever it finds, so ours depends on neither.
    hook: { file: settings, format: jsonHooks(HOOK_POINTS.claude, platform === "win32" ? undefined : "posix") },
    plugin: {
      file: settings,
      find: (text) => pluginIn(tableAt(readJson(text), ["enabledPlugins"]), Boolean, "claude plugin uninstall"),
    },
  };
};

const gemini = (machine: Machine): Agent => {
  const folder = join(variable(machine.env, "GEMINI_CLI_HOME") ?? machine.home, ".gemini");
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
    hook: { file: join(folder, "settings.json"), format: jsonHooks(HOOK_POINTS.gemini, shellOf(machine)) },
    plugin: {
      // An extension that is only linked has this file too.
      file: join(folder, "extensions", SERVER_NAME, ".gemini-extension-install.json"),
      find: (text) => (text === "" ? undefined : `gemini extensions uninstall ${SERVER_NAME}`),
    },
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

/** Copilot's agent in VS Code has a file of its own. The editor's older agent still reads the profile's. */
const copilot = (machine: Machine): Agent => ({
  ...vscode(machine),
  title: "Copilot in VS Code",
  file: join(variable(machine.env, "COPILOT_HOME") ?? join(machine.home, ".copilot"), "mcp-config.json"),
  registration: jsonRegistration({
    servers: "mcpServers",
    entry: (launch, old) => ({ ...stdio(launch), tools: old["tools"] ?? ["*"] }),
  }),
});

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
    hook: { file: join(folder, "plugins", `${SERVER_NAME}.js`), format: openCodeHooks },
  };
};

export const agentsOn = (machine: Machine, codexHome: string): ReadonlyArray<Agent> => [
  codex(machine, codexHome),
  ...[claude, gemini, cursor, vscode, copilot, opencode].map((agent) => agent(machine)),
];
