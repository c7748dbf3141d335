import { describe, expect, it } from "@effect/vitest";
import { Schema } from "effect";
import { parse } from "smol-toml";
import { HOOK_MARK, HOOK_POINTS, jsonHooks } from "../../../src/domain/setup/hook-entries.ts";
import { preview, reversalOf, rewind } from "../../../src/domain/setup/journal.ts";
import { readJson, removeJson, setJson } from "../../../src/domain/setup/json-edits.ts";
import { addPolicy, POLICY, removePolicy } from "../../../src/domain/setup/policy.ts";
import { valueAt } from "../../../src/domain/setup/settings-tree.ts";
import { pushToml, removeToml, setToml } from "../../../src/domain/setup/toml-edits.ts";

const seeded = { arbitrary: { runs: 300, seed: 1 } };
const asSaved = (text: string) => [text, text.replaceAll("\n", "\r\n"), `\uFEFF${text}`];
const pieces = (...choices: string[]) => Schema.Array(Schema.Literals(choices)).check(Schema.isMaxLength(6));

describe("TOML", () => {
  const path = ["servers", "ours"];
  const mine = `# mine\nmodel   = 'x' # why\nnote = """\n[servers.ours]\nin a string\n"""\n\n[servers.other]\nargs = [\n  "a", # first\n]\n`;

  it.each(asSaved(mine))("adds a table and takes it out again to the byte: %j", (text) => {
    const added = setToml(text, path, { command: String.raw`C:\Program Files\"node"`, args: ["a"] });
    expect(added.startsWith(text)).toBe(true);
    expect(valueAt(parse(added.replace("\uFEFF", "")), [...path, "command"])).toBe(String.raw`C:\Program Files\"node"`);
    expect(/(?<!\r)\n/.test(added)).toBe(!text.includes("\r"));
    expect(removeToml(added, path)).toBe(text);
  });

  it("changes a value where it stands, and keeps the user's keys and comments", () => {
    const text = `[servers."ours"] # here\ncommand = "old" # why\nmine = 1\n\n# the next\n[next]\n`;
    expect(setToml(text, path, { command: "new", timeout: 5 })).toBe(
      `[servers."ours"] # here\ncommand = "new" # why\nmine = 1\ntimeout = 5\n\n# the next\n[next]\n`,
    );
  });

  it("puts a top-level key before every table", () => {
    expect(setToml("[a]\nb = 1\n", [], { top: 1 })).toBe("top = 1\n[a]\nb = 1\n");
    expect(setToml("#:schema a\n[a]\n", [], { top: 1 })).toBe("#:schema a\ntop = 1\n[a]\n");
    expect(setToml("x = 1", [], { top: 1 })).toBe("x = 1\ntop = 1\n");
  });

  it.each([
    `[servers]\nours = { command = "old", mine = 1 }\nother = { a = 1 }\n`,
    `servers.ours.command = "old"\nservers.ours.mine = 1\nservers.other.a = 1\n`,
  ])("finds the table however it is spelt: %j", (text) => {
    expect(parse(setToml(text, path, { command: "new" }))).toEqual({
      servers: { ours: { command: "new", mine: 1 }, other: { a: 1 } },
    });
    expect(parse(removeToml(text, path))).toEqual({ servers: { other: { a: 1 } } });
  });

  it.each(
    [
      `servers = { ours = { mine = 1 }, other = { a = 1 } } # why\n`,
      `servers = { other.a = 1, ours.mine = 1 } # why\n`,
      `[servers]\nours = { mine = 1 } # why\nother.a = 1\n`,
      `[servers]\nours.mine = 1 # why\nother.a = 1\n`,
      `servers.ours.mine = 1 # why\n[servers.other]\na = 1\n`,
    ].flatMap(asSaved),
  )("adds a key in the table's own spelling, and takes it out again to the byte: %j", (text) => {
    const added = setToml(text, path, { env: ["A", { name: "B" }] });
    expect(parse(added.replace("\uFEFF", ""))).toEqual({
      servers: { ours: { mine: 1, env: ["A", { name: "B" }] }, other: { a: 1 } },
    });
    expect(removeToml(added, [...path, "env"])).toBe(text);
  });

  it.each([`servers = {}\n`, `servers = { other = {} } # why\n`])("adds a table to an inline one: %j", (text) => {
    const added = setToml(text, path, { command: "new" });
    expect(valueAt(parse(added), path)).toEqual({ command: "new" });
    expect(removeToml(added, path)).toBe(text);
  });

  it("gives a header to a table that has only sub-tables, and leaves those", () => {
    const text = `[servers.ours.env]\nA = "1" # why\n`;
    expect(setToml(text, path, { a: 1, b: 2 })).toBe(`${text}\n[servers.ours]\na = 1\nb = 2\n`);
  });

  it.each([`[[a.list]]\nx = 0\n`, `a = { list = [{ x = 0 }] }\n`, `[a]\nlist = [\n  { x = 0 }, # why\n]\n`])(
    "adds an item at the end of an array, and takes it out again to the byte: %j",
    (text) => {
      const added = pushToml(text, ["a", "list"], { inner: [{ x: 1 }] });
      expect(parse(added)).toEqual({ a: { list: [{ x: 0 }, { inner: [{ x: 1 }] }] } });
      expect(removeToml(added, ["a", "list", 1])).toBe(text);
    },
  );

  it("keeps the comments around an item that it takes out", () => {
    expect(removeToml("a = [1, # one\n2 # two, too\n, 3]", ["a", 1])).toBe("a = [1, # one\n # two, too\n3]");
  });

  it("removes sub-tables wherever they are, and no table of a like name", () => {
    const text = `[servers.ours]\na = 1\n[servers.ours2]\nb = 1\n[servers.ours.env]\nX = "1"\n`;
    expect(removeToml(text, path)).toBe("[servers.ours2]\nb = 1\n");
  });

  it("refuses what it cannot follow, and says where", () => {
    expect(() => setToml("a = 1\nb = \n", path, { c: 1 })).toThrow(/line \d is not TOML/);
    expect(() => setToml("servers = 1\n", path, { c: 1 })).toThrow("[servers.ours] cannot be added");
  });

  it.prop(
    "any string survives as a value",
    [Schema.String],
    ([text]) => {
      const value = text.toWellFormed();
      expect(valueAt(parse(setToml(mine, path, { value })), [...path, "value"])).toBe(value);
    },
    seeded,
  );
});

