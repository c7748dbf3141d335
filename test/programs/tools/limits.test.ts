import { expect, it } from "vitest";
import { scratch } from "../../support/scratch.ts";

const many = (count: number, make: (at: number) => unknown) => Array.from({ length: count }, (_, at) => make(at));

it("refuses arguments past their limits, and names the limit", async () => {
  await using box = scratch();
  const { call } = await box.connect();
  for (const [args, cause] of [
    [{ task: "x".repeat(100_001) }, "The task has 100001 characters; the limit is 100000."],
    [{ terms: many(201, (at) => `t${at}`) }, "terms has 201 entries; the limit is 200."],
    [{ terms: ["x".repeat(1001)] }, "A term has 1001 characters; the limit is 1000."],
    [{ file_paths: many(1001, (at) => `${at}.txt`) }, "file_paths has 1001 files; the limit is 1000."],
    [{ files: many(1001, (at) => ({ path: `${at}.txt`, content: "x" })) }, "files has 1001 files; the limit is 1000."],
  ]) {
    expect(await call("summarize_context", { task: "Which?", text: "This.", ...args })).toEqual({
      status: "error",
      reason: cause,
    });
  }
});

it("refuses more than 64 MB on stdin", async () => {
  await using box = scratch();
  expect(await box.cli(["ask", "Which?", "-"], { stdin: "x".repeat(65 * 2 ** 20) })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("stdin is over 64 MB"),
  });
});

it("is not stalled by another program's config.toml of blank lines", async () => {
  await using box = scratch({ files: { "config.toml": "\n\t".repeat(500_000) } });
  expect((await box.cli(["ask", "Which?", "-", "--no-model"], { stdin: "This." })).code).toBe(0);
});
