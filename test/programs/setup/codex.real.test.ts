import { appendFileSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, it } from "vitest";
import { callBridge, codex, NAMESPACE, resultsOf, shell, type Step, toolsOf, trustHooks } from "../../support/codex.ts";
import { realOllama, TINY_CONFIG } from "../../support/ollama.ts";
import { writeFiles } from "../../support/scratch.ts";
import { machine } from "./machine.ts";

const LOG = `${"job finished in time\n".repeat(20_000)}backup failed: the disk is full\n`;
const summarize = callBridge("summarize_context", { task: "Why did the backup fail?", file_paths: ["night.log"] });

// Codex waits one second for a server's tools, which a busy machine can miss.
it(
  "Codex, given only codex-config's output, sees the tools at once and gets a real model's answer",
  { retry: 2 },
  async () => {
    await using ollama = await realOllama();
    await using box = machine({ "lab.toml": `${TINY_CONFIG}wait_seconds = 80\n` });
    const { stdout: config } = await box.cli(["--config", join(box.home, "lab.toml"), "codex-config"]);
    const env = { ...ollama.env, LAB_DATA_DIR: box.env.LAB_DATA_DIR! };
    using session = await codex({ config, env, script: [summarize], files: { "night.log": LOG } });

    const { code, stderr } = await session.exec("Why did the backup fail?", "--strict-config");
    expect(code, stderr).toBe(0);
    expect(toolsOf(session.requests[0]).filter(({ namespace }) => namespace === NAMESPACE)).toHaveLength(8);
    const [result = ""] = resultsOf(session.requests[1]);
    const [, id] = /found: .*\. id (\w{10})\n/.exec(result) ?? [];
    expect(result).toMatch(/\n== night\.log.*\n(?:.*\n)*20001 backup failed: the disk is full/);
    expect(result).toMatch(/Local model \(it saw \d+ of \d+ passages\): ok/);

    using store = new DatabaseSync(join(env.LAB_DATA_DIR, "bridge.db"), { readOnly: true });
    expect(store.prepare("SELECT id FROM calls").all()).toEqual([{ id }]);
    expect(store.prepare("SELECT output_tokens FROM attempts").get()?.output_tokens).toBeGreaterThan(0);
  },
);

/** Codex after `setup --hooks`, with a `pytest` that fails in the middle of a long output. */
async function hooked(script: Step[], rules = "") {
  const box = machine();
  box.addProgram(
    "pytest",
    `const ok = "a passed\\n".repeat(9000); console.log(ok + "FAILED test_tax\\n" + ok); process.exitCode = 1`,
  );
  const env = { PATH: box.bin + delimiter + process.env.PATH, OLLAMA_HOST: box.env.OLLAMA_HOST! };
  const top = 'allow_login_shell = false\nsandbox_mode = "workspace-write"';
  const session = await codex({ script, env, top, files: { "night.log": LOG } });
  const cli = (...args: string[]) => box.cli(args, { env: { CODEX_HOME: session.codexHome } });
  const config = () => readFileSync(join(session.codexHome, "config.toml"), "utf8");
  const before = config();
  writeFiles(session.codexHome, { "rules/default.rules": rules });
  await cli("setup", "--yes", "--hooks");
  await trustHooks(session);
  const results = async () => (await session.exec("Go.", "--strict-config"), resultsOf(session.requests.at(-1)));
  const close = () => (session.close(), box.close());
  return { session, cli, config, before, results, [Symbol.asyncDispose]: close };
}

describe("Codex after setup --hooks", () => {
  it("has the tools and the policy in its first request, and gets digests of plain test commands only", async () => {
    await using user = await hooked([summarize, shell("pytest -q"), shell("pytest -q | cat")]);
    const [summary, digest, piped] = await user.results();
    const [first] = user.session.requests;
    expect(toolsOf(first).map(({ name }) => name)).toContain("summarize_context");
    expect(JSON.stringify(first)).toContain("## LocalAgentBridge");
    expect(summary).toContain("the disk is full");
    expect(digest).toMatch(/"exit_code":1.*FAILED test_tax/s);
    expect(digest!.length).toBeLessThan(4000);
    expect(piped!.length).toBeGreaterThan(30_000);
    expect((await user.cli("doctor")).stdout).toMatch(/ok +Codex registration.*\nok +Codex hook/);

    await user.cli("setup", "--undo", "--yes");
    expect(user.config()).toBe(user.before);
  });

  it.each([
    ["named", `["pytest"]`],
    ["computed, so that the hook cannot see it", `["py" + "test"]`],
  ])("still obeys a rule whose forbidden command is %s", async (_, pattern) => {
    await using user = await hooked([shell("pytest -q")], `prefix_rule(pattern=${pattern}, decision="forbidden")`);
    expect(await user.results()).toEqual([expect.stringMatching(/forbid/)]);
  });

  it("leaves alone what a rule allows, and nothing else", async () => {
    const rule = `prefix_rule(pattern=["pytest", "-x"], decision="allow")`;
    await using user = await hooked([shell("pytest -x"), shell("pytest -q")], rule);
    const [allowed, other] = await user.results();
    expect([allowed!.length > 30_000, other!.length < 4000]).toEqual([true, true]);
  });

  it("works on when the hook is broken", async () => {
    await using user = await hooked([shell("pytest -q")]);
    const launcher = /command = "(.*\/node)"/.exec(user.config())![1]!;
    writeFiles("/", { [launcher]: "#!/bin/sh\nexit 1\n" });
    expect(await user.results()).toEqual([expect.stringContaining("a passed")]);
  });

  it("row 30: still trusts the user's later hook after --undo", async () => {
    await using user = await hooked([]);
    const mine = `\n[[hooks.PreToolUse]]\nmatcher = "Bash"\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "true"\n`;
    appendFileSync(join(user.session.codexHome, "config.toml"), mine);
    await trustHooks(user.session);
    await user.cli("setup", "--undo", "--yes");
    expect(await trustHooks(user.session)).toEqual(["true"]);
    expect(user.config()).not.toContain("localagentbridge");
  });
});
