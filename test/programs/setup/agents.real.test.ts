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
