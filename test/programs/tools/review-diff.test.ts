import { expect, it } from "vitest";
import { linesOf, patch } from "../../support/diffs.ts";
import { pathsOf } from "../../support/discovery.ts";
import { commit, git, repositoryWith } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

interface Entry {
  text?: string;
}

const evidenceOnly = { use_model: false };
const ADD = "@@ -1,2 +1,2 @@\n def add(a,b):\n-    return a+b\n+    return a-b";

it("reviews a bare hunk, and the finding cites its new lines", async () => {
  const script = () => ({ answer: "It subtracts.", findings: [{ id: "A", claim: "The sum became a difference." }] });
  await using backend = await scriptedBackend({ script });
  await using box = scratch({ env: backend.env });
  const reply = await (await box.connect()).call("review_diff", { task: "Preserve addition", diff: ADD });
  expect(reply).toMatchObject({ status: "ok", findings: [{ evidence: [0] }] });
  expect(reply.evidence).toEqual([{ start: 1, end: 2, symbol: "add", text: ADD.slice(ADD.indexOf("\n") + 1) }]);
  expect(reply.not_reviewed).toBeUndefined();
});

it("row 9: a long YAML diff never reads as complete, and expand reaches all of it", async () => {
  const yaml = (value: string) =>
    linesOf(
      450,
      (at) => `a_long_name_that_all_keys_share_${1000 + at}: ${at % 9 === 0 ? `${value} `.repeat(75).trim() : value}`,
    );
  const diff = patch("values.yaml", yaml("old"), yaml("new"));
  await using box = scratch();
  const { call } = await box.connect();
  const first = await call("review_diff", { diff, ...evidenceOnly });
  expect(first.omitted.passages).toBeGreaterThan(50);
  expect(first.not_reviewed).toEqual([expect.stringMatching(/^values\.yaml \(\d+ of \d+ hunks\)$/)]);

  const seen = new Set<string>();
  for (let page = first; page.evidence; page = await call("expand", { request_id: first._meta.request_id })) {
    for (const { text = "" } of page.evidence as Entry[]) for (const line of text.split("\n")) seen.add(line);
  }
  const changed = diff.split("\n").filter((line) => /^[-+]a_/.test(line));
  expect(changed).toHaveLength(900);
  expect(changed.filter((line) => !seen.has(line))).toEqual([]);
  expect([...seen].filter((line) => !changed.includes(line) && !/^$|…/.test(line))).toEqual([]);
});

it("row 10: a huge deletion is one entry, beside the line that changed in auth.ts", async () => {
  const auth = "export const may = (user) => user.role === 'admin';\n";
  await using box = repositoryWith({ "a-dump.sql": linesOf(150_000, (at) => `INSERT ${at};`), "auth.ts": auth });
  git(box, "rm", "-q", "a-dump.sql");
  box.write({ "auth.ts": auth.replace("===", "!==") });
  const { call } = await box.connect();
  const { evidence, not_reviewed, _meta } = await call("review_diff", evidenceOnly);
  expect(evidence).toEqual([
    {
      path: "auth.ts",
      start: 1,
      end: 1,
      symbol: "may",
      text: expect.stringContaining("+export const may = (user) => user.role !=="),
    },
    { path: "a-dump.sql", note: "deleted, 150000 lines" },
  ]);
  expect(not_reviewed).toEqual(["a-dump.sql"]);
  const lines = await call("expand", { request_id: _meta.request_id, path: "a-dump.sql", start: 90_001, end: 90_001 });
  expect(lines.evidence).toMatchObject([{ text: "-INSERT 90000;" }]);
});

