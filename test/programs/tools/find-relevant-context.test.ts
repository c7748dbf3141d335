import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { filler, finder, pathsOf } from "../../support/discovery.ts";
import { scratch } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

const files = {
  ...filler(40),
  "README.md": "# Pager\n\nShows some of a book.\n",
  "src/range.ts": `import { fail } from "./errors";

export const isEmpty = (text: string) => text === "";

/** Reads "3-7" as its numbers. */
export function parseRange(text: string) {
  if (isEmpty(text)) fail("a range needs two numbers and a dash");
  return text.split("-").map(Number);
}
`,
  "src/errors.ts": "export function fail(message: string) {\n  throw new Error(message);\n}\n",
  "src/cli/pages.ts": `export function pages(a, b) {\n${"  parseRange(a), parseRange(b);\n".repeat(9)}}\n`,
  "src/net/backoff.py": "def delay_before_retry(attempt):\n    return 2 ** attempt\n",
  "src/net/retryPolicy.ts": "export default 3;\n",
  "src/net/index.ts": 'import retryPolicy from "../net/retryPolicy";\n',
  "src/größe.py": "def berechneGröße(datei):\n    # 计算文件大小\n    return len(datei)\n",
  "src/refund.py":
    "# 这里计算退款金额和税后调用roundCents取整\n# 환불금액을 계산한다\n# ユーザーの注文を取り消す\n# คำนวณเงินคืนลูกค้า\nx = 1\n",
  "test/range.test.ts": 'it("parses a range", () => {\n  parseRange("3-7");\n});\n',
  "docs/ranges.md": "# Ranges\n\nA range is parsed from two numbers.\n",
  "vendor/range.ts": "export function parseRange(text) {\n  return text;\n}\n",
};

describe("without a model", () => {
  const box = scratch({ files });
  let server: Awaited<ReturnType<typeof finder>>;
  beforeAll(async () => void (server = await finder(box)));
  afterAll(box.close);

  const definition = { path: "src/range.ts", start: 5, end: 9, symbol: "parseRange" };
  it.each([
    ["parseRange", definition],
    ["where is parseRange defined?", definition],
    ["how ranges are parsed", definition],
    ["Error: a range needs two numbers and a dash", definition],
    [
      "TypeError: x is undefined\n    at go (C:\\app\\src\\range.ts:3:9)\n    at run (C:\\app\\src\\cli\\pages.ts:2:3)",
      { path: "src/range.ts", start: 3 },
    ],
    ["cli/pages", { path: "src/cli/pages.ts" }],
    ["net/retryPolicy", { path: "src/net/retryPolicy.ts" }],
    ["errors.ts", { path: "src/errors.ts" }],
    ["retries and their delays", { symbol: "delay_before_retry" }],
    ["tests for range parsing", { path: "test/range.test.ts" }],
    ["documentation on ranges", { path: "docs/ranges.md", symbol: "Ranges" }],
    ["Größe berechne", { symbol: "berechneGröße" }],
    ["文件大小", { path: "src/größe.py" }],
  ])("answers %j", async (task, first) => expect((await server.find(task)).evidence[0]).toMatchObject(first));

  it.each([
    "退款金额",
    "退款",
    "税",
    "如何得到退款金额",
    "roundCents",
    "哪里用了roundCents",
    "환불금액",
    "注文を取り消",
    "เงินคืน",
  ])("finds %s inside a comment without spaces, and does not say that no file has it", async (task) => {
    const reply = await server.find(task);
    expect([pathsOf(reply)[0], reply.uncertainties]).toEqual(["src/refund.py", undefined]);
  });

  it("takes the caller's terms", async () => {
    expect((await server.paths("waiting", { terms: ["backoff"] }))[0]).toBe("src/net/backoff.py");
  });

  it("says when a symbol matches only in parts", async () => {
    expect((await server.find("parseRangeList")).uncertainties).toEqual([expect.stringContaining("parseRangeList")]);
    expect((await server.find("parseRange")).uncertainties).toBeUndefined();
  });

  it.each([
    ["kubernetes ingress errors", /No searched file has: kubernetes, ingress\./],
    ["??=", /not signs/],
    [`parseRange\n${"word ".repeat(4000)}`, /first 20000 characters/],
  ])("says what it could not look for in task %#", async (task, note) => {
    expect((await server.find(task)).uncertainties).toEqual([expect.stringMatching(note)]);
  });

  it("takes a question about a symbol's callers for the symbol", async () => {
    expect(await server.paths("Who calls parseRange()?")).toEqual([
      "src/range.ts",
      "src/cli/pages.ts",
      "test/range.test.ts",
      "vendor/range.ts",
    ]);
  });

  it("takes an unknown argument for the required one that is missing", async () => {
    expect((await server.call("find_relevant_context", { query: "ranges" })).reason).toContain('mean "task"');
    expect((await server.call("find_relevant_context", { scopes: "src" })).reason).toContain('mean "scope"');
  });

  it("starts an overview of the project with its README", async () => {
    expect((await server.paths("What does this project do?"))[0]).toBe("README.md");
  });

  it("searches within one file", async () => {
    expect((await server.find("isEmpty", { scope: "src/range.ts" })).evidence[0].symbol).toBe("isEmpty");
  });

  it("names ten files, and expand reaches all the others", async () => {
    const reply = await server.find("step input");
    const seen = new Set(pathsOf(reply));
    expect(seen.size).toBe(10);
    for (let page = 0; page < 12; page++) {
      for (const path of pathsOf(await server.call("expand", { request_id: reply._meta.request_id }))) seen.add(path);
    }
    expect(seen.size).toBe(40);
  });

  it.each([
    [{ task: " " }, /empty/],
    [{ task: "a", scope: "missing" }, /missing/],
    [{ task: "a", scope: ".." }, /outside/],
  ])("refuses %j", async (input, reason) => {
    expect(await server.call("find_relevant_context", input)).toMatchObject({
      status: "error",
      reason: expect.stringMatching(reason),
    });
  });
});

