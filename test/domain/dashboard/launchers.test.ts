import { runInNewContext } from "node:vm";
import { Result } from "effect";
import { Xml } from "effect/encoding";
import { expect, test } from "vitest";
import { carriedVariables, entryFiles, entryPaths, type Start } from "../../../src/domain/dashboard/launchers.ts";

const AWKWARD = `/home/Zoë O'Neil/100% "a&b" $HOME <x>\\`;

const start: Start = { command: ["/bin/node", AWKWARD], cwd: "/work dir", env: { LAB_MODEL: "a b" }, icon: "/i.svg" };

const on = (platform: string, env = {}) => ({ platform, home: platform === "win32" ? "C:\\Users\\z" : "/home/z", env });

test("entries lie where each system looks for them", () => {
  expect(entryPaths("login", on("linux"))).toEqual(["/home/z/.config/autostart/localagentbridge.desktop"]);
  expect(entryPaths("launcher", on("linux", { XDG_DATA_HOME: "/d" }))).toEqual([
    "/d/applications/localagentbridge.desktop",
  ]);
  expect(entryPaths("login", on("darwin"))).toEqual([
    "/home/z/Library/LaunchAgents/org.localagentbridge.dashboard.plist",
  ]);
  expect(entryPaths("login", on("win32"))[0]).toBe(
    String.raw`C:\Users\z\AppData\Roaming\Microsoft\Windows\Start Menu\Programs\Startup\LocalAgentBridge.lnk`,
  );
});

test("a desktop entry quotes each argument, and then escapes the line", () => {
  expect(entryFiles("login", on("linux"), start)[0]!.content).toContain(
    String.raw`Exec="/usr/bin/env" "LAB_MODEL=a b" "/bin/node" "/home/Zoë O'Neil/100%% \\"a&b\\" \\$HOME <x>\\\\"`,
  );
});

test("a launch agent's arguments survive XML", () => {
  const plist = Result.getOrThrow(Xml.parse(entryFiles("login", on("darwin"), start)[0]!.content));
  expect(Xml.text(plist)).toContain(AWKWARD);
});

test("the Windows script is ASCII, and runs the command with no window", () => {
  const command = [String.raw`C:\Program Files\nodejs\node.exe`, String.raw`C:\Zoë\%TEMP%\dashboard.js`];
  const { content } = entryFiles("launcher", on("win32"), { ...start, command })[0]!;
  const [variables, runs] = [{}, [] as unknown[]];
  function ActiveXObject() {
    return { Environment: () => variables, Run: (...args: unknown[]) => runs.push(args) };
  }
  // Only JScript can assign to a call.
  runInNewContext(content.replace(/\.Item\((".*?")\)/g, "[$1]"), { ActiveXObject });
  expect(content).toMatch(/^[ -~\r\n]+$/);
  expect(variables).toEqual({ LAB_MODEL: "a b", LAB_START_COMMAND: `"${command[0]}" ${command[1]}` });
  expect(runs).toEqual([["%LAB_START_COMMAND%", 0, false]]);
});

test("an entry carries the variables that choose a configuration, and no key", () => {
  const env = { LAB_DATA_DIR: "/d", CODEX_HOME: "/c", LOCAL_LLM_API_KEY: "secret", PATH: "/bin", LAB_MODEL: "" };
  expect(carriedVariables(env)).toEqual({ LAB_DATA_DIR: "/d", CODEX_HOME: "/c" });
});
