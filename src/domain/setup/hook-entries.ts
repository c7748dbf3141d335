import { readJson, removeJson, setJson } from "./json-edits.ts";
import { listAt, type Path, tableAt, valueAt } from "./settings-tree.ts";
import { pushToml, readToml, removeToml, setToml } from "./toml-edits.ts";

/** How the hook goes into, and comes out of, an agent's settings. */
export interface HookFormat {
  /** The command line that is there now, and whether the user has let the agent run it. */
  find(text: string): { readonly command: string; readonly trusted: boolean } | undefined;
  add(text: string, command: string): string;
  remove(text: string): string;
}

/** Ends our hook's command line, wherever the package lies, and so tells it from the user's own hooks. */
export const HOOK_MARK = "localagentbridge";

const GROUPS = ["hooks", "PreToolUse"];
const group = (command: string) => ({ matcher: "Bash", hooks: [{ type: "command", command, timeout: 10 }] });

const OURS = new RegExp(`hook\\.js'? \\w+ ${HOOK_MARK}$`);

const locate = (settings: unknown) =>
  listAt(settings, GROUPS).flatMap((each, groupAt, groups) =>
    listAt(each, ["hooks"]).flatMap((entry, at, handlers) => {
      const command = valueAt(entry, ["command"]);
      if (typeof command !== "string" || !OURS.test(command)) return [];
      const path: Path = [...GROUPS, groupAt, "hooks", at];
      const [isAlone, isLast] = [handlers.length === 1, groupAt === groups.length - 1];
      return [{ command, path, groupPath: path.slice(0, -2), place: `${groupAt}:${at}`, isAlone, isLast }];
    }),
  )[0];

// Codex remembers which hooks the user trusts by their positions, so no other hook's position may change.
const TRUST = ["hooks", "state"];

const trustKeys = (settings: unknown, place: string) =>
  Object.keys(tableAt(settings, TRUST)).filter((key) => key.endsWith(`config.toml:pre_tool_use:${place}`));

export const codexHook: HookFormat = {
  find: (text) => {
    const settings = readToml(text);
    const found = locate(settings);
    return found && { command: found.command, trusted: trustKeys(settings, found.place).length > 0 };
  },
  add: (text, command) => {
    const found = locate(readToml(text));
    return found ? setToml(text, found.path, { command }) : pushToml(text, GROUPS, group(command));
  },
  remove: (text) => {
    const settings = readToml(text);
    const found = locate(settings);
    if (!found) return text;
    const trust = trustKeys(settings, found.place).map((key) => [...TRUST, key]);
    return [found.isAlone && found.isLast ? found.groupPath : found.path, ...trust].reduce(removeToml, text);
  },
};

export const claudeHook: HookFormat = {
  find: (text) => {
    const found = locate(readJson(text));
    return found && { command: found.command, trusted: true };
  },
  add: (text, command) => {
    const settings = readJson(text);
    const found = locate(settings);
    return found
      ? setJson(text, [...found.path, "command"], command)
      : setJson(text, [...GROUPS, listAt(settings, GROUPS).length], group(command));
  },
  remove: (text) => {
    const found = locate(readJson(text));
    return found ? removeJson(text, found.isAlone ? found.groupPath : found.path) : text;
  },
};