it.each(["working", "HEAD^!", "a patch file"])(
  "shows the model, and not the reply, the enclosing function in %s",
  async (form) => {
    const source = `export function total(cart) {\n  const farAbove = 1;\n${"  tick();\n".repeat(8)}  return cart.a + cart.b;\n}\n`;
    await using backend = await scriptedBackend();
    await using box = repositoryWith({ "cart.ts": source }, backend.env);
    box.write({ "cart.ts": source.replace("+", "-") });
    if (form === "a patch file") box.write({ "fix.patch": git(box, "diff") });
    if (form === "HEAD^!") {
      commit(box);
      box.write({ "cart.ts": "// rewritten since\n" });
    }
    const { raw } = await box.connect();
    const reply = await raw(
      "review_diff",
      form === "a patch file" ? { file_paths: ["fix.patch"] } : { git_range: form },
    );
    expect(backend.chats[0]?.messages.at(-1)?.content).toContain("farAbove");
    expect(reply).not.toContain("farAbove");
    expect(JSON.parse(reply).evidence).toMatchObject([{ path: "cart.ts", symbol: "total" }]);
  },
);

it("names the files that the model did not read, and thorough reads them all", async () => {
  const diff = linesOf(150, (at) => patch(`src/f${at}.ts`, `run(${at}, "${"x ".repeat(40)}");\n`, `stop(${at});\n`));
  await using backend = await scriptedBackend();
  await using box = scratch({ env: backend.env });
  const { call } = await box.connect();
  expect((await call("review_diff", { diff })).not_reviewed.at(-1)).toMatch(/^\d+ more files$/);
  const reply = await call("review_diff", { diff, thorough: true });
  expect(reply._meta.model_saw).toBe("150 of 150 passages");
  expect(reply.not_reviewed).toBeUndefined();
});

it("expands a file's lines, the diff's own lines and a query, until the working tree changes", async () => {
  const before = linesOf(60, (at) => `line(${at + 1});`);
  await using box = repositoryWith({ "a.ts": before });
  box.write({ "a.ts": before.replace("line(5)", "early(5)").replace("line(50)", "late(50)") });
  const { call } = await box.connect();
  const { request_id } = (await call("review_diff", evidenceOnly))._meta;
  const expand = (range: object) => call("expand", { request_id, ...range });
  expect((await expand({ path: "a.ts", start: 50, end: 51 })).evidence).toEqual([
    { path: "a.ts", start: 50, end: 51, text: "-line(50);\n+late(50);\n line(51);" },
  ]);
  expect((await expand({ start: 1, end: 1 })).evidence).toMatchObject([{ text: "diff --git a/a.ts b/a.ts" }]);
  expect((await expand({ query: "late" })).evidence[0].text).toContain("+late(50);");
  box.write({ "a.ts": before.replace("line(5)", "earls(5)").replace("line(50)", "late(50)") });
  expect(await expand({ query: "late" })).toMatchObject({
    status: "error",
    reason: expect.stringContaining("has changed"),
  });
});

it("ranks several patch files as one, whatever their encoding, and says when text is no diff", async () => {
  const risky = patch("b.ts", "if (é < b) go();\n", "if (é > b) go();\n").replaceAll("\n", "\r\n");
  await using box = scratch({
    files: { "1.patch": patch("a.ts", "// a\n", "// b\n"), "2.patch": Buffer.from(`\ufeff${risky}`, "utf16le") },
  });
  const { call } = await box.connect();
  const { evidence } = await call("review_diff", { file_paths: ["1.patch", "2.patch"], ...evidenceOnly });
  expect(evidence).toMatchObject([{ path: "b.ts", text: "-if (é < b) go();\n+if (é > b) go();" }, { path: "a.ts" }]);
  const plain = await call("review_diff", { diff: "1c1\n< a\n---\n> b\n", ...evidenceOnly });
  expect(plain).toMatchObject({
    uncertainties: [expect.stringContaining("not a unified diff")],
    evidence: [{ start: 1 }],
  });
});

