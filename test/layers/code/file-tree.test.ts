import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { fileTree } from "../../../src/layers/code/file-tree.ts";
import { paceOf } from "../../../src/layers/code/pace.ts";
import { git, repositoryWith } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";
import { seeded } from "../../support/seeded.ts";

const pace = () => paceOf({ signal: new AbortController().signal, report: () => {} }, 60);

function treeOf(root: string, max_entries = 1e6) {
  const tree = fileTree(root, root, { exclude: [], max_entries });
  const list = async () => (await tree.refresh(pace())).files.map(({ path }) => path).sort();
  return { ...tree, list, [Symbol.dispose]: tree.close };
}

const NAMES = ["a", "b", "build", "x.go", "y.log", "#z#", "é f"];
const PATTERNS = [
  "*",
  "!*/",
  "!*.go",
  "*.log",
  "build/",
  "!build/",
  "/a",
  "a/**",
  "**/b",
  "!y.log",
  "[ab]",
  "\\#*#",
  "?.go",
  "a/b ",
  "é*",
  "[a-b]*[!x]",
  "![x]*.g[o]",
];

it("lists what git would keep, through any series of changes", async () => {
  const random = seeded(4);
  await using box = repositoryWith({ seed: "" });
  git(box, "rm", "-qf", "seed");
  using tree = treeOf(box.project);
  const anyPath = () => join(box.project, ...random.list(2, () => random.pick(NAMES.slice(0, 3))), random.pick(NAMES));
  const write = (path: string, text: string) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  const changes = [
    () => write(anyPath(), "text"),
    () => write(anyPath(), "more text"),
    () => mkdirSync(anyPath(), { recursive: true }),
    () => rmSync(anyPath(), { recursive: true }),
    () => renameSync(anyPath(), anyPath()),
    () =>
      write(
        join(dirname(anyPath()), ".gitignore"),
        random.list(3, () => random.pick(PATTERNS)).join(random.pick(["\n", "\r\n"])),
      ),
  ];
  for (let round = 0; round < 120; round++) {
    for (const change of random.list(8, () => random.pick(changes))) {
      try {
        change();
      } catch {
        // A change that the tree's present shape does not allow.
      }
    }
    const listed = await tree.list();
    expect(listed, `round ${round}`).toEqual(
      git(box, "ls-files", "-zo", "--exclude-standard").split("\0").filter(Boolean).sort(),
    );
  }
}, 60_000);

it("gives the same listing while nothing changes", async () => {
  await using box = scratch({ files: { "a/b.js": "" } });
  await new Promise((resolve) => setTimeout(resolve, 50));
  using tree = treeOf(box.project);
  expect(await tree.refresh(pace())).toBe(await tree.refresh(pace()));
});

it("misses nothing after more events than the kernel queues", async () => {
  await using box = scratch({ files: { "busy/a": "", "busy/b": "", "quiet/a": "" } });
  using tree = treeOf(box.project);
  await tree.list();
  for (let at = 0; at < 20_000; at++) writeFileSync(join(box.project, "busy", at % 2 ? "a" : "b"), "x", { flag: "r+" });
  box.write({ "quiet/new": "" });
  expect(await tree.list()).toContain("quiet/new");
}, 60_000);

it("searches a source package whose .gitignore hides its whole top level", async () => {
  await using box = scratch({ files: { ".gitignore": "*.o\n/*\n!/debian/\n", "mm/slab.c": "", "mm/slab.o": "" } });
  using tree = treeOf(box.project);
  expect(await tree.list()).toEqual([".gitignore", "mm/slab.c"]);
});

it("lets an inner .gitignore take back a folder that an outer one ignores", async () => {
  const files = {
    ".gitignore": "build/\n*.o\n",
    "app/.gitignore": "!build/\n",
    "app/build/a.c": "",
    "app/build/a.o": "",
  };
  await using box = scratch({ files });
  using tree = treeOf(box.project);
  expect(await tree.list()).toEqual([".gitignore", "app/.gitignore", "app/build/a.c"]);
});

it("applies tens of thousands of patterns, and says when a .gitignore is too large", async () => {
  const patterns = Array.from({ length: 50_000 }, (_, at) => `/out/${at}.*\n`).join("");
  await using box = scratch({ files: { ".gitignore": patterns, "out/49999.js": "", "out/kept.js": "" } });
  using tree = treeOf(box.project);
  expect(await tree.list()).toEqual([".gitignore", "out/kept.js"]);
  box.write({ ".gitignore": patterns.repeat(2) });
  expect(await tree.refresh(pace())).toMatchObject({ hasUnreadRules: true, files: { length: 3 } });
});

it.each(["[", "[a", "[a]", "*a", "**/", "\\", " "])(
  "takes no runaway time on a pattern of %j repeated",
  async (piece) => {
    await using box = scratch({ files: { ".gitignore": `${piece.repeat(50_000)}b\n`, [`a/${"a".repeat(200)}`]: "" } });
    using tree = treeOf(box.project);
    expect(await tree.list()).toHaveLength(2);
  },
);

it("says when the limit on entries cut the listing", async () => {
  await using box = scratch({ files: { a: "", b: "", c: "" } });
  using tree = treeOf(box.project, 2);
  expect(await tree.refresh(pace())).toMatchObject({ isCut: true, files: { length: 2 } });
});
