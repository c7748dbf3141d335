// How our hooks go into, and come out of, each agent's settings.
import { commandLine, type Shell } from "../hooks/shell-words.ts";
import { readJson, removeJson, setJson } from "./json-edits.ts";
import { listAt, type Path, stringsAt, tableAt, valueAt } from "./settings-tree.ts";
import { pushToml, readToml, removeToml, setToml } from "./toml-edits.ts";

type Words = ReadonlyArray<string>;

export interface HookFormat {
  /** Nothing if none of our hooks is there. `trusted` says whether the user has let the agent run them all. */
  find(text: string): { readonly trusted: boolean } | undefined;
  /** `words` start the hook program. Hooks that are up to date leave the text as it is. */
  add(text: string, words: Words): string;
  remove(text: string): string;
}

/** Ends our hook's command line, wherever the package lies, and so tells it from the user's own hooks. */
export const HOOK_MARK = "localagentbridge";

/** A moment at which an agent calls the hook. `timeout` is in the agent's own unit. */
export interface HookPoint {
  readonly event: string;
  readonly matcher: string;
  readonly timeout: number;
}

export const HOOK_POINTS = {
  claude: [
    { event: "PreToolUse", matcher: "Bash|PowerShell", timeout: 10 },
    { event: "PostToolUse", matcher: "Bash|PowerShell|mcp__.*", timeout: 30 },
  ],
  codex: [
    { event: "PreToolUse", matcher: "Bash", timeout: 10 },
    { event: "PostToolUse", matcher: "mcp__.*", timeout: 30 },
  ],
  gemini: [{ event: "AfterTool", matcher: "run_shell_command|mcp_.*", timeout: 30_000 }],
} satisfies Record<string, ReadonlyArray<HookPoint>>;

/** With `args` the agent starts the command itself, and no shell reads it. */
type Start = { readonly command: string; readonly args?: Words };

export const hookGroup = ({ matcher, timeout }: HookPoint, start: Start) => ({
  matcher,
  hooks: [{ type: "command", ...start, timeout }],
});

const OURS = new RegExp(`hook\\.js'? \\w+ ${HOOK_MARK}$`);

const locate = (settings: unknown, { event }: HookPoint) =>
  listAt(settings, ["hooks", event]).flatMap((group, groupAt, groups) =>
    listAt(group, ["hooks"]).flatMap((entry, at, handlers) => {
      if (!OURS.test([valueAt(entry, ["command"]), ...stringsAt(entry, ["args"])].join(" "))) return [];
      const groupPath: Path = ["hooks", event, groupAt];
      const [isAlone, isLast] = [handlers.length === 1, groupAt === groups.length - 1];
      return [{ path: [...groupPath, "hooks", at], groupPath, place: `${groupAt}:${at}`, isAlone, isLast }];
    }),
  )[0];

// Codex remembers which hooks the user trusts by their positions, so no other hook's position may change.
const TRUST = ["hooks", "state"];

const trustKeys = (settings: unknown, { event }: HookPoint, place: string) => {
  const snakeCase = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  return Object.keys(tableAt(settings, TRUST)).filter((key) => key.endsWith(`config.toml:${snakeCase}:${place}`));
};

export const codexHooks = (shell: Shell): HookFormat => ({
  find: (text) => {
    const settings = readToml(text);
    const trusted = HOOK_POINTS.codex.flatMap((point) => {
      const found = locate(settings, point);
      return found ? [trustKeys(settings, point, found.place).length > 0] : [];
    });
    return trusted.length === 0 ? undefined : { trusted: !trusted.includes(false) };
  },
  add: (original, words) =>
    HOOK_POINTS.codex.reduce((text, point) => {
      const [found, start] = [locate(readToml(text), point), { command: commandLine(words, shell) }];
      return found ? setToml(text, found.path, start) : pushToml(text, ["hooks", point.event], hookGroup(point, start));
    }, original),
  remove: (original) =>
    HOOK_POINTS.codex.reduce((text, point) => {
      const settings = readToml(text);
      const found = locate(settings, point);
      if (!found) return text;
      const keys = trustKeys(settings, point, found.place);
      const isAllTrust = keys.length > 0 && keys.length === Object.keys(tableAt(settings, TRUST)).length;
      const trust = isAllTrust ? [TRUST] : keys.map((key) => [...TRUST, key]);
      return [found.isAlone && found.isLast ? found.groupPath : found.path, ...trust].reduce(removeToml, text);
    }, original),
});

const addJsonHook = (text: string, point: HookPoint, start: Start) => {
  const settings = readJson(text);
  const found = locate(settings, point);
  const groups = ["hooks", point.event];
  if (!found) return setJson(text, [...groups, listAt(settings, groups).length], hookGroup(point, start));
  const updated = setJson(text, found.path, { ...tableAt(settings, found.path), ...start });
  // An earlier release matched fewer tools. Any other matcher is the user's own choice.
  const matcher = [...found.groupPath, "matcher"];
  const isNarrower = found.isAlone && point.matcher.startsWith(`${String(valueAt(settings, matcher))}|`);
  return isNarrower ? setJson(updated, matcher, point.matcher) : updated;
};

/** For Claude Code and Gemini CLI. With no shell the hook is written as a command and its arguments. */
export const jsonHooks = (points: ReadonlyArray<HookPoint>, shell: Shell | undefined): HookFormat => ({
  find: (text) => (points.some((point) => locate(readJson(text), point)) ? { trusted: true } : undefined),
  add: (original, words) => {
    const start = shell ? { command: commandLine(words, shell) } : { command: words[0] ?? "", args: words.slice(1) };
    return points.reduce((text, point) => addJsonHook(text, point, start), original);
  },
  remove: (original) =>
    points.reduce((text, point) => {
      const found = locate(readJson(text), point);
      return found ? removeJson(text, found.isAlone ? found.groupPath : found.path) : text;
    }, original),
});

const MODULE_HEADING = `// Written by \`${HOOK_MARK} setup --hooks\`, which also replaces and removes it.`;

const openCodeModule = (words: Words) => `${MODULE_HEADING}
import { execFile } from "node:child_process";

const [command, ...args] = ${JSON.stringify(words)};

const ask = (event) =>
  new Promise((resolve) => {
    const hook = execFile(command, args, { cwd: event.cwd, timeout: 30000 }, (error, out) => resolve(error ? "" : out));
    hook.stdin.on("error", () => {}).end(JSON.stringify(event));
  });

export const LocalAgentBridge = async ({ directory: cwd }) => {
  let limits;
  return {
    config: async (config) => void (limits = config.tool_output),
    "tool.execute.after": async ({ tool }, result) => {
      if (!result?.metadata?.outputPath && !result?.content) return;
      const event = { hook_event_name: "tool.execute.after", cwd, limits, tool_name: tool, tool_response: result };
      const changes = await ask(event).catch(() => "");
      if (changes) Object.assign(result, JSON.parse(changes));
    },
  };
};
`;

const isOurModule = (text: string) => text.startsWith(MODULE_HEADING);

/** OpenCode's hooks are a JavaScript module, and ours has a file to itself. */
export const openCodeHooks: HookFormat = {
  find: (text) => (isOurModule(text) ? { trusted: true } : undefined),
  add: (text, words) => {
    if (text.trim() !== "" && !isOurModule(text)) throw new Error("setup did not write it. Rename it first.");
    return openCodeModule(words);
  },
  remove: (text) => (isOurModule(text) ? "" : text),
};
