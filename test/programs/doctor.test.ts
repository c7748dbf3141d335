import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Finding } from "../../src/programs/doctor.ts";
import { writeFiles } from "../support/scratch.ts";
import { scriptedBackend } from "../support/scripted-backend.ts";
import { CONFIG, machine, notLinux } from "./setup/machine.ts";

const CODEX = ".codex/config.toml";
const NO_MODEL = { [CONFIG]: "use_model = false\n" };

/** The exit code, and each finding that is not ok as one line. */
async function doctor(box: ReturnType<typeof machine>) {
  box.addProgram("git", "");
  const { stdout, code } = await box.cli(["doctor", "--json"]);
  const problems = (JSON.parse(stdout) as Finding[]).filter(({ status }) => status !== "ok");
  return { code, problems: problems.map(({ status, check, detail }) => `${status} ${check}: ${detail}`).join("\n") };
}

describe.skipIf(notLinux)("doctor", () => {
  it("is content with what codex-config prints, which writes nothing itself", async () => {
    await using backend = await scriptedBackend();
    await using box = machine({}, backend.env);
    expect(await doctor(box)).toEqual({
      code: 0,
      problems: expect.stringMatching(/^warning Codex registration.*setup$/),
    });

    const { stdout } = await box.cli(["codex-config"]);
    expect(box.snapshot()).toEqual({});
    writeFiles(box.home, { [CODEX]: stdout });
    expect(await doctor(box)).toEqual({ code: 0, problems: "" });
    expect(backend.chats).toEqual([]);
  });

  it("row 19: warns of a short timeout and of hidden tools, and its fix cures both", async () => {
    const added = `[mcp_servers.localagentbridge]\ncommand = "${process.execPath}"\nargs = ["server"]\ntool_timeout_sec = 60\n`;
    await using box = machine({ ...NO_MODEL, [CODEX]: added });
    const { code, problems } = await doctor(box);
    expect(code).toBe(0);
    expect(problems).toMatch(/timeout is 60 s, and a call may need 600 s.*\n.*omit_tools_from.*setup --client codex$/);
    await box.edit("--client", "codex", "--yes");
    expect((await doctor(box)).problems).toBe("");
  });

  it("warns of a plugin beside a registration, and its fix cures that", async () => {
    await using box = machine({ ...NO_MODEL, [CODEX]: "" });
    await box.edit("--yes");
    writeFiles(box.home, { [CODEX]: `${box.read(CODEX)}[plugins."localagentbridge@mine"]\nenabled = true\n` });
    expect((await doctor(box)).problems).toMatch(/twice.*setup --undo --client codex\n.*not on PATH/);
    expect((await box.edit("--undo", "--client", "codex", "--yes")).stdout).toContain(
      "codex plugin remove localagentbridge@mine",
    );
    box.addProgram("localagentbridge", "");
    expect((await doctor(box)).problems).toBe("");
  });

  it("names a full disk", async () => {
    const full = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
      fs.statfsSync = () => ({ blocks: 9, bavail: 0, bsize: 4096 }); syncBuiltinESMExports();`;
    await using box = machine({ ...NO_MODEL, "full.mjs": full });
    box.env.NODE_OPTIONS = `--import ${join(box.home, "full.mjs")}`;
    expect(await doctor(box)).toEqual({ code: 1, problems: expect.stringMatching(/^error data dir.* is full\. Free/) });
  });

  it("notices a command that is gone and a hook that is not trusted yet", async () => {
    await using box = machine({ ...NO_MODEL, [CODEX]: "" });
    await box.edit("--yes", "--hooks");
    expect((await doctor(box)).problems).toMatch(/^warning Codex hook: .*\/hooks/);
    rmSync(join(box.home, ".local/share/localagentbridge-app"), { recursive: true });
    expect((await doctor(box)).problems).toMatch(/node, which does not exist.*\n.*--client codex --hooks/);
  });

  it.each([
    [`model = "absent"`, 1, /error model absent: .*ollama pull absent/],
    [`model = "qwen3:4b"`, 0, /warning model qwen3:4b: It always thinks.*--profile starter/],
    [`[[model_registry]]\nname = "gpt-oss:20b"`, 1, /error model gpt-oss:20b: .*thinking = "low"/],
    [`model = "big:cloud"`, 1, /error model big:cloud: .*cloud/],
    [`num_ctx = 65536`, 0, /Set num_ctx = 32768/],
    [`[adaptive]\nmemory_budget_gb = 1`, 0, /warning model qwen3:4b-instruct: .*GiB/],
    [`provider = "openai_compatible"`, 1, /error endpoint: Ollama .* answers at .*setup --endpoint http/],
    [`endpoint = "http://127.0.0.1:0"`, 1, /error endpoint: .*ollama serve/],
    [`wait_second = 1`, 1, /error config: .*wait_seconds/],
    [`source_root = "gone"`, 1, /error config: source_root/],
  ])("names the fix for %j", async (config, code, problem) => {
    await using backend = await scriptedBackend({ models: ["qwen3:4b-instruct", "qwen3:4b", "gpt-oss:20b"] });
    await using box = machine({ [CONFIG]: config }, backend.env);
    expect(await doctor(box)).toEqual({ code, problems: expect.stringMatching(problem) });
  });

  it("reports a damaged database, a cache that cannot be made and an agent's broken file", async () => {
    await using box = machine({ ...NO_MODEL, ".cursor/mcp.json": "{" });
    writeFiles(box.root, { "data/bridge.db": "not a database".repeat(99), cache: "a file" });
    expect(await doctor(box)).toEqual({
      code: 1,
      problems: expect.stringMatching(
        /error data directory: .*bridge\.db.*\nwarning cache: .*\nwarning Cursor .*not JSON/,
      ),
    });
  });

  it("says which keys of a repository's config.toml are ignored", async () => {
    await using box = machine(NO_MODEL);
    box.write({ "config.toml": `allowed_paths = [".."]\n[roles]\n` });
    expect((await doctor(box)).problems).toContain("may not set allowed_paths");
  });
});
