import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { claude, gemini, opencode } from "../../support/agents.ts";

const files = { "night.log": `${"job finished in time\n".repeat(20_000)}backup failed: the disk is full\n` };
const question = { task: "Why did the backup fail?", file_paths: ["night.log"], use_model: false };

it.each([
  ["claude", claude, []],
  ["gemini", gemini, ["--allowed-tools", "mcp_localagentbridge_summarize_context"]],
  ["opencode", opencode, []],
])("%s has the tools and the policy after setup", async (name, agent, flags) => {
  const script = [agent.shell("wc -l night.log"), agent.callBridge("summarize_context", question)];
  await using session = await agent.start({ script, files });
  expect(await session.cli(["setup", "--yes", "--client", name])).toMatchObject({ code: 0 });

  const [counted, summary] = await session.results(...flags);
  expect(counted).toContain("20001 night.log");
  expect(summary).toContain("the disk is full");
  expect(JSON.stringify(session.requests[0])).toContain("## LocalAgentBridge");
});

it("Claude Code reads the worktree that it has entered, a log that it saved, and its own spill file", async () => {
  const read = (path: string) => claude.callBridge("summarize_context", { ...question, file_paths: [path] });
  const script = [
    read("branch.txt"),
    { name: "EnterWorktree", input: { name: "fix" } },
    claude.shell("echo in the worktree > branch.txt; cat night.log"),
    read("branch.txt"),
    (results) => read(/saved to: (.+)/.exec(results[2])[1]),
    claude.shell('cp night.log "$TMPDIR/copy.log" && echo "$TMPDIR/copy.log"'),
    (results) => read(results[5].trim()),
  ];
  await using session = await claude.start({ script, files: { ...files, "branch.txt": "in the main checkout" } });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: session.project, env: session.env });
  git("add", ".");
  git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start");
  await session.cli(["setup", "--yes", "--client", "claude"]);

  const [before, , , after, spilled, , saved] = await session.results("--allowedTools", "EnterWorktree");
  expect(before).toContain("in the main checkout");
  expect(after).toContain("in the worktree");
  expect(spilled).toContain("the disk is full");
  expect(saved).toContain("the disk is full");
});
