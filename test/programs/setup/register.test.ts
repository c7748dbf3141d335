import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readJson } from "../../../src/domain/setup/json-edits.ts";
import { nodeScript } from "../../../src/domain/setup/launcher.ts";
import { program, writeFiles } from "../../support/scratch.ts";
import { CONFIG, machine, notLinux } from "./machine.ts";

const CODEX = ".codex/config.toml";

const lived = {
  [CODEX]: `# mine\r\nmodel  = 'gpt' # why\r\n\r\n[mcp_servers.other]\r\ncommand = "x"`,
  ".codex/AGENTS.md": "Be brief.",
  ".claude.json": `{\n  "numStartups": 3,\n  "mcpServers": {}\n}`,
  ".claude/settings.json": `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"mine"}]}]}}`,
  ".gemini/settings.json": "{}",
  ".cursor/mcp.json": "",
  ".config/Code/User/mcp.json": `{\n\t// mine\n\t"servers": {\n\t\t"other": { "env": { "KEY": "hunter2" } },\n\t}\n}\n`,
  ".config/opencode/opencode.jsonc": `\uFEFF{ "theme": "x" }\n`,
};

describe.skipIf(notLinux)("setup", () => {
  it("registers with every agent it finds, in each one's own shape", async () => {
    await using box = machine(lived);
    const { code, stdout } = await box.setup("--yes");
    expect(code).toBe(0);

    const command = join(box.home, ".local/share/localagentbridge-app/node");
    const launch = { command, args: [program("server")] };
    const entry = (file: string, key: string) => (readJson(box.read(file)) as never)[key]["localagentbridge"];
    expect(box.toml(CODEX).mcp_servers.localagentbridge).toMatchObject({
      ...launch,
      omit_tools_from: ["deferred", "code_mode"],
      env_vars: expect.arrayContaining(["LAB_CONFIG", "OLLAMA_HOST"]),
    });
    expect(entry(".claude.json", "mcpServers")).toEqual({
      type: "stdio",
      ...launch,
      alwaysLoad: true,
      timeout: 600_000,
    });
    expect(entry(".gemini/settings.json", "mcpServers")).toEqual({ ...launch, timeout: 600_000 });
    expect(entry(".cursor/mcp.json", "mcpServers")).toEqual({ type: "stdio", ...launch });
    expect(entry(".config/Code/User/mcp.json", "servers")).toEqual({ type: "stdio", ...launch });
    expect(entry(".copilot/mcp-config.json", "mcpServers")).toEqual({ type: "stdio", ...launch, tools: ["*"] });
    expect(entry(".config/opencode/opencode.jsonc", "mcp")).toMatchObject({ command: [command, program("server")] });

    expect(box.read(".codex/AGENTS.md")).toMatch(/^Be brief\.\n\n.*## LocalAgentBridge/s);
    expect(box.read(CODEX)).not.toContain("hooks");
    expect(box.has(CONFIG)).toBe(false);
    expect(stdout).not.toContain("hunter2");
    expect(stdout).toMatch(/The evidence came back.*\nThat took \d/);
  });

  it("row 30: twice is the same as once, and --undo restores every byte", async () => {
    await using box = machine(lived);
    await box.edit("--yes", "--hooks");
    const once = box.snapshot();
    expect((await box.edit("--yes", "--hooks")).stdout).not.toContain("+ ");
    expect(box.snapshot()).toEqual(once);

    expect((await box.edit("--undo", "--yes")).code).toBe(0);
    expect(box.snapshot()).toEqual(lived);
  });

  it("follows a Codex file that spells its tables inline", async () => {
    const mine = { [CODEX]: `mcp_servers = { other = { command = "x" } } # why\nhooks = { Stop = [] }\n` };
    await using box = machine(mine);
    expect((await box.edit("--yes", "--hooks", "--no-policy")).code).toBe(0);
    expect(box.toml(CODEX)).toMatchObject({
      mcp_servers: { other: { command: "x" }, localagentbridge: { args: [program("server")] } },
      hooks: { Stop: [], PreToolUse: [{ matcher: "Bash" }] },
    });
    writeFiles(box.home, { [CODEX]: `${box.read(CODEX)}# later\n` });
    await box.edit("--undo", "--yes");
    expect(box.toml(CODEX)).toEqual({
      mcp_servers: { other: { command: "x" } },
      hooks: { Stop: [], PreToolUse: [], PostToolUse: [] },
    });
    expect(box.read(CODEX)).toMatch(/# why\n.*# later/s);
  });

  it("leaves no URL beside the command, and no second startup timeout", async () => {
    const url = "http://127.0.0.1:0/mcp";
    await using box = machine({
      [CODEX]: `[mcp_servers.localagentbridge]\nurl = "${url}"\nstartup_timeout_ms = 60000\n`,
      ".cursor/mcp.json": JSON.stringify({ mcpServers: { localagentbridge: { url } } }),
    });
    expect((await box.edit("--yes")).code).toBe(0);
    expect(box.read(CODEX)).toContain("startup_timeout_ms = 60000");
    expect(box.read(CODEX) + box.read(".cursor/mcp.json")).not.toMatch(/\burl\b|startup_timeout_sec/);
  });

  it("row 30: --undo takes out the registration, the hook and the policy, and keeps what came later", async () => {
    await using box = machine({ [CODEX]: "# mine\n", [CONFIG]: "wait_seconds = 5\n" });
    await box.edit("--yes", "--hooks");
    const later = `\n[projects."/a"]\ntrust_level = "trusted"\n`;
    writeFiles(box.home, {
      [CODEX]: box.read(CODEX) + later,
      ".codex/AGENTS.md": `${box.read(".codex/AGENTS.md")}Mine.\n`,
    });

    await box.edit("--undo", "--yes");
    expect(box.snapshot()).toEqual({
      [CODEX]: `# mine\n${later}`,
      ".codex/AGENTS.md": "Mine.\n",
      [CONFIG]: "wait_seconds = 5\n",
    });
  });

  it("row 19: the registered timeout follows timeout_seconds", async () => {
    await using box = machine({ [CONFIG]: "timeout_seconds = 300\n" });
    await box.edit("--yes", "--client", "codex", "--client", "OpenCode");
    expect(box.toml(CODEX).mcp_servers.localagentbridge.tool_timeout_sec).toBe(960);
    expect(box.json(".config/opencode/opencode.json").mcp.localagentbridge.timeout).toBe(960_000);
  });

  it("repairs an old entry, and keeps the user's choices in it", async () => {
    const old = `[mcp_servers.localagentbridge]\ncommand = "python" # old\nargs = ["-m", "x", "--tools", "all"]\ntool_timeout_sec = 9000\nenv = { A = "1" }\nenv_vars = ["MINE"]\n`;
    await using box = machine({ [CODEX]: old });
    await box.edit("--yes");
    expect(box.toml(CODEX).mcp_servers.localagentbridge).toMatchObject({
      args: [program("server"), "--tools", "all"],
      tool_timeout_sec: 9000,
      env: { A: "1" },
      env_vars: expect.arrayContaining(["MINE", "LAB_CONFIG"]),
    });
  });

  it("asks about each change, and makes only those accepted", async () => {
    await using box = machine({ [CODEX]: "" });
    const { code, stdout } = await box.cli(["setup"], { stdin: "what?\ny\nn\n" });
    expect(code).toBe(0);
    expect(stdout).toContain("+ [mcp_servers.localagentbridge]");
    expect(box.read(CODEX)).toContain("localagentbridge");
    expect(box.has(".codex/AGENTS.md")).toBe(false);
  });

  it("changes nothing when nobody answers", async () => {
    await using box = machine(lived);
    expect(await box.setup()).toMatchObject({ code: 1, stderr: expect.stringContaining("--yes") });
    expect(box.snapshot()).toEqual(lived);
  });

  it("leaves a file that it cannot follow, names it, and goes on to the others", async () => {
    const broken = { [CODEX]: "model = \n", ".gemini/settings.json": Buffer.from("\uFEFF{}", "utf16le") };
    await using box = machine({ ...broken, ".cursor/mcp.json": "{}" });
    const before = box.snapshot();
    const { code, stderr } = await box.edit("--yes");
    expect(code).toBe(1);
    expect(stderr).toMatch(/config\.toml: line \d is not TOML.*settings\.json: it is not UTF-8/s);
    expect(box.read(".cursor/mcp.json")).toContain("localagentbridge");
    expect((await box.edit("--undo", "--yes")).code).toBe(0);
    expect(box.snapshot()).toEqual(before);
  });

  it("names a file that is too large, too deep or a pipe, and leaves it", async () => {
    await using box = machine({ [CODEX]: "# mine\n".repeat(200_000), ".cursor/mcp.json": "[".repeat(100_000) });
    mkdirSync(join(box.home, ".gemini"));
    execFileSync("mkfifo", [join(box.home, ".gemini/settings.json")]);
    const before = box.snapshot();
    const { stderr, code } = await box.edit("--yes");
    expect(code).toBe(1);
    expect(stderr).toMatch(/larger than 1 MiB.*not a regular file.*nested too deeply/s);
    expect((await box.edit("--undo", "--yes")).code).toBe(0);
    expect(box.snapshot()).toEqual(before);
  });

  it("keeps a linked file a link, with its mode", async () => {
    await using box = machine({ "dotfiles/codex.toml": "# mine\n", ".codex/keep": "" });
    chmodSync(join(box.home, "dotfiles/codex.toml"), 0o640);
    symlinkSync(join(box.home, "dotfiles/codex.toml"), join(box.home, CODEX));
    await box.edit("--yes", "--no-policy");
    expect(lstatSync(join(box.home, CODEX)).isSymbolicLink()).toBe(true);
    expect(statSync(join(box.home, CODEX)).mode & 0o777).toBe(0o640);
    expect(box.read("dotfiles/codex.toml")).toContain("localagentbridge");
    expect(box.has(".codex/AGENTS.md")).toBe(false);
  });

  it("uses the agent's own command, and reports its refusal", async () => {
    await using box = machine();
    box.addProgram(
      "claude",
      `console.error("blocked by policy:", process.argv.slice(2, 7).join(" ")); process.exit(1)`,
    );
    const { code, stderr } = await box.edit("--yes");
    expect(code).toBe(1);
    expect(stderr).toContain("blocked by policy: mcp add-json --scope user localagentbridge");
    expect(box.has(".claude.json")).toBe(false);
  });

  it("hides no instructions behind a new file, and keeps lines that another agent still reads", async () => {
    await using box = machine({ ".claude/CLAUDE.md": "Mine.\n", ".config/opencode/opencode.json": "{}" });
    await box.edit("--yes");
    expect(box.has(".config/opencode/AGENTS.md")).toBe(false);
    expect((await box.edit("--undo", "--yes", "--client", "opencode")).stdout).toContain(
      "Still registered with Claude",
    );
    expect(box.read(".claude/CLAUDE.md")).toContain("LocalAgentBridge");
    expect(existsSync(box.json(".claude.json").mcpServers.localagentbridge.command)).toBe(true);
  });

  it("--purge deletes our files and none that share their folders, even with a broken configuration", async () => {
    await using box = machine({ [CODEX]: "" });
    await box.setup("--yes");
    await box.cli(["collector", "--once"]);
    await (await box.connect()).client.listTools();
    writeFiles(box.env.LAB_CACHE_DIR!, { "last-cleanup.7.tmp": "" });
    writeFiles(box.root, { "data/thesis.txt": "mine", [`home/${CONFIG}`]: "no_such_key = 1" });
    expect((await box.setup("--undo", "--purge", "--yes")).code).toBe(0);
    expect(box.snapshot()).toEqual({ [CODEX]: "" });
    expect(readdirSync(join(box.root, "data"))).toEqual(["thesis.txt"]);
    expect(readdirSync(join(box.root, "cache"))).toEqual([]);
  });

  it("the launcher outlives the Node that ran setup", async () => {
    await using box = machine();
    const [gone, launcher] = [join(box.root, "it's old"), join(box.root, "launcher")];
    symlinkSync(process.execPath, gone);
    writeFileSync(launcher, nodeScript(gone), { mode: 0o755 });
    const start = () => execFileSync(launcher, ["-p", "'old node'"], { env: box.env, encoding: "utf8" });
    box.addProgram("node", "console.log('node on PATH')");
    expect(start()).toBe("old node\n");
    rmSync(gone);
    expect(start()).toBe("node on PATH\n");
  });

  it.each([
    [["--purge"], "--undo"],
    [["--undo", "--hooks"], "--undo takes only"],
    [["--client", "emacs"], "one of codex"],
    [["--profile", "huge"], "starter"],
    [["--endpoint", "ftp://127.0.0.1"], "--endpoint needs a URL"],
    [["--model", "big:120b-cloud"], "cloud-hosted"],
    [["--allow", "nowhere"], "needs a folder"],
  ])("refuses %j and writes nothing", async (args, cause) => {
    await using box = machine({ [CODEX]: "" });
    const { code, stderr } = await box.setup("--yes", ...args);
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(box.snapshot()).toEqual({ [CODEX]: "" });
  });
});
