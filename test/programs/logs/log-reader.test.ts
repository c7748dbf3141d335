import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { nameOf, passing, recording, repeat } from "../../domain/logs/support.ts";
import { git, repositoryWith } from "../../support/git.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

type Entry = { path?: string; start: number; end: number; text: string };
const textOf = ({ evidence = [] }: { evidence?: Entry[] }) => evidence.map(({ text }) => text).join("\n");

test("a log reads the same gzipped, in UTF-16 and with any line ends", async () => {
  const log = recording("jest-failed");
  const files = {
    "a.log": log,
    "b.log": gzipSync(log),
    "c.log": Buffer.from(`\ufeff${log}`, "utf16le"),
    "d.log": log.replaceAll("\n", "\r\n"),
    "e.log": log.replaceAll("\n", "\r"),
  };
  await using box = scratch({ files });
  const server = await box.connect();
  const replies = [];
  for (const file of Object.keys(files))
    replies.push(await server.call("analyze_test_output", { file_paths: [file], use_model: false }));
  expect(replies[0]).toMatchObject({
    status: "ok",
    outcome: "failed",
    evidence: expect.arrayContaining([expect.objectContaining({ count: 14 })]),
  });
  expect(new Set(replies.map(textOf)).size).toBe(1);
});

test("the source lines of a failure come with it, from inside the root only", async () => {
  await using box = scratch({ files: { "src/cart.js": repeat(9, (at) => `line ${at + 1}`), ".env": "KEY=1\n" } });
  writeFiles(box.root, { "outside.js": "private\n" });
  const failure = (name: string, place: string) => `  ● ${name}\n    ${name}Error: no\n      at run (${place})\n`;
  const output = [
    failure("Far", `${join(box.root, "outside.js")}:1:1`),
    failure("Near", "/home/runner/work/shop/shop/src/cart.js:5:3"),
    failure("Secret", "./.env:1:1"),
  ].join("");
  const reply = await (await box.connect()).call("analyze_test_output", { output, use_model: false });
  expect(reply.evidence.filter(({ path }: Entry) => path)).toEqual([
    { path: "src/cart.js", start: 1, end: 9, text: repeat(9, (at) => `line ${at + 1}`).trim() },
  ]);
});

test("`expand` pages through every failure, and gives a range of lines cleaned", async () => {
  const failure = (at: number) => `\x1b[31mFAIL: test_${nameOf(at)}\x1b[0m\n  KeyError: ${nameOf(at)} is not set\n`;
  await using box = scratch({ files: { "ci.log": passing(50) + repeat(150, failure) } });
  const server = await box.connect();
  const first = await server.call("analyze_test_output", { file_paths: ["ci.log"], use_model: false });
  const { request_id } = first._meta;
  let seen = "";
  for (let page = first; page.evidence; page = await server.call("expand", { request_id })) seen += textOf(page);
  expect(new Set(seen.match(/KeyError: \w+/g)).size).toBe(150);
  expect(textOf(await server.call("expand", { request_id, start: 51, end: 51 }))).toBe("FAIL: test_b");
});

test("of several logs, the worst outcome is the reply's", async () => {
  await using box = scratch({
    files: { "unit.log": recording("jest-passed"), "lint.log": recording("eslint-failed") },
  });
  const reply = await (
    await box.connect()
  ).call("analyze_test_output", { file_paths: ["unit.log", "lint.log"], use_model: false });
  expect(reply.outcome).toBe("failed");
  expect(textOf(reply)).toContain("no-undef");
});

test("a log with NULs is read: after a rotation in place, a power cut, or with one after each line", async () => {
  const log = recording("jest-failed");
  const files = {
    "rotated.log": "\0".repeat(300_000) + log,
    "cut.log": `starting\n${"\0".repeat(4096)}${log}`,
    "marked.log": log.replace(/.{40}\n/g, "$&\0"),
    "zeros.log": "\0".repeat(100_000),
  };
  await using box = scratch({ files });
  const server = await box.connect();
  const read = (file: string) => server.call("analyze_test_output", { file_paths: [file], use_model: false });
  for (const file of ["rotated.log", "cut.log", "marked.log"])
    expect(textOf(await read(file))).toContain("Cannot read properties of undefined");
  expect((await read("zeros.log")).reason).toContain("binary");
});

