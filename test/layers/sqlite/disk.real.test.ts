import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { paragraphs, rowsOf } from "../../support/bridge.ts";
import { pdfOf } from "../../support/documents.ts";
import { scratch } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

const canMount = spawnSync("unshare", ["--mount", "true"]).status === 0;

const files = {
  "notes.txt": paragraphs(60),
  "src/cart.py": "def cart_total(items):\n    return sum(items)\n",
  "run.log": "FAILED test_cart.py::test_total - KeyError: 'price'\n1 failed in 0.1s\n",
  "orders.csv": "region,amount\nNorth,2\nSouth,3\n",
  "report.pdf": pdfOf([["The revenue was 42 million."]]),
};

/** A server whose data, cache and temporary folders share one small disk, and which has recorded one call. */
async function onSmallDisk() {
  await using stack = new AsyncDisposableStack();
  const backend = stack.use(await scriptedBackend());
  const box = stack.use(scratch({ files, env: backend.env }));
  const disk = join(box.root, "disk");
  mkdirSync(disk);
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=2m", "small", disk]);
  stack.defer(() => void execFileSync("umount", ["--lazy", disk]));
  Object.assign(box.env, { LAB_DATA_DIR: join(disk, "data"), LAB_CACHE_DIR: join(disk, "cache"), TMPDIR: disk });
  const first = await box.connect();
  const { request_id } = (await first.call("summarize_context", { task: "item", text: "An item." }))._meta;
  await first.close();
  const owned = stack.move();
  return { box, disk, earlier: request_id, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

/** Calls every kind of tool, and gives the ids of the calls. */
async function useEveryTool(box, { call }) {
  const replies = [
    await call("summarize_context", { task: "item", file_paths: ["notes.txt"] }),
    await call("find_relevant_context", { task: "cart total" }),
    await call("analyze_test_output", { file_paths: ["run.log"], use_model: false }),
    await call("summarize_context", { task: "region", file_paths: ["orders.csv"], use_model: false }),
    await call("summarize_context", { task: "revenue", file_paths: ["report.pdf"] }),
  ];
  for (const reply of replies) expect(reply).toMatchObject({ status: "ok", evidence: expect.any(Array) });
  expect((await call("expand", { request_id: replies[0]._meta.request_id })).evidence).not.toHaveLength(0);
  const failing = "console.log('x\\n'.repeat(50_000) + 'KeyError: price'); process.exitCode = 3";
  expect(await box.cli(["run", "--", process.execPath, "-e", failing])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("KeyError: price"),
  });
  return replies.map(({ _meta }) => _meta.request_id);
}

const recorded = (box) => rowsOf(box, "SELECT id FROM calls").map(({ id }) => id);

describe.runIf(canMount)("every tool answers, and what waited is recorded afterwards", () => {
  it("on a full disk", async () => {
    await using lab = await onSmallDisk();
    const ballast = join(lab.disk, "ballast");
    expect(() => writeFileSync(ballast, Buffer.alloc(2 ** 22))).toThrow("ENOSPC");
    const ids = await useEveryTool(lab.box, await lab.box.connect());
    expect(readdirSync(join(lab.disk, "cache"), { recursive: true }).join()).not.toContain(".tmp");

    rmSync(ballast);
    await vi.waitFor(() => expect(recorded(lab.box)).toEqual(expect.arrayContaining([lab.earlier, ...ids])), 20_000);
    expect(rowsOf(lab.box, "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });

  it("on a read-only disk", async () => {
    await using lab = await onSmallDisk();
    execFileSync("mount", ["-o", "remount,ro", lab.disk]);
    const ids = await useEveryTool(lab.box, await lab.box.connect());

    execFileSync("mount", ["-o", "remount,rw", lab.disk]);
    await vi.waitFor(() => expect(recorded(lab.box)).toEqual(expect.arrayContaining([lab.earlier, ...ids])), 20_000);
  });
});
