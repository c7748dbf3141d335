import { afterAll, beforeAll, expect, it } from "vitest";
import { paragraphs } from "../../support/bridge.ts";
import { scratch } from "../../support/scratch.ts";

const box = scratch({
  files: { "a.txt": paragraphs(100), "b.txt": "one\n\nthree\nfour\n" },
  env: { LAB_REPLY_FORMAT: "" },
});
let server;
beforeAll(async () => void (server = await box.connect()));
afterAll(box.close);

const ask = (more = {}) => server.raw("summarize_context", { task: "item", file_paths: ["a.txt"], ...more });
const idOf = (text: string) => /\. id (\w+)$/m.exec(text)[1];

it("replies in text by default, and says only once how to get a backend", async () => {
  const [first, second] = [await ask(), await ask()];
  expect(first).toMatch(/^found: \d+ passages\. id \w{10}\n== a\.txt\n1 The item number n0x/);
  expect([first, second].map((text) => text.includes("ollama serve"))).toEqual([true, false]);
  expect(await ask({ task: "zebra" })).toMatch(/^nothing found/);
});

it("takes max_bytes in place of the usual cap, and refuses one that is out of bounds", async () => {
  expect(Buffer.byteLength(await ask({ max_bytes: 9000 }))).toSatisfy((bytes) => bytes > 8000 && bytes <= 9000);
  for (const max_bytes of [0, 799, 30_001])
    expect(await ask({ max_bytes })).toMatch(/^error: max_bytes must be from 800 to 30000/);
  expect(await ask({ max_bytes: 1000.5 })).toMatch(/^error: .*max_bytes/s);
});

it("expands several ranges at once, with their blank lines, and names a bad one", async () => {
  const request_id = idOf(await ask());
  const text = await server.raw("expand", { request_id, ranges: ["b.txt:1-3", "a.txt:199"] });
  expect(text).toMatch(/^found: 2 ranges.*\n== b\.txt\n1 one\n2\n3 three\n== a\.txt\n199 The item number n99x/);
  for (const [range, why] of [
    ["b.txt:3-1", "ends before it starts"],
    ["b.txt:0-1", "before line 1"],
    ["b.txt:x", "not of the form"],
  ])
    expect(await server.raw("expand", { request_id, ranges: [range] })).toMatch(
      new RegExp(`^error: .*${range}.*${why}`),
    );
});

it("lists the arguments that save a call", async () => {
  const listed = Object.fromEntries(
    (await server.client.listTools()).tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)]),
  );
  expect(listed.find_relevant_context).toEqual(
    expect.arrayContaining(["symbols", "trace", "history", "package", "max_bytes"]),
  );
  expect(listed.summarize_context).toEqual(expect.arrayContaining(["sql", "pages", "since", "until"]));
  expect(listed.analyze_test_output).toContain("baseline");
  expect(listed.expand).toEqual(expect.arrayContaining(["ranges", "image"]));
});

it("writes the rest of a review in the order of each file", async () => {
  const hunk = (at: number) =>
    `@@ -${at * 50},1 +${at * 50},1 @@\n-check${at}(total > ${at});\n+check${at}(total ${at % 2 ? ">=" : "> 1 +"} ${at});\n`;
  const diff = `--- a/a.js\n+++ b/a.js\n${Array.from({ length: 40 }, (_, at) => hunk(at + 1)).join("")}`;
  const request_id = idOf(await server.raw("review_diff", { diff, max_bytes: 800, use_model: false }));
  const rest = await server.raw("expand", { request_id, max_bytes: 9000 });
  const lines = Array.from(rest.matchAll(/^(\d+) \+/gm), ([, line]) => Number(line));
  expect(lines.length).toBeGreaterThan(20);
  expect(lines).toEqual(lines.toSorted((a, b) => a - b));
});