test("a service's log is read in a window, under any name, and a build's against a baseline", async () => {
  const event = (n: number) =>
    JSON.stringify({ ts: 1_799_053_200 + n, level: "info", msg: n === 700 ? "deployed" : `beat ${n}` });
  const files = {
    "events.jsonl": repeat(3000, event),
    "good.log": `Using node v22.1.0\n${recording("jest-passed")}`,
    "bad.log": `Using node v24.0.1\n${recording("jest-failed")}`,
  };
  await using box = scratch({ files });
  const server = await box.connect();
  const ask = (file: string, more: object) =>
    server.call("summarize_context", { task: "What happened?", file_paths: [file], use_model: false, ...more });
  expect((await ask("events.jsonl", { since: "09:11", until: "09:11" })).evidence).toMatchObject([
    { start: 701, note: "once" },
    { start: 661, count: 59 },
  ]);
  expect((await ask("bad.log", { since: "09:11" })).reason).toContain("has no times");
  const compared = await server.call("analyze_test_output", {
    file_paths: ["bad.log"],
    baseline: "good.log",
    use_model: false,
  });
  expect(textOf(compared)).toContain("Using node v24.0.1\nUsing node v22.1.0");
  const piped = await box.cli(["ask", "What happened?", "-", "--no-model"], { stdin: files["events.jsonl"] });
  expect(piped.stdout).toContain("2 patterns in 3000 lines");
});

test("a failure comes with whole functions: those of its frames, or those that its test calls", async () => {
  const c = `void drop(int *p) {\n  free(p);\n}\n\nint use(int *p) {\n  return *p;\n}\n\nint both(int *p) {\n  drop(p);\n${repeat(6, () => "  wait();")}  return use(p);\n}\n`;
  const files = {
    "calc.c": c,
    "shop/money.py":
      "def half(x):\n    return x / 3\n\n\ndef rounded(x):\n    return int(half(x))\n\n\ndef other():\n    pass\n",
    "tests/test_money.py": "def test_it():\n    assert rounded(4) == 2\n",
  };
  await using box = scratch({ files });
  const server = await box.connect();
  const sourceFor = async (output: string) =>
    (await server.call("analyze_test_output", { output, use_model: false })).evidence.filter(({ path }: Entry) => path);
  const frame = (at: number, name: string, line: number) => `    #${at} 0x1 in ${name} /ci/work/calc.c:${line}\n`;
  const crash = `==1==ERROR: AddressSanitizer: heap-use-after-free\n${frame(0, "use", 6)}${frame(1, "both", 17)}freed by thread T0 here:\n${frame(0, "drop", 2)}${frame(1, "both", 10)}`;
  expect((await sourceFor(crash)).map(({ text }: Entry) => text).sort()).toEqual(c.trim().split("\n\n").sort());
  expect(await sourceFor(crash.replaceAll(/in \w+/g, "in another"))).toEqual([]);
  const failed =
    "____ test_it ____\n>       assert rounded(4) == 2\nE       assert 1 == 2\n\ntests/test_money.py:2: AssertionError\n";
  expect(await sourceFor(failed)).toMatchObject([{ symbol: "rounded", start: 5, end: 6 }, { symbol: "half" }]);
});

const sourceOf = async (files: Record<string, string>, output: string) => {
  await using box = scratch({ files });
  const reply = await (await box.connect()).call("analyze_test_output", { output, use_model: false, max_bytes: 8000 });
  return textOf({ evidence: reply.evidence.filter(({ path }: Entry) => path) });
};

test("a test's calls are followed through its helper or its table, the likelier of two functions first", async () => {
  const files = {
    "shop/bill.py": "def bill(x):\n    return add_postage(x) + add_tax(x)\n",
    "shop/post.py": "def add_postage(x):\n    return x + 99\n",
    "shop/tax.py": "def add_tax(x):\n    return x * 7\n\n\ndef refund(x):\n    return x * 8\n",
    "tests/test_bill.py":
      "def total(x):\n    return bill(x)\n\n\ndef test_postage():\n    assert total(1) == 2\n\n\ndef test_row(rule):\n    assert rule(1) == 2\n",
  };
  const failed = (name: string, given: string, line: number) =>
    `____ ${name} ____\n\n${given}\n\nE       assert 1 == 2\n\ntests/test_bill.py:${line}: AssertionError\n`;
  expect(await sourceOf(files, failed("test_postage", "", 6))).toMatch(
    /^def test_postage[^]*def add_postage[^]*def add_tax/,
  );
  expect(await sourceOf(files, failed("test_row[0]", "rule = <function add_tax at 0x7f>", 10))).toContain("x * 7");
});

