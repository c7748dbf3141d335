import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { companionIn, DIFF } from "../../support/companion.ts";
import { commit, repositoryWith } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

it("queues a masked report privately, keeps it past a deleted cache, and sends nothing before the user opts in", async () => {
  await using box = scratch();
  const { run, json, submit, statuses } = companionIn(box);
  const { id, text } = await submit({ task_key: "private-key-name", objective: "Check DB_PASSWORD=hunter2hunter2" });
  expect(text).toContain("+    return a-b");
  expect(text).not.toContain("hunter2");

  rmSync(box.env.LAB_CACHE_DIR!, { recursive: true, force: true });
  expect((await json("show", id.slice(0, 8))).text).toBe(text);
  const data = box.env.LAB_DATA_DIR!;
  for (const file of readdirSync(data).filter((name) => name.startsWith("bridge.db"))) {
    expect(readFileSync(join(data, file), "latin1")).not.toMatch(/return a-b|private-key-name/);
  }
  if (process.platform !== "win32")
    expect(statSync(join(data, "companion/reports", id, "report.txt")).mode & 0o777).toBe(0o600);

  expect(await run("start")).toMatchObject({ code: 1, stderr: expect.stringContaining("init-review") });
  expect(await statuses()).toEqual(["queued"]);
});

it("queues a task key once, until that report is cancelled", async () => {
  await using box = scratch();
  const { run, json, submit, statuses } = companionIn(box);
  const [first, second] = await Promise.all([submit({ task_key: "k" }), submit({ task_key: "k" })]);
  expect(second.id).toBe(first.id);
  await run("cancel", first.id);
  expect((await json("show", first.id)).text).toBeNull();
  await submit({ task_key: "k" });
  expect(await statuses()).toEqual(["cancelled", "queued"]);
});

it("refuses a file for the usage review, which would not read it", async () => {
  await using box = scratch();
  const { run, statuses } = companionIn(box);
  const refused = await run("submit", "usage", "--file", "notes.txt");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("file_paths") });
  expect((await run("submit", "usage", "--since", "7d")).code).toBe(0);
  expect(await statuses()).toEqual(["queued"]);
});

it("says so when a queued report's text is gone", async () => {
  await using box = scratch();
  const { run, submit, statuses } = companionIn(box);
  await submit();
  await run("init-review", "--codex-exe", process.execPath);
  rmSync(join(box.env.LAB_DATA_DIR!, "companion/reports"), { recursive: true });
  expect(await run("start")).toMatchObject({ code: 1, stdout: expect.stringContaining("deleted or altered") });
  expect(await statuses()).toEqual(["lost"]);
});

it("holds back a run whose HEAD moved, and closes it only when no report is open", async () => {
  await using box = repositoryWith({ "a.ts": "a();\n" });
  const { run, json, submit } = companionIn(box);
  await run("init-review", "--codex-exe", process.execPath);
  const made = await json("create");
  const { id, run: runId } = await submit();
  expect(runId).toBe(made.id);
  box.write({ "a.ts": "b();\n" });
  commit(box);
  expect((await run("submit", "usage")).stderr).toContain("HEAD moved");
  expect((await run("start")).stdout).toContain("queued: HEAD moved");
  expect(await run("finalize")).toMatchObject({ code: 1, stderr: expect.stringContaining(id.slice(0, 8)) });
  await run("cancel", id);
  await run("finalize");
  expect((await json("status")).runs).toEqual([]);
});

it("has the selected model write the report", async () => {
  await using backend = await scriptedBackend({ models: ["qwen3:4b-instruct", "other:1b"] });
  await using box = scratch({ env: backend.env, files: { "fix.diff": DIFF } });
  const { run } = companionIn(box);
  expect((await run("inventory")).stdout).toContain("other:1b");
  expect((await run("select", "absent")).stderr).toContain("not installed");
  await run("select", "other:1b");
  await run("submit", "review_diff", "--file", "fix.diff");
  expect(backend.chats.map(({ model }) => model)).toEqual(["other:1b"]);
});

it("names what is wrong with a request, and queues nothing", async () => {
  await using box = scratch({
    files: { "bad.json": '{"tool": "review_diff", "objectve": "x"}', "own.toml": 'data_dir = "own"' },
  });
  const { run, statuses } = companionIn(box);
  expect((await run("submit", "--request", "bad.json")).stderr).toContain("objective");
  expect((await run("submit", "analyze_code", "--file", "absent.ts")).stderr).toContain("does not exist");
  expect((await run("init-review", "--codex-exe", "./absent")).stderr).toContain("Cannot run");
  expect(
    (await box.cli(["--config", "own.toml", "companion", "submit", "usage"], { env: { LAB_DATA_DIR: "" } })).code,
  ).toBe(0);
  expect(readdirSync(join(box.project, "own/companion/reports"))).toHaveLength(1);
  expect(await statuses()).toEqual([]);
});
