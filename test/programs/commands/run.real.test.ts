import { expect, test } from "vitest";
import { passing, recording } from "../../domain/logs/support.ts";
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