const STEPS = ["fold", "trim", "swap", "wrap", ...Array.from({ length: 60 }, (_, at) => `step${nameOf(at)}`)];
const stepOf = (name: string) =>
  `export class ${name[0]!.toUpperCase()}${name.slice(1)} {\n  /** ${"Does its work. ".repeat(20)}*/\n  apply(text) {\n${repeat(12, (at) => `    text = text.slice(${at}); // ${name}`)}    return text;\n  }\n}\n`;
const PIPELINE = {
  "src/steps.js": STEPS.map(stepOf).join("\n"),
  "src/pipe.js":
    "export function pipe(steps, text) {\n  return steps.reduce((all, step) => step.apply(all), text);\n}\n",
  "test/pipe.test.js":
    'test("folds", () => {\n  assert.equal(pipe([new Fold()], "a"), "a");\n});\n\ntest("swaps two lines", () => {\n  const input = `one\ntwo`;\n  assert.equal(pipe([new Swap()], input), "");\n});\n',
};
const SWAP_FAILED = "  ● swaps two lines\n\n    AssertionError: unequal\n\n      at test/pipe.test.js:8:3\n";

test("a failed assertion comes with its test's input, and the one of many like methods that the test is about", async () => {
  const source = await sourceOf(PIPELINE, SWAP_FAILED);
  expect(source).toMatch(/^test\("swaps two lines"[^]*two`;[^]*slice\(11\); \/\/ swap/);
  expect(source).not.toContain("Does its work");
  expect(source.match(/slice\(0\)/g)?.length).toBeLessThan(4);
});

test("a function with uncommitted changes is quoted, though the test does not name it", async () => {
  await using box = repositoryWith(PIPELINE);
  box.write({ "src/steps.js": PIPELINE["src/steps.js"].replace("slice(3); // wrap", "slice(33); // wrap") });
  const reply = await (await box.connect()).call("analyze_test_output", { output: SWAP_FAILED, use_model: false });
  expect(reply.evidence).toContainEqual(
    expect.objectContaining({ symbol: "Wrap.apply", note: "has uncommitted changes" }),
  );
});

test("so is one that the last commit changed, unless that is the first commit", async () => {
  await using box = repositoryWith(PIPELINE);
  const server = await box.connect();
  const marked = async () => {
    const { evidence } = await server.call("analyze_test_output", {
      output: SWAP_FAILED,
      use_model: false,
      max_bytes: 8000,
    });
    return evidence.filter(({ path, note }: Entry) => path && note);
  };
  expect(await marked()).toEqual([]);
  box.write({ "src/steps.js": PIPELINE["src/steps.js"].replace("slice(3); // wrap", "slice(33); // wrap") });
  git(box, "commit", "-qam", "Wrap later");
  expect(await marked()).toMatchObject([{ symbol: "Wrap.apply", note: "changed by the last commit" }]);
});

test("of the functions in a table, the one beside the failed test's word is first, with its row", async () => {
  const rules = repeat(30, (at) => `export function by_${nameOf(at + 10)}(a) {\n  return Math.min(a);\n}\n`);
  const rows = repeat(30, (at) => `  ${at === 20 ? "swaps" : `key${at}`}: by_${nameOf(at + 10)},`);
  const files = {
    "src/rules.js": rules,
    "src/pipe.js": `const RULES_BY_KEY = {\n${rows}};\n\nexport function pipe(key) {\n  return RULES_BY_KEY[key](1);\n}\n`,
    "test/pipe.test.js": `${"\n".repeat(6)}test("swaps two lines", () => {\n  assert.equal(pipe("swaps"), 2);\n});\n`,
  };
  const source = await sourceOf(files, SWAP_FAILED);
  expect(/function by_\w+/.exec(source)?.[0]).toBe(`function by_${nameOf(30)}`);
  expect(source).toContain(`swaps: by_${nameOf(30)}`);
});

test("the details of many failures leave room for the function at fault", async () => {
  const files = {
    "shop/tax.py": `def add_tax(x):\n${repeat(60, (at) => `    x = x + rate_of_${nameOf(at)}(x, rounding=None)`)}    return x * 7\n`,
    "tests/test_tax.py": "def test_tax(x):\n    assert add_tax(x) == 2\n",
  };
  const values = (test: number) => repeat(12, (at) => `E       ${nameOf(test)} ${nameOf(at)} ${"differs ".repeat(6)}`);
  const failed = (at: number) =>
    `____ test_tax[${nameOf(at)}] ____\nE       AssertionError: ${nameOf(at)}\n${values(at)}\ntests/test_tax.py:2: AssertionError`;
  const source = await sourceOf(files, `${repeat(12, failed)}==== 12 failed in 1s ====\n`);
  expect(source.match(/rate_of_/g)).toHaveLength(60);
});

test("memory that one call freed twice brings no other suspect, but a function that was called twice does", async () => {
  const files = {
    "node.c": "void drop(int *p) {\n  free(p);\n  free(p);\n}\n\nvoid clear(int *p) {\n  drop(p);\n  drop(p);\n}\n",
  };
  const stack = (inner: number, outer: number) =>
    `    #0 0x1 in drop /ci/node.c:${inner}\n    #1 0x1 in clear /ci/node.c:${outer}\n`;
  const crash = (second: string) =>
    `==1==ERROR: AddressSanitizer: attempting double-free\n${second}freed by thread T0 here:\n${stack(2, 7)}`;
  expect(await sourceOf(files, crash(stack(3, 7)))).not.toContain("void clear");
  expect(await sourceOf(files, crash(stack(2, 8)))).toContain("void clear");
});

test("a failure in TAP comes with the function that threw, and the constant behind its limit", async () => {
  const files = {
    "src/limits.js": "export const MAX_BODY_SIZE = 2 * 8;\nexport const MAX_DEPTH = 3;\n",
    "src/feed.js":
      "export function feed(size, options) {\n  if (size > options.maxBodySize)\n    throw new Error('large');\n}\n",
  };
  const source = await sourceOf(
    files,
    "not ok 1 - feeds\n  ---\n  location: '/ci/test/feed.js:1:1'\n  error: 'large'\n  stack: |-\n    feed (file:///ci/src/feed.js:3:11)\n  ...\n",
  );
  expect(source).toMatch(/function feed[^]*MAX_BODY_SIZE = 2 \* 8/);
  expect(source).not.toContain("MAX_DEPTH");
});

test("a leak comes with every function of its stack", async () => {
  const names = ["make", "term", "list", "compile"];
  const code = names.map((name) => `int ${name}(void) {\n  return 1;\n}\n`).join("\n");
  const frames = names.map((name, at) => `    #${at} 0x1 in ${name} /ci/calc.c:${4 * at + 2}\n`).join("");
  const output = `==1==ERROR: LeakSanitizer: detected memory leaks\n\nDirect leak of 8 byte(s) in 1 object(s) allocated from:\n${frames}`;
  expect((await sourceOf({ "calc.c": code }, output)).match(/^int /gm)).toHaveLength(4);
});

test("a bad read comes with the table that its line indexes", async () => {
  const table = 'static const char *names[] = {\n  "a",\n#ifdef B\n  "b",\n#endif\n  0\n};';
  const code = `${table}\n\nint sizes[] = {1, 2};\n\nint first(int at) {\n  return *names[at];\n}\n`;
  const output = "==1==ERROR: AddressSanitizer: SEGV\n    #0 0x1 in first /ci/calc.c:12\n";
  const source = await sourceOf({ "calc.c": code }, output);
  expect(source).toContain(table);
  expect(source).not.toContain("sizes");
});

test("a class or a module that lacks a name comes with the names that it has", async () => {
  const methods = repeat(40, (at) => `    def do_${nameOf(at)}(self):\n        return 1\n`);
  const files = {
    "shop/rules.py": `class Rules:\n${methods}    spaces = 2\n`,
    "shop/rates.py": "def vat_rate():\n    return 7\n",
    "shop/use.py": "def use():\n    return 0\n",
  };
  const failed = (message: string) => sourceOf(files, `____ test_it ____\nshop/use.py:2: in use\nE   ${message}\n`);
  const listed = await failed("AttributeError: type object 'Rules' has no attribute 'space'");
  expect(listed).toMatch(/class Rules:[^]*spaces = 2/);
  expect(listed).not.toContain("return 1");
  expect(await failed("ImportError: cannot import name 'vat' from 'shop.rates'")).toContain("def vat_rate");
});

test("a log's later dates show that its earlier ones have the day first", async () => {
  const day = (date: string) => repeat(100, (at) => `${date}/03/2027 09:00:${10 + (at % 50)} INFO beat ${at}`);
  await using box = scratch({ files: { "days.log": ["11", "12", "13"].map(day).join(""), "day.log": day("11") } });
  const server = await box.connect({ env: { LAB_REPLY_FORMAT: "text" } });
  const ask = (file: string, more = {}) =>
    server.raw("summarize_context", { task: "What happened?", file_paths: [file], use_model: false, ...more });
  expect(await ask("days.log", { until: "2027-03-12" })).toMatch(/200 lines.* 2027-03-11 /);
  expect(await ask("day.log")).toContain("read with the month first");
});

test("a failure brings its source though the tests ran in a folder of the project", async () => {
  const log = (place: string) =>
    `=== FAILURES ===\n___ test_fee ___\n\nE   ZeroDivisionError: division by zero\n\n${place}: ZeroDivisionError\n=== 1 failed in 0.1s ===\n`;
  const fee = "def fee(parts):\n    return 100 / parts\n";
  const files = {
    "packages/shop/shop/fees.py": fee,
    "packages/shop/shop/util.py": fee,
    "packages/till/util.py": fee,
    "packages/shop/src/main/java/org/shop/Fee.java":
      "class Fee {\n  int of(int parts) {\n    return 100 / parts;\n  }\n}\n",
    "named.log": log("shop/fees.py:2"),
    "above.log": log("../shop/fees.py:2"),
    "java.log":
      "[ERROR] org.shop.FeeTest.splits -- Time elapsed: 0.1 s <<< ERROR!\njava.lang.ArithmeticException: / by zero\n\tat org.shop.Fee.of(Fee.java:3)\n[INFO] BUILD FAILURE\n",
    "ambiguous.log": log("util.py:2"),
    "foreign.log": log("/usr/lib/python3/fees.py:2"),
  };
  await using box = scratch({ files });
  const server = await box.connect();
  const sourceOf = async (file: string) => {
    const { evidence } = await server.call("analyze_test_output", { file_paths: [file], use_model: false });
    return evidence.find(({ text }: Entry) => text?.includes("100 / parts"))?.path;
  };
  expect(await sourceOf("named.log")).toBe("packages/shop/shop/fees.py");
  expect(await sourceOf("above.log")).toBe("packages/shop/shop/fees.py");
  expect(await sourceOf("java.log")).toBe("packages/shop/src/main/java/org/shop/Fee.java");
  expect(await sourceOf("ambiguous.log")).toBeUndefined();
  expect(await sourceOf("foreign.log")).toBeUndefined();
});

test("no line of a long function is quoted twice when two failures lie close together in it", async () => {
  const steps = Array.from({ length: 900 }, (_, at) => `    value_${at} = weigh(order, ${at})\n`).join("");
  const failure = (name: string, error: string, line: number) =>
    `___ ${name} ___\n\nE   ${error}: bad\n\nfees.py:${line}: ${error}\n`;
  const log = `=== FAILURES ===\n${failure("test_a", "KeyError", 400)}${failure("test_b", "TypeError", 406)}=== 2 failed in 0.1s ===\n`;
  await using box = scratch({ files: { "fees.py": `def fee(order):\n${steps}`, "ci.log": log } });
  const server = await box.connect();
  const reply = await server.call("analyze_test_output", { file_paths: ["ci.log"], max_bytes: 9000, use_model: false });
  expect(textOf(reply).match(/value_39[5-9] /g)).toHaveLength(5);
});

test("a macro on the failing line comes in each of its branches, with the macro that it is made of", async () => {
  const source = `#define BIT_AT(a, i) ((a)[(i) >> 3])\n#if STRICT\n#define IS_PLAIN(c) BIT_AT(table, c)\n#else\n#define IS_PLAIN(c) (BIT_AT(table, c) || (c) > 127)\n#endif\n\nint check(char c)\n{\n    return IS_PLAIN(c);\n}\n`;
  const log =
    "==1==ERROR: AddressSanitizer: global-buffer-overflow on address 0x1\n    #0 0x55 in check /ci/work/url.c:10\n==1==ABORTING\n";
  await using box = scratch({ files: { "url.c": source, "ci.log": log } });
  const server = await box.connect();
  const text = textOf(await server.call("analyze_test_output", { file_paths: ["ci.log"], use_model: false }));
  expect(text.match(/#define \w+/g)?.toSorted()).toEqual(["#define BIT_AT", "#define IS_PLAIN", "#define IS_PLAIN"]);
});

test("a failing function comes with a value of its file whose name is not in capitals", async () => {
  const source = `import re\n\nblank_line = re.compile("^ +$")\n${"\n".repeat(20)}def split(text):\n    found = blank_line.search(text)\n    return found.start()\n`;
  const log =
    "=== FAILURES ===\n___ test_split ___\n\nE   ValueError: bad\n\nlines.py:26: ValueError\n=== 1 failed in 0.1s ===\n";
  await using box = scratch({ files: { "lines.py": source, "ci.log": log } });
  const server = await box.connect();
  const reply = await server.call("analyze_test_output", { file_paths: ["ci.log"], use_model: false });
  expect(textOf(reply)).toContain('blank_line = re.compile("^ +$")');
});
