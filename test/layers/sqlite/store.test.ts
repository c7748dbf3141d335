import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, it, vi } from "vitest";
import { bridge, rowsOf } from "../../support/bridge.ts";
import { writeFiles } from "../../support/scratch.ts";

const ask = (task = "Which?") => ({ task, text: "CANARY-TEXT is the one." });
const fileOf = ({ box }) => join(box.env.LAB_DATA_DIR, "bridge.db");
const idsIn = ({ box }) => rowsOf(box, "SELECT id FROM calls").map(({ id }) => id);
const answered = async (lab, task?: string) => {
  const reply = await lab.call("summarize_context", ask(task));
  expect(reply.status).toBe("ok");
  return reply._meta.request_id;
};

it("records a call and its final counters in the database and the log, and none of its text", async () => {
  await using lab = await bridge();
  const id = await answered(lab, "CANARY-TASK");
  await lab.call("summarize_context", { task: "x", file_paths: ["CANARY-PATH"] });
  await lab.close();
  // The answer and its second reading.
  expect(rowsOf(lab.box, "SELECT call_id, prompt_tokens, output_tokens, generation_ms FROM attempts")).toEqual([
    { call_id: id, prompt_tokens: 200, output_tokens: 40, generation_ms: 6 },
  ]);
  const folder = lab.box.env.LAB_DATA_DIR;
  expect(readFileSync(join(folder, "bridge.log"), "utf8")).toContain(id);
  for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), "latin1")).not.toContain("CANARY");
});

it("row 23: answers while another process holds the write lock, and records afterwards", async () => {
  await using lab = await bridge();
  await lab.box.cli(["cap", "Large"]);
  using other = new DatabaseSync(fileOf(lab));
  other.exec("BEGIN IMMEDIATE");
  const ids = [await answered(lab, "a"), await answered(lab, "b")];
  await lab.client.ping();
  other.exec("COMMIT");
  await vi.waitFor(() => expect(new Set(idsIn(lab))).toEqual(new Set(ids)), 10_000);
});

it("answers with a damaged database, and leaves it as it is", async () => {
  await using lab = await bridge();
  const damaged = "not a database ".repeat(500);
  writeFiles(lab.box.env.LAB_DATA_DIR, { "bridge.db": damaged });
  await answered(lab);
  await lab.close();
  expect(readFileSync(fileOf(lab), "utf8")).toBe(damaged);
  expect(await lab.box.cli(["cap", "Large"])).toMatchObject({ code: 1, stderr: expect.stringContaining("bridge.db") });
});

it("answers with a newer version's database, and leaves it untouched", async () => {
  await using lab = await bridge();
  mkdirSync(lab.box.env.LAB_DATA_DIR);
  {
    using newer = new DatabaseSync(fileOf(lab));
    newer.exec("CREATE TABLE future (a); PRAGMA user_version = 999");
  }
  const before = readFileSync(fileOf(lab));
  await answered(lab);
  await lab.close();
  expect(readFileSync(fileOf(lab)).equals(before)).toBe(true);
  expect((await lab.box.cli(["cap", "Large"])).stderr).toContain("newer");
});

it("answers when neither of its folders can be made", async () => {
  await using lab = await bridge();
  writeFiles(lab.box.root, { data: "a file is in the way", cache: "and here" });
  await answered(lab);
  await answered(lab);
});

it.runIf(process.platform !== "win32")(
  "starts a new database when the data directory is deleted under it",
  async () => {
    await using lab = await bridge();
    await answered(lab, "a");
    await vi.waitFor(() => expect(idsIn(lab)).toHaveLength(1), 10_000);
    rmSync(lab.box.env.LAB_DATA_DIR, { recursive: true });
    const id = await answered(lab, "b");
    await lab.close();
    expect(idsIn(lab)).toEqual([id]);
  },
);

it("rotates bridge.log within its limit, and drops files past their age", async () => {
  await using lab = await bridge({ env: { LOG_MAX_SIZE_MB: "0.004" } });
  writeFiles(lab.box.env.LAB_DATA_DIR, { "bridge.log.1000000000000": "old" });
  for (let call = 0; call < 60; call++) await answered(lab);
  await lab.close();
  const logs = readdirSync(lab.box.env.LAB_DATA_DIR).filter((name) => name.startsWith("bridge.log"));
  expect(logs).toHaveLength(4);
  expect(logs).not.toContain("bridge.log.1000000000000");
});
