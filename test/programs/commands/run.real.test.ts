import { expect, test } from "vitest";
import { passing, recording } from "../../domain/logs/support.ts";
import { claude } from "../../support/agents.ts";
import { callBridge, codex, resultsOf, shell, withBridge } from "../../support/codex.ts";
import { program, scratch } from "../../support/scratch.ts";

const run = `"${process.execPath}" "${program("run")}" -- "${process.execPath}" tests.cjs`;
const log = passing(400) + recording("jest-failed");
const files = {
  "out.txt": log,
  "tests.cjs": 'console.log(require("fs").readFileSync("out.txt", "utf8")); process.exitCode = 3;',
};

test("in Codex's sandbox a run is digested, and the server outside it can expand that", async () => {
  await using box = scratch();
  const { LAB_DATA_DIR = "", LAB_CACHE_DIR = "", TMPDIR = "" } = box.env;
  using session = await codex({
    files,
    env: { TMPDIR },
    ...withBridge({ LAB_DATA_DIR, LAB_CACHE_DIR }),
    script: (request, turn) => {
      const request_id = /expand (run-\w+)/.exec(resultsOf(request).join("\n"))?.[1];
      return [shell(run), callBridge("expand", { request_id, start: 2, end: 2 })][turn];
    },
  });
  await session.exec("Run the tests.", "--sandbox", "workspace-write");
  const [digest, more] = resultsOf(session.requests[2]);
  expect(digest).toContain("outcome: failed (exit code 3)");
  expect(digest).toContain("Cannot read properties of undefined");
  expect(more).toContain("handles case c (2 ms)");
});

test("in Codex's read-only sandbox the command's own output and code arrive", async () => {
  using session = await codex({ files, script: [shell(`${run}; echo "code $?"`)] });
  await session.exec("Run the tests.", "--sandbox", "read-only");
  const [result] = resultsOf(session.requests[1]);
  expect(result).toContain("handles case c (2 ms)");
  expect(result).toContain("code 3");
});

test("in Codex's sandbox the second run knows the first", async () => {
  await using box = scratch();
  using session = await codex({ files, env: { TMPDIR: box.env.TMPDIR! }, script: [shell(run), shell(run)] });
  await session.exec("Run the tests twice.", "--sandbox", "workspace-write");
  expect(resultsOf(session.requests[2])[1]).toContain("Since the last run: 15 unchanged");
});

test("Claude Code, which reads a command's output from a file, gets the digest, and its own redirect every byte", async () => {
  const script = [claude.shell(run), claude.shell(`${run} > copy.txt 2>&1; wc -c < copy.txt`)];
  await using session = await claude.start({ files, script });
  const [digest, size] = await session.results();
  expect(digest).toContain("outcome: failed (exit code 3)");
  expect(Number(size)).toBe(Buffer.byteLength(log) + 1);
});
