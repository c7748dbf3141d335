import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { claude, gemini, opencode } from "../../support/agents.ts";
import { call, code, codex, resultsOf, trustHooks } from "../../support/codex.ts";
import { CAUSE, logOf } from "../../support/long-log.js";
import { scratch, writeFiles } from "../../support/scratch.ts";

const other = { command: process.execPath, args: [join(import.meta.dirname, "../../support/other-server.js")] };
const files = { "long.log": logOf(200_000), "short.log": logOf(20_000) };
const DIGEST = "LocalAgentBridge's digest";

const dump = (name: string, chars: number) => ({ name, input: { chars } });

/** A step that asks for the line before the cause, in the result that was shortened first. */
const expandStep = (agent) => (results: string[]) =>
  agent.callBridge("expand", { request_id: /run-[a-z\d]{10}/.exec(results[0])?.[0], start: 833, end: 834 });

function expectDigest(result: string) {
  expect(result).toContain(DIGEST);
  expect(result).toContain(CAUSE);
  expect(result).not.toMatch(/^\[error\]|\bpassed\b/);
  expect(result.length).toBeLessThan(3300);
}

function expectWhole(result: string, chars: number) {
  expect(result).toContain(logOf(chars));
  expect(result).not.toContain(DIGEST);
}

it("Claude Code gets digests of what it would spill, and the rest through expand", async () => {
  const name = "mcp__other__dump";
  const steps = [claude.shell("cat long.log"), claude.shell("cat short.log"), dump(name, 300_000), dump(name, 49_900)];
  await using session = await claude.start({ files, script: [...steps, expandStep(claude), dump(name, 60_000)] });
  writeFiles(session.home, {
    ".claude.json": JSON.stringify({ mcpServers: { other: { ...other, alwaysLoad: true } } }),
  });
  await session.cli(["setup", "--yes", "--hooks", "--client", "claude"]);
  const [command, short, reply, fitting, rest] = await session.results("--allowedTools", "mcp__other");
  [command, reply].forEach(expectDigest);
  expectWhole(short, 20_000);
  expectWhole(fitting, 49_900);
  expect(rest).toContain(CAUSE);
  // The last digest stands beside Claude Code's own preview.
  expect(JSON.stringify(session.requests.at(-1)).split(DIGEST)).toHaveLength(4);
});

it("Gemini CLI gets digests of what it would cut, as successes and with the exit code", async () => {
  const name = "mcp_other_dump";
  const steps = [
    gemini.shell("cat long.log; exit 3"),
    gemini.shell("cat short.log"),
    dump(name, 200_000),
    dump(name, 39_900),
  ];
  await using session = await gemini.start({ files, script: [...steps, expandStep(gemini)] });
  const settings = JSON.parse(readFileSync(join(session.home, ".gemini/settings.json"), "utf8"));
  const mcpServers = { other: { ...other, trust: true } };
  writeFiles(session.home, { ".gemini/settings.json": JSON.stringify({ ...settings, mcpServers }) });
  await session.cli(["setup", "--yes", "--hooks", "--client", "gemini"]);
  const [command, short, reply, fitting, rest] = await session.results(
    "--allowed-tools",
    "mcp_localagentbridge_expand",
  );
  [command, reply].forEach(expectDigest);
  expect(command).toContain("Exit Code: 3");
  expectWhole(short, 20_000);
  expectWhole(fitting, 39_900);
  expect(rest).toContain(CAUSE);
});

it("OpenCode gets digests of what it would cut, under the limit that the user set", async () => {
  const name = "other_dump";
  const steps = [
    opencode.shell("cat long.log; exit 3"),
    opencode.shell("cat short.log"),
    dump(name, 200_000),
    dump(name, 59_000),
  ];
  await using session = await opencode.start({ files, script: [...steps, expandStep(opencode)] });
  const settings = {
    tool_output: { max_bytes: 60_000 },
    mcp: { other: { type: "local", command: [other.command, ...other.args] } },
  };
  writeFiles(session.home, { ".config/opencode/opencode.json": JSON.stringify(settings) });
  await session.cli(["setup", "--yes", "--hooks", "--client", "opencode"]);
  const [command, short, reply, fitting, rest] = await session.results();
  [command, reply].forEach(expectDigest);
  expect(command).toMatch(/exit\D{1,6}3\b/);
  expectWhole(short, 20_000);
  expectWhole(fitting, 59_000);
  expect(rest).toContain(CAUSE);
});

it("Codex gets a digest of another server's reply that it would cut, but its scripts get the whole", async () => {
  const server = (name: string) => `[mcp_servers.${name}]\ncommand = "${other.command}"\nargs = ["${other.args[0]}"]\n`;
  const config = `${server("scripted")}${server("other")}omit_tools_from = ["deferred", "code_mode"]\n`;
  const script = [
    call("dump", { chars: 200_000 }, "mcp__other"),
    call("dump", { chars: 47_500 }, "mcp__other"),
    code("text((await tools.mcp__scripted__dump({ chars: 200000 })).content[0].text.length)"),
  ];
  await using box = scratch();
  using session = await codex({ config, script, env: { OLLAMA_HOST: box.env.OLLAMA_HOST, TMPDIR: box.env.TMPDIR } });
  await box.cli(["setup", "--yes", "--hooks", "--client", "codex"], { env: { CODEX_HOME: session.codexHome } });
  await trustHooks(session);
  await session.exec("Go.", "--strict-config");
  const [reply, fitting, counted] = resultsOf(session.requests.at(-1));
  expectDigest(reply);
  expectWhole(fitting, 47_500);
  expect(counted).toContain("200000");
});
