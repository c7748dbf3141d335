import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { expect, it } from "vitest";
import { examples } from "../../support/examples.ts";
import { repository, scratch } from "../../support/scratch.ts";

const commands = readdirSync(join(repository, "src", "programs", "commands"))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => parse(file).name)
  .filter((name) => !["localagentbridge", "local-worker", "hook", "widget"].includes(name));

it("lists every command, and each has --help", async () => {
  await using box = scratch();
  const { stdout } = await box.cli(["--help"]);
  for (const name of commands) {
    expect(stdout).toContain(`  ${name} `);
    expect(await box.cli([name, "--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining(name) });
  }
  expect((await box.cli(["nonsense"])).code).toBe(1);
});

it("ask prints evidence with no backend, says how to add a model, and keeps escapes out of the terminal", async () => {
  await using box = scratch({ files: { "notes.txt": "The port is \u001b[2J4318." } });
  const { code, stdout } = await box.cli(["ask", "Which port?", "notes.txt"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/== notes\.txt\n1 .*4318[^]*localagentbridge setup/);
  expect(stdout).not.toContain("\u001b");
  expect(
    JSON.parse((await box.cli(["ask", "port", "-", "--json", "--no-model"], { stdin: "port 1" })).stdout).evidence[0]
      .text,
  ).toBe("port 1");
  expect(await box.cli(["ask", "port", "absent.txt"])).toMatchObject({
    code: 1,
    stderr: "error: absent.txt does not exist.\n",
  });
});

it("saves a cap that beats the profile's default", async () => {
  await using box = scratch();
  const quality = ["--config", join(repository, "profiles", "quality.toml")];
  expect((await box.cli([...quality, "cap"])).stdout).toBe("Large\n");
  await box.cli(["cap", "medium"]);
  expect((await box.cli([...quality, "cap"])).stdout).toBe("Medium\n");
  expect(await box.cli(["cap", "huge"])).toMatchObject({ code: 1, stderr: expect.stringContaining("Maximum") });
});

it("with the backend down, each reading tool returns unavailable with its evidence", async () => {
  await using box = scratch({ env: { LAB_SOURCE_ROOT: repository } });
  const server = await box.connect();
  const { triage_task, ...reading } = examples;
  for (const [at, [tool, input]] of Object.entries(reading).entries()) {
    const reply = await server.call(tool, input);
    expect(reply.reason.includes("ollama serve"), "only the first reply gives the fix").toBe(at === 0);
    expect(reply).toMatchObject({
      status: "unavailable",
      fallback_recommended: true,
      evidence: expect.arrayContaining([expect.objectContaining({ text: expect.any(String) })]),
    });
  }
  expect(await server.call("triage_task", triage_task)).toMatchObject({
    status: "ok",
    delegation: "delegate_analysis",
  });
});

it("reads the files of a folder, and says which it skipped", async () => {
  await using box = scratch({
    files: {
      "docs/a.txt": "alpha",
      "docs/b.csv": "name\nbeta\n",
      "docs/c.txt": Buffer.from([0, 1]),
      "docs/.env": "beta",
    },
  });
  const reply = JSON.parse((await box.cli(["ask", "beta", "docs", "--json", "--no-model"])).stdout);
  expect(reply.evidence[0].path).toBe("docs/b.csv");
  expect(JSON.stringify(reply)).not.toContain(".env");
  expect(reply.not_read).toEqual([{ files: ["docs/c.txt"], reason: expect.stringContaining("is binary") }]);
});