describe("JSON with comments", () => {
  const path = ["servers", "ours"];
  const entry = { command: "node", args: ["a"] };

  it.each(
    [
      `{\n  // mine\n  "servers": {\n    "other": {"a":   1}, // why\n  },\n}\n`,
      `{\n\t"theme": "dark" /* yes */\n}`,
      `{"servers":{"other":{}}}`,
      `{ // first\n    "servers": { // second\n        "other": 1\n    }\n}\n`,
    ].flatMap(asSaved),
  )("adds an entry and takes it out again to the byte: %j", (text) => {
    const added = setJson(text, path, entry);
    expect(valueAt(readJson(added), path)).toEqual(entry);
    expect(setJson(added, path, entry)).toBe(added);
    expect(removeJson(added, path)).toBe(text);
  });

  it("writes plain JSON into a file that is empty or has an empty object", () => {
    for (const text of ["", "{}", "{\n}\n", `{"servers": {}}`])
      expect(JSON.parse(setJson(text, path, entry))).toEqual({ servers: { ours: entry } });
  });

  it("refuses a broken file and a parent of another type", () => {
    expect(() => setJson(`{\n"a": }`, path, entry)).toThrow("line 2 is not JSON");
    expect(() => setJson(`{"servers": []}`, path, entry)).toThrow("servers is not an object");
  });

  const Gap = pieces(" ", "\n", "\r\n", "// a, {\n", "/* b, */");
  it.prop(
    "removing any member leaves the others and every comment",
    [Gap, Gap, Gap, Schema.Literals(["a", "b", "c"]), Schema.Boolean],
    ([before, inside, after, key, trailingComma]) => {
      const members = ["a", "b", "c"].map((name) => `${before.join("")}"${name}": 1${inside.join("")}`);
      const text = `{${members.join(",")}${trailingComma ? "," : ""}${after.join("")}}`;
      const rest = removeJson(text, [key]);
      expect(Object.keys(readJson(rest) as object)).toEqual(["a", "b", "c"].filter((name) => name !== key));
      expect(rest.match(/\/[/*] /g)).toEqual(text.match(/\/[/*] /g));
      if (!trailingComma) expect(() => JSON.parse(rest.replace(/\/\/.*|\/\*.*?\*\//g, ""))).not.toThrow();
    },
    seeded,
  );
});

describe("the policy", () => {
  it("is short, since every turn pays for it", () => expect(POLICY.length).toBeLessThan(800));

  it.each(["", ...asSaved("# Mine\n\nBe brief.\n")])("goes in once and comes out to the byte: %j", (text) => {
    const added = addPolicy(text);
    expect(addPolicy(added)).toBe(added);
    expect(removePolicy(added)).toBe(text);
  });

  it("leaves the user's lines after a marker whose partner was deleted", () => {
    const text = "<!-- localagentbridge -->\nMine.\n";
    expect(removePolicy(addPolicy(text))).toBe(text);
  });
});

describe("the journal", () => {
  it.prop(
    "rewinds any series of changes",
    [pieces("a", "ab", "b\n", "aa😀", "aa😁", "")],
    ([edits]) => {
      const texts = [undefined, ...edits];
      const journal = edits.map((after, at) => reversalOf("file", texts[at], after));
      const last = edits.at(-1);
      if (last !== undefined) expect(rewind(JSON.parse(JSON.stringify(journal)), "file", last)).toBeUndefined();
    },
    seeded,
  );

  it("leaves a file that was edited since, and keeps nothing of its other lines", () => {
    const reversal = reversalOf("file", "token = 1\nold\n", "token = 1\nnew\n");
    expect(rewind([reversal], "file", "token = 1\nnew\n")).toBe("token = 1\nold\n");
    expect(rewind([reversal], "file", "token = 2\nnew\n")).toBe("token = 2\nnew\n");
    expect(JSON.stringify(reversal)).not.toContain("token");
  });
});

it("a preview shows the changed lines and not their neighbours", () => {
  expect(preview("key\nold\n", "key\nnew\n")).toEqual(["- old", "+ new"]);
});

it("writes a hook with no shell as a command and its arguments, once, and finds it again", () => {
  const hooks = jsonHooks(HOOK_POINTS.claude, undefined);
  const words = [String.raw`C:\A b\node.exe`, String.raw`C:\A b\hook.js`, "claude", HOOK_MARK];
  const added = hooks.add("", words);
  expect(JSON.parse(added).hooks.PreToolUse[0].hooks).toMatchObject([{ command: words[0], args: words.slice(1) }]);
  expect([hooks.add(added, words), hooks.remove(added)]).toEqual([added, ""]);
});
