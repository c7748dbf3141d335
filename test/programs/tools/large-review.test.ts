import { afterAll, beforeAll, expect, it } from "vitest";
import { linesOf } from "../../support/diffs.ts";
import { commit, git, repositoryWith } from "../../support/git.ts";

const steps = (name: string, count: number, indent = "        ") =>
  linesOf(count, (at) => `${indent}total = ${name}_step_${at}(total, limit=${at})`);
const method = (head: string, body: string) => `    ${head}(self, total):\n${body}        return total\n\n`;
const twins = (body: string) =>
  `class Loader:\n${method("def load", body)}${method("async def load_async", body.replace("= fresh_step_6", "= await fresh_step_6"))}`;
const define = (name: string, body: string) => `def ${name}(total):\n${body}    return total\n\n\n`;
const filters = linesOf(3, (at) => `@text_filter\ndef filter_${at}(value):\n    return value\n`);
const query = (indent: string) => `def query():\n    return run("""\n${indent}select 1\n\n    """)\n`;

const before = {
  "CHANGES.md": "# Changes\n",
  "loader.py": twins(""),
  "filters.py": filters,
  "wrap.py": "def text_filter(run):\n    return lambda value: run(str(value))\n",
  "query.py": query("      "),
  "flow.py": "def flow(a):\n    if a:\n        check(a)\n        save(a)\n",
  "main.py": define("start", "") + define("retired", steps("retired", 40, "    ")),
};
const after = {
  "CHANGES.md": "# Changes\n\n- None is now an empty text.\n",
  "loader.py": twins(steps("fresh", 12)),
  "wrap.py": 'def text_filter(run):\n    return lambda value: run(str(value or ""))\n',
  "query.py": query("         "),
  "flow.py": "def flow(a):\n    if a:\n        check(a)\n    save(a)\n",
  "main.py": define("start", "    total = helper(total)\n"),
  "new.py":
    define("helper", "    total = inner(total)\n") +
    define("inner", steps("inner", 130, "    ")) +
    define("unused", steps("unused", 130, "    ")),
};

const box = repositoryWith(before, { LAB_REPLY_FORMAT: "text" });
let server: Awaited<ReturnType<typeof box.connect>>;
const review = (max_bytes: number, task?: string) =>
  server.raw("review_diff", { git_range: "HEAD^!", max_bytes, task, use_model: false });

beforeAll(async () => {
  box.write(after);
  commit(box);
  server = await box.connect();
});
afterAll(box.close);

it("condenses a large review and keeps every difference", async () => {
  const reply = await review(30_000);
  expect(reply).toMatch(/^7 files.*All source changes are shown/);
  expect(reply).toContain("\n> -  save(a)\n4 + save(a)\n");
  expect(reply).toContain("\n> -      select 1\n3 +         select 1\n");
  // Of the asynchronous twin, only what differs is quoted again.
  expect(reply).toMatch(/\n\[19-23: 5 lines the same as 4-8\]\n24 \+ total = await fresh_step_6/);
  expect(reply.match(/fresh_step_3\(/g)).toHaveLength(1);
});

it("gives the changelog's new lines and the users of a changed decorator", async () => {
  const reply = await review(30_000);
  expect(reply).toContain("== CHANGES.md (its new lines)\n3 +- None is now an empty text.\n");
  expect(reply).toContain("\n  text_filter: filters.py (filter_0, filter_1, filter_2)\n");
});

it("leaves out first what no old code names, unless the task names it, and expand has it", async () => {
  const reply = await review(11_500);
  expect(reply).toMatch(/^7 files.*All changes to old code are shown/);
  expect(reply).toContain("Left out:\n  new code that no old code in the diff names: new.py (unused)\n");
  expect(reply).toContain("inner_step_129");
  const rest = await server.raw("expand", { request_id: /id (\w+)/.exec(reply)![1], max_bytes: 9000 });
  expect(rest).toContain("unused_step_129");
  expect(await review(11_500, "Is unused right?")).toMatch(/^partial/);
});

it("is partial without new code that old code calls, and keeps the changes to old code", async () => {
  const reply = await review(6000);
  expect(reply).toMatch(/^partial.*\n {2}new code that old code may call: new\.py \(inner\)\n/s);
  expect(reply).toContain('run(str(value or ""))');
  expect(Buffer.byteLength(reply)).toBeLessThanOrEqual(6000);
});

it("shows a line that git paired with a new function as gone from its own", async () => {
  const guard = "    if total < 0:\n        raise Refused()\n";
  box.write({ "pay.py": define("pay", `${guard}    charge(total)\n`) });
  commit(box);
  box.write({
    "pay.py": define("refund", guard + steps("refund", 300, "    ")) + define("pay", "    charge(total)\n"),
  });
  commit(box);
  expect((await review(30_000)).split("== (pay)")[1]).toContain("> - if total < 0:");
});

it("gives one line to files that moved to another folder together", async () => {
  box.write(Object.fromEntries(["a", "b", "deep/c", "deep/d"].map((name) => [`lib/${name}.py`, `${name}()\n`])));
  commit(box);
  git(box, "mv", "lib", "core");
  commit(box);
  expect(await review(30_000)).toContain("(4 files moved unchanged from lib/ to core/)");
});
