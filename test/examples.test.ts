import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, it } from "vitest";
import { POLICY } from "../src/domain/setup/policy.ts";
import { repository, scratch, writeFiles } from "./support/scratch.ts";

const read = (path: string) => readFileSync(join(repository, path), "utf8");

it("the manual quotes the policy that setup writes", () => expect(read("docs/policy.md")).toContain(POLICY));

it.each([
  ["codex.toml", parse(read("examples/codex.toml")).mcp_servers],
  ["claude_code.json", JSON.parse(read("examples/claude_code.json")).mcpServers],
  ["generic.json", JSON.parse(read("examples/generic.json")).mcpServers],
])("both servers of %s read a file of the project", async (_, { localagentbridge: bridge, "local-worker": worker }) => {
  await using box = scratch();
  const cwd = join(box.home, "projects", "shop");
  writeFiles(cwd, { "a.txt": "The disk is full.\n" });
  expect(Object.keys(JSON.parse(read("package.json")).bin)).toEqual(
    expect.arrayContaining([bridge.command, worker.command]),
  );

  const first = await box.connect({ cwd, args: bridge.args.slice(1), env: bridge.env });
  expect(await first.raw("summarize_context", { task: "disk", file_paths: ["a.txt"] })).toContain("The disk is full.");
  const env = { ...worker.env, LOCAL_LLM_BASE_URL: "http://127.0.0.1:0" };
  const second = await box.connect({ cwd, args: ["--tools", "worker"], env });
  expect(await second.raw("delegate_file", { objective: "disk", path: "a.txt" })).toContain("The disk is full.");
});