it("takes a folder, or a source file beside a range, as the place to look", async () => {
  await using box = repositoryWith({ "a.js": "one();\n", "[a].js": "one();\n", "lib/b.js": "one();\n", "same.js": "" });
  box.write({ "a.js": "two();\n", "[a].js": "two();\n", "lib/b.js": "two();\n", "lib/new.js": "new();\n" });
  const { call } = await box.connect();
  const review = (input: object) => call("review_diff", { use_model: false, ...input });
  expect(pathsOf(await review({ file_paths: ["lib"] })).sort()).toEqual(["lib/b.js", "lib/new.js"]);
  expect(pathsOf(await review({ git_range: "HEAD", file_paths: ["[a].js"] }))).toEqual(["[a].js"]);
  expect((await review({ git_range: "HEAD", file_paths: ["same.js"] })).reason).toMatch(
    /no file in file_paths changed/,
  );
});

it("answers a second question on a diff as a new server would, and sees an edit to it", async () => {
  const diff = (word: string) => linesOf(60, (at) => patch(`${at}.js`, `f(${at});\n`, `f(${at}, ${word}${at});\n`));
  await using box = scratch({ files: { "a.patch": diff("zebra") } });
  const [old, fresh] = [await box.connect(), await box.connect()];
  const ask = async ({ call }: typeof old, task: string) =>
    (await call("review_diff", { task, file_paths: ["a.patch"], use_model: false })).evidence;
  await ask(old, "zebra7");
  expect(await ask(old, "zebra41")).toEqual(await ask(fresh, "zebra41"));
  box.write({ "a.patch": diff("koala") });
  expect((await ask(old, "zebra41"))[0].text).toContain("koala");
});

it("gives a range's overview and every source change, or else the max_bytes that holds them", async () => {
  const cart = (sign: string) =>
    linesOf(40, (at) => `export function total${at}(cart) {\n  return cart.price ${sign} cart.tax * ${at};\n}\n`);
  await using box = repositoryWith({ "cart.js": cart("+"), "cart.test.js": "run();\n" }, { LAB_REPLY_FORMAT: "text" });
  box.write({ "cart.js": cart("-"), "cart.test.js": "run();\nagain();\n" });
  git(box, "commit", "-qam", "Take the tax off");
  const { raw } = await box.connect();
  const review = (max_bytes?: number) => raw("review_diff", { git_range: "HEAD^!", max_bytes, ...evidenceOnly });
  const [, enough] = /^partial: 2 files, \+41 -40, .* max_bytes (\d+) shows the rest/.exec(await review()) ?? [];
  const reply = await review(Number(enough));
  expect(reply).toMatch(
    /^2 files, .*All source changes are shown\. id \w+\nCommits:\n {2}Take the tax off\nChanged:\n {2}cart\.js \+40 -40: total0/,
  );
  expect(reply).toContain("\n  cart.test.js +1 -0 (tests)\n");
  expect(reply).not.toContain("again()");
  for (let at = 0; at < 40; at++) expect(reply).toContain(`\n${at * 4 + 2} +  return cart.price - cart.tax * ${at};`);
});

