import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { bridge, paragraphs, rowsOf } from "../../support/bridge.ts";
import { writeFiles } from "../../support/scratch.ts";

const files = { "a.txt": paragraphs(120) };
const ask = { task: "the item", file_paths: ["a.txt"], use_model: false };
const numbersIn = (reply) => JSON.stringify(reply.evidence ?? []).match(/n\d+x/g) ?? [];

it("pages through everything that was omitted", async () => {
  await using lab = await bridge({ files });
  let reply = await lab.call("summarize_context", ask);
  const { request_id } = reply._meta;
  const seen = new Set(numbersIn(reply));
  for (let page = 0; reply.evidence && page < 60; page++) {
    reply = await lab.call("expand", { request_id });
    for (const number of numbersIn(reply)) seen.add(number);
  }
  expect(seen.size).toBe(120);
  expect(reply.uncertainties[0]).toContain("Nothing more");
});

it("reads by query and by range, from the command line too, until the file changes", async () => {
  await using lab = await bridge({ files });
  const { request_id } = (await lab.call("summarize_context", ask))._meta;
  expect(numbersIn(await lab.call("expand", { request_id, query: "n77x" }))[0]).toBe("n77x");
  expect((await lab.call("expand", { request_id, path: "a.txt", start: 21, end: 21 })).evidence).toMatchObject([
    { start: 21, text: files["a.txt"].split("\n")[20] },
  ]);
  expect((await lab.box.cli(["expand", request_id, "--start", "5", "--end", "5"])).stdout).toContain("n2x");
  lab.box.write({ "a.txt": "rewritten" });
  expect((await lab.call("expand", { request_id, start: 1 })).reason).toContain("a.txt has changed");
  expect((await lab.call("expand", { request_id: "../../etc" })).reason).toContain("unknown or has expired");
});

it("returns the evidence as pending, and collects the answer later from another process", async () => {
  const { promise: said, resolve: say } = Promise.withResolvers();
  await using lab = await bridge({ files, config: "wait_seconds = 0.5", script: () => said });
  const pending = await lab.call("summarize_context", { ...ask, use_model: true });
  expect(pending).toMatchObject({
    status: "pending",
    next: expect.stringContaining("expand"),
    evidence: expect.any(Array),
  });
  const { request_id } = pending._meta;
  expect((await lab.call("expand", { request_id })).status).toBe("pending");
  say({ answer: "Late, but here." });
  await vi.waitFor(
    () => expect(rowsOf(lab.box, `SELECT status FROM calls WHERE id = '${request_id}'`)).toEqual([{ status: "ok" }]),
    10_000,
  );
  expect(await (await lab.box.connect()).call("expand", { request_id })).toMatchObject({
    status: "ok",
    answer: "Late, but here.",
  });
});

it("has the model read every passage when thorough, and passes on each finding once", async () => {
  const script = async ({ messages }) => {
    await sleep(100);
    const found = [...messages[1].content.matchAll(/id="(\w+)".*\nThe item number (n\d+x)/g)];
    return { items: found.map((match) => match[2]) };
  };
  await using lab = await bridge({ files, config: "wait_seconds = 0.4", script });
  let reply = await lab.call("summarize_context", { task: "List every item", file_paths: ["a.txt"], thorough: true });
  expect(reply.status).toBe("pending");
  const { request_id } = reply._meta;
  const claims = [];
  for (let page = 0; page < 100; page++, reply = await lab.call("expand", { request_id })) {
    claims.push(...(reply.findings ?? []).map(({ claim }) => claim));
    if (reply.status === "ok" && !reply.omitted?.findings) break;
  }
  expect([claims.length, new Set(claims).size]).toEqual([120, 120]);
  expect(lab.backend.chats.every(({ messages }) => messages[1].content.length < 5300)).toBe(true);
});

it("gives calls made at once a page each", async () => {
  await using lab = await bridge({ files });
  const { request_id } = (await lab.call("summarize_context", ask))._meta;
  const pages = await Promise.all([1, 2, 3].map(() => lab.call("expand", { request_id })));
  expect(new Set(pages.map((page) => numbersIn(page)[0])).size).toBe(3);
});

it("reaches the passages that a search left out", async () => {
  const source = Array.from(
    { length: 60 },
    (_, at) => `export function n${at}x() {\n${"  step();\n".repeat(20)}  return ${at};\n}\n`,
  ).join("\n");
  await using lab = await bridge({ files: { "many.js": source } });
  const first = await lab.call("find_relevant_context", { task: "function return step", use_model: false });
  const seen = new Set(numbersIn(first));
  for (let page = 0; page < 5; page++)
    for (const name of numbersIn(await lab.call("expand", { request_id: first._meta.request_id }))) seen.add(name);
  expect(seen.size).toBeGreaterThan(20);
});

it("reads a path in the folder that was searched, and never in another project", async () => {
  await using lab = await bridge({ files: { "docs/a.md": "the project's own" }, env: { ALLOWED_PATHS: "../other" } });
  const other = join(lab.box.root, "other");
  writeFiles(other, { "docs/a.md": "the other's needle" });
  const { request_id } = (await lab.call("find_relevant_context", { task: "needle", scope: other, use_model: false }))
    ._meta;
  expect((await lab.call("expand", { request_id, path: "docs/a.md" })).evidence[0].text).toBe("the other's needle");
  const elsewhere = await lab.box.cli(["expand", request_id, "--query", "needle"], {
    cwd: other,
    env: { LAB_CONFIG: "" },
  });
  expect(elsewhere).toMatchObject({ code: 1, stderr: expect.stringContaining("Expand it from there") });
});
