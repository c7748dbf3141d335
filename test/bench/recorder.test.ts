import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { readRun } from "../../bench/trial/record.ts";
import { startRun } from "../../bench/trial/start.ts";
import { repository, scratch } from "../support/scratch.ts";

const keyOf = (reply: string) => /next key (\S+)/.exec(reply)![1]!;

/** A run of two tasks. On the bridge's side its product is a folder that is deleted once the run has begun. */
async function begin(side: "shell" | "bridge") {
  const box = scratch({ files: { "notes.txt": "The boiler is serviced in March.\n" } });
  const file = join(box.root, `${basename(box.root)}.json`);
  const product = join(box.root, "product");
  mkdirSync(product);
  for (const entry of ["bin", "dist", "profiles", "package.json", "node_modules"])
    symlinkSync(join(repository, entry), join(product, entry));
  const tasks = ["t1", "t2"].map((id) => ({ id, prompt: "When is the boiler serviced?", material: box.project }));
  const command = await startRun(file, tasks, side === "bridge" ? product : undefined);
  rmSync(product, { recursive: true });
  const piped = (input: string, ...args: string[]) => spawnSync(command, args, { input, encoding: "utf8" }).stdout;
  const trial = (...args: string[]) => piped("", ...args);
  const close = () => (trial("stop"), box.close());
  return { box, file, tasks, command, trial, piped, [Symbol.asyncDispose]: close };
}

describe.skipIf(process.platform === "win32")("the trial's recorder", () => {
  it("records a shell's steps one at a time, on a copy of the material", async () => {
    await using run = await begin("shell");
    const { trial } = run;
    expect(trial("briefing")).toContain("t2: When is the boiler serviced?");
    expect(trial("briefing")).not.toMatch(/localagentbridge|MCP/i);

    const first = trial("sh", "t1", "cat notes.txt; rm notes.txt; echo gone >&2; exit 3");
    expect(first).toContain("in March.\ngone\n\n[exit 3]");
    expect(existsSync(join(run.box.project, "notes.txt"))).toBe(true);
    expect(trial("sh", "t1", "ls")).toContain("not the current key");
    expect(trial("answer", "t1", "A guess")).toContain("not the current key");
    expect(trial("call", "t2", "expand", "{}")).toContain("no MCP tools");
    expect(trial("again", "t1")).toBe(first);

    const long = run.piped("seq 100000", "sh", "t2");
    expect(long).toMatch(/===\n1\n2\n.*…548895 bytes truncated….*\n100000\n$/s);
    trial("answer", keyOf(first), "March");
    expect(trial("sh", keyOf(first), "ls")).toContain("already answered");
    expect(trial("finish")).toContain("Not answered yet: t2");
    await expect(startRun(run.file, run.tasks)).rejects.toThrow("already a run");
    trial("answer", keyOf(long), "Unknown");
    expect(trial("finish")).toContain("The run is over");

    const recorded = readRun(run.file).tasks.map(({ steps, answer }) => [steps.length, answer]);
    expect(recorded).toEqual([
      [1, "March"],
      [1, "Unknown"],
    ]);
    await expect.poll(() => existsSync(dirname(run.command)), { timeout: 20_000 }).toBe(false);
  });

  it("serves its own copy of the product, and asks what the replies lacked", async () => {
    await using run = await begin("bridge");
    const { trial } = run;
    expect(trial("briefing")).toMatch(/"name":"summarize_context".*## LocalAgentBridge/s);
    expect(trial("call", "t1", "summarize_context", "{task")).toContain("JSON");

    const reply = trial("call", "t1", "summarize_context", '{"task":"boiler","file_paths":["notes.txt"]}');
    expect(reply).toContain("serviced in March");
    const { version } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));
    const shell = trial("sh", "t2", "localagentbridge --version");
    expect(shell).toContain(version);

    expect(trial("note", "t1", "nothing")).toContain("Answer t1 first");
    for (const each of [reply, shell]) trial("answer", keyOf(each), "March");
    expect(trial("finish")).toContain("localagentbridge in t1, t2");
    for (const id of ["t1", "t2"]) trial("note", id, "The year");
    expect(trial("finish")).toContain("The run is over");
    expect(readRun(run.file).tasks[0]).toMatchObject({ steps: [{ tool: "summarize_context" }], note: "The year" });
  });
});