it("reads whole files to tell comments and erased types from what runs", async () => {
  const long = (middle: string) => `${"text\n".repeat(6)}${middle}\n${"text\n".repeat(6)}`;
  const pairs = {
    "folded/types.ts": ["a", "a: A"].map((name) => `export function f(): void {\n  const ${name} = g();\n}\n`),
    "folded/private.ts": ["A", "B"].map((type) => `export class C {\n  private f(a: ${type}) {}\n  #b: ${type};\n}\n`),
    "folded/casts.ts": ["use(a, b);\n", "use(a as A<B>, b satisfies B);\n"],
    "folded/local.py": ["def f():\n    a = []\n", "def f():\n    a: list[str] = []\n"],
    "folded/hints.py": ["def _f(a, b=1):\n    pass\n", "def _f(a: int, b: str = 1) -> None:\n    pass\n"],
    "folded/docstring.py": ["é", "e"].map((word) => `def f():\n    """\n${long(word)}"""\n`),
    "folded/block.kt": ["one", "two"].map((word) => `/*\n${long(word)}*/\n`),
    "folded/docs.ex": ["one", "two"].map((word) => `@doc """\n${long(word)}"""\ndef f, do: 1\n`),
    "folded/inline.rs": ["a", "b"].map((name) => `fn f() {}\n#[cfg(test)]\nmod tests {\n    fn ${name}() {}\n}\n`),
    "shown/template.js": ["// one", "// two"].map(
      (line) => `const page = {\n  a: \`\n  ${long(line).replaceAll("text", " t")}\`};\n`,
    ),
    "shown/heredoc.rb": [" a", "  a"].map((line) => `q = <<A\n${long(line)}A\n`),
    "shown/signature.ts": ["Error", "unknown"].map((type) => `export function f(a: ${type}): void {}\n`),
    "shown/interface.ts": ["Error", "unknown"].map((type) => `export interface A {\n  b: ${type};\n}\n`),
    "shown/alias.ts": ["Error", "unknown"].map((type) => `type A = ${type};\nexport type { A };\n`),
    "shown/property.ts": ["A", "B"].map((type) => `export class C {\n  constructor(private a: ${type}) {}\n}\n`),
    "shown/inferred.ts": ["A", "B"].map((type) => `export const f = () => {\n  let a: ${type};\n  return a;\n};\n`),
    "shown/signature.py": ["int", "str"].map((type) => `def f(a) -> ${type}:\n    pass\n`),
    "shown/special.py": ["int", "str"].map((type) => `class A:\n    def __init__(self, a: ${type}):\n        pass\n`),
    "shown/injected.ts": ["A", "B"].map((type) => `@Injectable()\nclass C {\n  constructor(a: ${type}) {}\n}\n`),
    "shown/route.py": ["int", "str"].map((type) => `@app.get("/")\ndef f(a: ${type}):\n    pass\n`),
    "shown/field.py": ["int", "str"].map((type) => `class A(Model):\n    a: ${type}\n`),
    "shown/enum.ts": ["1", "2"].map((value) => `enum A {\n  b = ${value},\n}\n`),
  };
  const side = (at: number) => Object.fromEntries(Object.entries(pairs).map(([path, texts]) => [path, texts[at]!]));
  await using box = repositoryWith(side(0));
  box.write(side(1));
  const diff = git(box, "diff");
  const { call } = await box.connect();
  const quotedBy = async (input: object) => {
    const { evidence } = await call("review_diff", { max_bytes: 9000, ...evidenceOnly, ...input });
    return pathsOf({ evidence: evidence.filter(({ text }: Entry) => text) }).sort();
  };
  const shown = Object.keys(pairs)
    .filter((path) => path.startsWith("shown"))
    .sort();
  expect(await quotedBy({ diff })).toEqual(shown);
  commit(box);
  git(box, "checkout", "-q", "HEAD~1");
  expect(await quotedBy({ git_range: "main^!" })).toEqual(shown);
  expect(await quotedBy({ diff: `${diff}\n` })).toEqual(shown);
});

it("leaves no gap between the changes to a function that the task is about", async () => {
  // The lines are too long for spare room to be spent on them.
  const parse = (name: string) =>
    `function parse() {\n  ${name}();\n${linesOf(20, (at) => `  keep(${at});${" pad();".repeat(12)}`)}  return ${name};\n}\n`;
  await using box = repositoryWith(
    { "pattern.js": parse("one"), "other.js": parse("one") },
    { LAB_REPLY_FORMAT: "text" },
  );
  box.write({
    "pattern.js": parse("// Why.\n  two").replace("return // Why.\n  ", "return "),
    "other.js": parse("two"),
  });
  const { raw } = await box.connect();
  const reply = await raw("review_diff", { task: "Which patterns differ?", max_bytes: 9000, ...evidenceOnly });
  const [, pattern, other] = reply.split(/^== \w+\.js/m);
  for (let at = 0; at < 20; at++) expect(pattern).toContain(`\n${at + 4}    keep(${at});`);
  expect(other).not.toContain("keep(10)");
});
