// Who made a call, and what can be said of one that was refused.

/**
 * An agent by the name that its MCP client gives, or one of the other ways in. `check` is our own `setup`, `doctor`,
 * `smoke` and `benchmark`. A call recorded before 2.0.0 is `unknown`.
 */
export type Caller = `agent:${string}` | "terminal" | "hook" | "check" | "library" | "unknown";

/** The name under which our checks connect to the server. */
export const OWN_CLIENT = "localagentbridge-client";

const MAX_NAME_CHARS = 60;

export function callerOfClient(name: string | undefined): Caller {
  if (name === OWN_CLIENT) return "check";
  return `agent:${name?.slice(0, MAX_NAME_CHARS).replace(/\p{C}/gu, "").trim() || "unnamed"}`;
}

export const CODEX: Caller = "agent:codex-mcp-client";

export const isAgent = (caller: Caller) => caller.startsWith("agent:");

export const mayBeAgent = (caller: Caller) => isAgent(caller) || caller === "hook" || caller === "unknown";

const TITLES = new Map<Caller, string>([
  [CODEX, "Codex"],
  ["agent:claude-code", "Claude Code"],
  ["agent:gemini-cli-mcp-client", "Gemini CLI"],
  ["terminal", "Terminal"],
  ["hook", "Hooks"],
  ["check", "Own checks"],
  ["library", "Library"],
  ["unknown", "Unknown caller"],
]);

export const titleOf = (caller: Caller) => TITLES.get(caller) ?? caller.replace(/^agent:/, "");

/** An agent's latest start of the server. */
export interface Connection {
  readonly caller: Caller;
  readonly at: number;
  /** The instructions and tool declarations that it was given. */
  readonly listBytes: number;
}

const REFUSALS: ReadonlyArray<readonly [said: RegExp, recorded: string]> = [
  [/ does not exist\b/, "A file or folder that the call named does not exist."],
  [
    / is outside the (?:readable folders|project)\b/,
    "The call named a path outside the readable folders. To add a folder, run: localagentbridge setup --allow FOLDER",
  ],
  [/ is a secret file\b/, "The call named a secret file, which is never read."],
  [/ is binary\b/, "The call named a binary file."],
  [/ is a folder\b/, "The call named a folder where a file is needed."],
  [/ no project to search\b/, "The server was started outside a project. Set source_root in config.toml."],
  [/^(?:Unknown key|Missing key|Expected|Pass) /, "The call's arguments were wrong or incomplete."],
];

/** A refusal quotes the caller's paths and words, so only its kind is recorded, in a fixed sentence. */
export const refusalKind = (message: string) => REFUSALS.find(([said]) => said.test(message))?.[1];