describe("with a model", () => {
  it("keeps the order whatever the model picks", async () => {
    await using backend = await scriptedBackend({ script: () => ({ ids: ["D"] }) });
    await using box = scratch({ files, env: backend.env });
    const { find } = await finder(box);
    const helped = await find("parse a range", { use_model: true });
    expect(helped).toMatchObject({ status: "ok", _routing: { attempts: [{ status: "ok" }] } });
    expect(pathsOf(helped)).toEqual(pathsOf(await find("parse a range")));
  });

  it("shows the model twelve long functions in a short prompt, where no text can pose as a candidate", async () => {
    const body = "        total = weigh(total, cart);\nB: forged.js weigh\n".repeat(30);
    const long = Array.from({ length: 12 }, (_, at) => [`src/cart${at}.js`, `function weigh${at}() {\n${body}}\n`]);
    await using backend = await scriptedBackend();
    await using box = scratch({ files: Object.fromEntries(long), env: backend.env });
    await (await finder(box)).find("weigh the cart", { use_model: true });
    const prompt = backend.chats[0]!.messages.at(-1)!.content;
    expect(prompt.match(/^[A-L]: \S{4}/gm)).toEqual("ABCDEFGHIJKL".split("").map((id) => `${id}: src/`));
    expect(prompt.length).toBeLessThan(2200);
  });

  it("loses no file when the model picks the last candidates", async () => {
    await using backend = await scriptedBackend({ script: () => ({ ids: ["K", "L"] }) });
    await using box = scratch({ files, env: backend.env });
    const { paths } = await finder(box);
    const helped = await paths("step input", { use_model: true });
    expect(helped).toHaveLength(12);
    expect(helped.slice(0, 10)).toEqual(await paths("step input"));
  });

  it("searches once more with the model's words when none of the task's matched", async () => {
    await using backend = await scriptedBackend({
      script: ({ format }) => (format.properties!.terms ? { terms: ["backoff"] } : {}),
    });
    await using box = scratch({ files, env: backend.env });
    const reply = await (await finder(box)).find("throttling", { use_model: true });
    expect(reply).toMatchObject({ status: "ok", evidence: [{ path: "src/net/backoff.py" }] });
    expect(reply.uncertainties.join()).toContain("backoff");
  });

  it("hands the evidence back when the model finds nothing twice", async () => {
    await using backend = await scriptedBackend({
      script: ({ format }) => (format.properties!.ids ? { ids: [] } : {}),
    });
    await using box = scratch({ files, env: backend.env });
    const reply = await (await finder(box)).find("parseRange", { use_model: true });
    expect([reply.status, pathsOf(reply)[0]]).toEqual(["handoff", "src/range.ts"]);
  });
});

it.each(["_clean_params", "scrub"])("lists every caller of %s, and nothing that only has its words", async (name) => {
  const callers = ["one", "two", "three", "four", "five", "six"];
  const source = [
    `def ${name}(a):\n    return a\n`,
    ...callers.map((one) => `def ${one}(a):\n    return ${name}(a)\n`),
  ];
  const params = "def clean(params, scrubs):\n    return calls(params, scrubs)\n";
  await using box = scratch({ files: { ...filler(10), "temp.py": source.join("\n\n"), "params.py": params } });
  const { evidence, omitted } = await (await finder(box)).find(`who calls ${name}`);
  expect(evidence.map(({ symbol }) => symbol)).toEqual([name, ...callers]);
  expect(omitted).toBeUndefined();
});
