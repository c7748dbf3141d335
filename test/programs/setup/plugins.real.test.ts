import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it } from "vitest";
import { commandScript } from "../../../src/domain/setup/launcher.ts";
import { POLICY } from "../../../src/domain/setup/policy.ts";
import { claude, gemini } from "../../support/agents.ts";
import { callBridge, codex, resultsOf, shell, trustHooks } from "../../support/codex.ts";
import { CAUSE, logOf } from "../../support/long-log.js";
import { program, repository, scratch } from "../../support/scratch.ts";

const ID = "localagentbridge@localagentbridge";
const files = { "long.log": logOf(200_000) };
const question = { task: "Why did the backup fail?", file_paths: ["long.log"], use_model: false };

/** Puts the command on the box's PATH, as `npm install --global` does, and gives its folder. */
function installCommand(box) {
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  const script = commandScript(process.execPath, program("localagentbridge"), process.platform);
  writeFileSync(join(bin, "localagentbridge"), script, { mode: 0o755 });
  box.env.PATH = bin + delimiter + box.env.PATH;
  return bin;
}

const policiesIn = (request: object) => JSON.stringify(request).split(JSON.stringify(POLICY).slice(1, -1)).length - 1;

async function expectRecognised(cli, client: string) {
  const { stdout } = await cli(["setup", "--yes", "--hooks", "--client", client]);
  expect(stdout).toContain("It has the plugin, so nothing is added.");
  expect((await cli(["doctor"])).stdout).toMatch(/^ok .* plugin +installed/m);
}

it("Claude Code installs the plugin, and has the tools, the policy and the hooks once", async () => {
  const tool = "mcp__plugin_localagentbridge_bridge__summarize_context";
  await using session = await claude.start({
    files,
    script: [{ name: tool, input: question }, claude.shell("cat long.log")],
  });
  installCommand(session);
  for (const args of [
    ["validate", repository],
    ["marketplace", "add", repository],
    ["install", ID],
  ])
    expect(await session.agent(["plugin", ...args])).toMatchObject({ code: 0 });
  await expectRecognised(session.cli, "claude");

  const [answer, digest] = await session.results("--allowedTools", tool);
  expect(answer).toContain(CAUSE);
  expect(digest).toContain(CAUSE);
  expect(session.tools().filter((name) => name.endsWith("summarize_context"))).toEqual([tool]);
  expect(policiesIn(session.requests[0])).toBe(1);
});

it("Gemini CLI installs the extension, and has the tools, the policy and the hook once", async () => {
  const script = [gemini.callBridge("summarize_context", question), gemini.shell("cat long.log")];
  await using session = await gemini.start({ files, script });
  installCommand(session);
  const install = ["extensions", "install", join(repository, "plugins", "gemini"), "--consent"];
  expect(await session.agent(install, "y\n")).toMatchObject({ code: 0 });
  await expectRecognised(session.cli, "gemini");

  const [answer, digest] = await session.results("--allowed-tools", "mcp_localagentbridge_summarize_context");
  expect(answer).toContain(CAUSE);
  expect(digest).toContain(CAUSE);
  expect(policiesIn(session.requests[0])).toBe(1);
});

it("Codex installs the plugin, has the tools, the policy and the hooks, and reads an added folder", async () => {
  await using box = scratch({ files });
  const bin = installCommand(box);
  writeFileSync(join(bin, "pytest"), `#!/bin/sh\ncat long.log\nexit 1\n`, { mode: 0o755 });
  const elsewhere = { ...question, file_paths: [join(box.project, "long.log")] };
  const script = [
    callBridge("summarize_context", question),
    shell("pytest"),
    callBridge("summarize_context", elsewhere),
  ];
  const top = 'allow_login_shell = false\nsandbox_mode = "workspace-write"\nmcp_optional_startup_grace_ms = 10000';
  const { PATH, OLLAMA_HOST } = box.env;
  using session = await codex({ files, script, top, env: { PATH, OLLAMA_HOST } });
  const config = join(session.codexHome, "config.toml");
  writeFileSync(config, readFileSync(config, "utf8").replace("\nplugins = false", ""));
  for (const args of [
    ["marketplace", "add", repository],
    ["add", ID],
  ])
    expect(await session.codex(["plugin", ...args])).toMatchObject({ code: 0 });
  await expectRecognised((args) => box.cli(args, { env: { CODEX_HOME: session.codexHome } }), "codex");

  await trustHooks(session);
  await session.exec("Go.", "--add-dir", box.project);
  const results = resultsOf(session.requests.at(-1));
  expect(results).toEqual(Array(3).fill(expect.stringContaining(CAUSE)));
  expect(results[1].length).toBeLessThan(4000);
  expect(policiesIn(session.requests[0])).toBe(1);
});
