import { posix, win32 } from "node:path";
import { Result } from "effect";
import { CommandLine } from "effect/process";

type Variables = Readonly<Record<string, string | undefined>>;

export interface Machine {
  readonly platform: string;
  readonly home: string;
  readonly env: Variables;
}

/** How to start this dashboard again from outside a terminal. */
export interface Start {
  readonly command: ReadonlyArray<string>;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly icon: string;
}

export type Entry = "launcher" | "login";

export interface EntryFile {
  readonly path: string;
  readonly content: string;
  readonly executable?: boolean;
}

const NAME = "LocalAgentBridge";
const ID = "org.localagentbridge.dashboard";

/** The files and folders that make up an entry. The first is the one that the system looks for. */
export function entryPaths(entry: Entry, { platform, home, env }: Machine): readonly [string, ...Array<string>] {
  const login = entry === "login";
  if (platform === "win32") {
    const roaming = env.APPDATA || win32.join(home, "AppData", "Roaming");
    const programs = win32.join(roaming, "Microsoft", "Windows", "Start Menu", "Programs");
    return [win32.join(programs, login ? "Startup" : "", `${NAME}.lnk`), win32.join(roaming, `${NAME}-${entry}.js`)];
  }
  if (platform === "darwin") {
    return [posix.join(home, login ? `Library/LaunchAgents/${ID}.plist` : `Applications/${NAME}.app`)];
  }
  const folder = login
    ? posix.join(env.XDG_CONFIG_HOME || posix.join(home, ".config"), "autostart")
    : posix.join(env.XDG_DATA_HOME || posix.join(home, ".local/share"), "applications");
  return [posix.join(folder, "localagentbridge.desktop")];
}

const withVariables = ({ env, command }: Start) => [
  "/usr/bin/env",
  ...Object.entries(env).map(([name, value]) => `${name}=${value}`),
  ...command,
];

const line = (words: ReadonlyArray<string>, format: CommandLine.Format) =>
  Result.getOrThrow(CommandLine.join(words, { format }));

const desktopString = (text: string) => text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n").replaceAll("\r", "\\r");

const desktopArgument = (word: string) => `"${word.replace(/["`$\\]/g, "\\$&").replaceAll("%", "%%")}"`;

const desktopEntry = (start: Start) => `[Desktop Entry]
Type=Application
Name=${NAME}
Comment=Local model activity, usage and compute cap
Exec=${desktopString(withVariables(start).map(desktopArgument).join(" "))}
Path=${desktopString(start.cwd)}
Icon=${desktopString(start.icon)}
Terminal=false
Categories=Development;
`;

type PlistValue = string | boolean | ReadonlyArray<string>;

function plistValue(value: PlistValue): string {
  if (typeof value === "boolean") return `<${value}/>`;
  if (typeof value !== "string") return `<array>${value.map(plistValue).join("")}</array>`;
  return `<string>${value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
}

function plist(entries: Readonly<Record<string, PlistValue>>) {
  const body = Object.entries(entries).map(([key, value]) => `  <key>${key}</key>${plistValue(value)}\n`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0">\n<dict>\n${body.join("")}</dict>\n</plist>\n`;
}

const launchAgent = (start: Start) =>
  plist({ Label: ID, ProgramArguments: withVariables(start), WorkingDirectory: start.cwd, RunAtLoad: true });

const applicationBundle = (folder: string, start: Start): ReadonlyArray<EntryFile> => [
  {
    path: posix.join(folder, "Contents/Info.plist"),
    content: plist({
      CFBundleIdentifier: ID,
      CFBundleExecutable: NAME,
      CFBundlePackageType: "APPL",
      LSUIElement: true,
    }),
  },
  {
    // The script ends at once, so that macOS runs it again on the next click, which reopens the running dashboard.
    path: posix.join(folder, "Contents/MacOS", NAME),
    content: `#!/bin/sh\n${line(["cd", start.cwd], "posix")}\nnohup ${line(withVariables(start), "posix")} >/dev/null 2>&1 &\n`,
    executable: true,
  },
];

/** Windows Script Host reads a script in the machine's code page, so only ASCII is safe. */
const scriptString = (text: string) =>
  JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** `Run` expands %NAME% once, so a command that may hold a percent sign reaches it through a variable. */
function hiddenStart({ env, cwd, command }: Start) {
  const variables = Object.entries({ ...env, LAB_START_COMMAND: line(command, "windows") });
  return [
    `var shell = new ActiveXObject("WScript.Shell");`,
    `var variables = shell.Environment("Process");`,
    ...variables.map(([name, value]) => `variables.Item(${scriptString(name)}) = ${scriptString(value)};`),
    `shell.CurrentDirectory = ${scriptString(cwd)};`,
    `shell.Run("%LAB_START_COMMAND%", 0, false);`,
    "",
  ].join("\r\n");
}

/** The text files of an entry. On Windows that is the script which its shortcut runs with no console. */
export function entryFiles(entry: Entry, machine: Machine, start: Start): ReadonlyArray<EntryFile> {
  const [path, script] = entryPaths(entry, machine);
  if (script) return [{ path: script, content: hiddenStart(start) }];
  if (machine.platform !== "darwin") return [{ path, content: desktopEntry(start) }];
  return entry === "login" ? [{ path, content: launchAgent(start) }] : applicationBundle(path, start);
}

/** The variables that choose a configuration. Keys are left out: an entry is a plain file. */
export const carriedVariables = (env: Variables): Record<string, string> =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value && /^(?:LAB_|LOCAL_LLM_|OLLAMA_HOST$|CODEX_HOME$)/.test(name) && !/_KEY$|_COMMAND$/.test(name)
        ? [[name, value]]
        : [],
    ),
  );
