import { expect, it } from "@effect/vitest";
import { Schema } from "effect";
import { diffParser } from "../../../src/domain/diffs/parser.ts";
import { fileSlice, ownSlice } from "../../../src/domain/diffs/slices.ts";
import { newFileDiff } from "../../../src/domain/diffs/headers.ts";
import { fold, patch, selectDiff } from "../../support/diffs.ts";

/** Each file's header, with its changed lines as `NEW_LINE TEXT`. */
function parse(diff: string) {
  const files: Array<{ path: string | undefined; changed: string[] }> = [];
  const parser = diffParser((header) => {
    const changed: string[] = [];
    files.push({ ...header, changed });
    return { hunk() {}, end() {}, line: ({ kind, at, text }) => kind !== "context" && changed.push(`${at} ${text}`) };
  });
  fold(diff, { step: parser.step, finish: parser.end });
  return files;
}

const HUNK = "@@ -7,2 +7,2 @@\n keep\n-old\n+new\n";
const CHANGED = ["8 -old", "8 +new"];
const GIT = `diff --git a/a.ts b/a.ts\nindex 1..2 100644\n--- a/a.ts\n+++ b/a.ts\n${HUNK}`;

const forms = {
  git: GIT,
  CRLF: GIT.replaceAll("\n", "\r\n"),
  coloured: GIT.replace(/^[^ \n].*/gm, "\x1b[1m$&\x1b[m").replace(" keep", " keep\x1b[m"),
  "padded headers": GIT.replace(/^(?:diff|---|\+\+\+|@@).*/gm, "$& "),
  "no prefix": GIT.replaceAll(/[ab]\//g, ""),
  "mnemonic prefixes": GIT.replaceAll("a/", "i/").replaceAll("b/", "w/"),
  fenced: `Here it is:\n\`\`\`diff\n${GIT}\`\`\`\n- a remark`,
  mail: `From 1 Mon\nSubject: x\n\n- a bullet\n---\n a.ts | 2 +-\n\n${GIT}-- \n2.39.5\n`,
  "diff -u": `--- a.ts.orig\t2026-01-01 10:00:00\n+++ a.ts\t2026-01-02 10:00:00\n${HUNK}`,
  Subversion: `Index: a.ts\n${"=".repeat(67)}\n--- a.ts\t(revision 3)\n+++ a.ts\t(working copy)\n${HUNK}`,
  "counts too low": GIT.replace("-7,2 +7,2", "-7,1 +7,1"),
  "counts too high": GIT.replace("-7,2 +7,2", "-7,9 +7,9"),
  "context without its space": GIT.replace(" keep", "keep"),
  "no final line end": `${GIT}\\ No newline at end of file`,
};

it.each(Object.entries(forms))("reads the same change from %s", (_, diff) => {
  expect(parse(diff)).toMatchObject([{ path: "a.ts", changed: CHANGED }]);
});

it("reads renames, modes, binaries and odd names", () => {
  const diff = [
    "diff --git a/old name.ts b/the new name.ts\nsimilarity index 100%\nrename from old name.ts\nrename to the new name.ts",
    "diff --git a/run b/x b/run b/x\nold mode 100644\nnew mode 100755",
    'diff --git "a/caf\\303\\251\\t.png" "b/caf\\303\\251\\t.png"\nBinary files a/x and b/x differ',
    "diff --git a/logo.png b/logo.png\nGIT binary patch\nliteral 4\nLc-+AB\n",
    "* Unmerged path torn.c",
  ].join("\n");
  expect(parse(diff)).toMatchObject([
    { path: "the new name.ts", from: "old name.ts", status: "renamed" },
    { path: "run b/x", oldMode: "100644", mode: "100755" },
    { path: "café\t.png", unread: "binary" },
    { path: "logo.png", unread: "binary", changed: [] },
    { path: "torn.c", unread: "unmerged" },
  ]);
});

it.each([
  ["Binary files o/x.png and n/x.png differ", "n/x.png"],
  ["Binary files a/x.png and /dev/null differ", "a/x.png"],
  ["Binary file x.png has changed", "x.png"],
  ["Files o/x.c and n/x.c differ", "n/x.c"],
  ["Symbolic links o/x and n/x differ", "n/x"],
  ["File o/x is a directory while file n/x is a regular file", "n/x"],
  ["Only in n/: x.c", "n/x.c"],
  ["Submodule lib 7c0bdca..62d4371:\n  > Drop the check", "lib"],
  ["Submodule lib 0000000...62d4371 (new submodule)", "lib"],
  ["Submodule lib contains modified content", "lib"],
  ["Index: x.png\n========\nCannot display: file marked as a binary type.", "x.png"],
])("names each file of %j", (line, path) => {
  const unread = { path, unread: expect.any(String) };
  expect(parse(`${GIT}${line}\n${line}\n${line}\n`)).toMatchObject([{ changed: CHANGED }, unread, unread, unread]);
});

it("numbers a merge's lines by the result", () => {
  const diff = "diff --cc a.c\n--- a/a.c\n+++ b/a.c\n@@@ -1,2 -1,2 +1,2 @@@\n  keep\n- ours\n -theirs\n++both\n";
  expect(parse(diff)).toMatchObject([{ path: "a.c", changed: ["2 - ours", "2  -theirs", "2 ++both"] }]);
});

it("does not take a changed SQL comment for a file's header", () => {
  const diff = GIT.replace("-old\n+new", "--- old\n+++ new");
  expect(parse(diff)).toMatchObject([{ path: "a.ts", changed: ["8 --- old", "8 +++ new"] }]);
});

it("gives no line numbers for a hunk that has none", () => {
  const [passage] = selectDiff("@@\n def f():\n\n-  return 1\n+  return 2\n").passages;
  expect(passage).toMatchObject({ text: " def f():\n\n-  return 1\n+  return 2" });
  expect(passage?.start).toBeUndefined();
});

it.prop(
  "any name of an untracked file survives the diff",
  [Schema.NonEmptyString],
  ([given]) => {
    const path = given.toWellFormed();
    expect(parse(newFileDiff(path, "one\n"))).toMatchObject([{ path, status: "added", changed: ["1 +one"] }]);
  },
  { arbitrary: { runs: 200, seed: 1 } },
);

const Lines = Schema.Array(
  Schema.Literals(["", "a = 1", "  a = 1", "a = 2", "if (a) {", "}", "f(a,", "b)", "// c", "@@ x", "x".repeat(300)]),
);
const textOf = (lines: ReadonlyArray<string>) => lines.map((line) => `${line}\n`).join("");

it.prop(
  "every quoted line is in the new file, within its passage's lines",
  [Lines, Lines, Lines],
  ([a, b, c]) => {
    const after = [...c, ...b, ...a];
    for (const { start = 1, end, text } of selectDiff(patch("a.ts", textOf([...a, ...b]), textOf(after))).passages) {
      const kept = text
        .split("\n")
        .filter((line) => /^[+ ]/.test(line))
        .map((line) => line.slice(1));
      if (kept.length === 0) continue;
      const there = after.slice(start - 1, end);
      if (text.includes("…")) expect([there[0], there.at(-1)]).toEqual([kept[0], kept.at(-1)]);
      else expect(there).toEqual(kept);
    }
  },
  { arbitrary: { runs: 400, seed: 1 } },
);

const Fragments = Schema.Array(
  Schema.Literals([
    ...GIT.split("\n"),
    ...'@@|@@@ -1 -1 +1 @@@|@@ -0,0 +1 @@|--- /dev/null|+++ /dev/null|--- |diff --git |diff --cc "|-- |\\|+|-|rename to |GIT binary patch|deleted file mode 1|Binary files  differ'.split(
      "|",
    ),
  ]),
);

it.prop(
  "no jumble of headers and lines breaks a selector",
  [Fragments],
  ([lines]) => {
    const diff = lines.join("\n");
    const { passages, total } = selectDiff(diff);
    expect(passages).toHaveLength(total);
    for (const { text } of fold(diff, fileSlice({ path: "a.ts" }))) expect(diff).toContain(text.split("\n")[0]?.trim());
    for (const { end = 0 } of fold(diff, ownSlice(undefined, {}))) expect(end).toBeLessThanOrEqual(lines.length);
  },
  { arbitrary: { runs: 500, seed: 1 } },
);
