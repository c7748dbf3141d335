import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { linesOf } from "../../../test/support/diffs.ts";
import { commit, git } from "../../../test/support/git.ts";
import { seeded } from "../../../test/support/seeded.ts";
import type { Box, Capped, Trial } from "../trial.ts";

const MB = 2 ** 20;
const [GUARDED, UNGUARDED] = ["if (!user.admin) deny();\n", "if (user.admin) deny();\n"];
const FOUND = /\+if \(user\.admin\) deny/;

const hunkOf = (path: string, body: string) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n${body}`;
const filesOf = (count: number, content: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`new/${at}.js`, content]));
const codeOf = (bytes: number) =>
  "total = total + weigh(load, cart) * rate; // as is done for all\n".repeat(bytes / 64);

const review = ({ call }: Capped, input = {}) => call("review_diff", { use_model: false, ...input });

/** A repository in which `auth.js` has the fault, beside other new files. */
const withChange =
  (files: () => Record<string, string>, isStaged = false) =>
  (box: Box) => {
    box.write({ "auth.js": GUARDED });
    git(box, "init", "-q");
    commit(box);
    box.write({ ...files(), "auth.js": UNGUARDED });
    if (isStaged) git(box, "add", "-A");
  };

const untracked = (name: string, files: () => Record<string, string>, expect: RegExp): Trial => ({
  name: `untracked: ${name}`,
  prepare: withChange(files),
  run: review,
  expect,
  seconds: 60,
});

/** A patch file that ends in the fault. */
const patch = (name: string, diff: () => string): Trial => ({
  name: `a patch of ${name}`,
  prepare: (box) => box.write({ "a.patch": diff() + hunkOf("auth.js", `-${GUARDED}+${UNGUARDED}`) }),
  run: (product) => review(product, { file_paths: ["a.patch"] }),
  expect: FOUND,
  seconds: 60,
});

const wordOf = (number: number) => String(number).replace(/\d/g, (digit) => "bcdfghjklm"[Number(digit)]!);
const random = seeded(1);
const shuffledLine = () => Array.from({ length: 150 }, () => random.pick(["a", "b", "c", "d", "e", "f"])).join(" ");

export default [
  {
    name: "120 MB from git",
    prepare: withChange(() => filesOf(120, codeOf(MB)), true),
    run: review,
    expect: FOUND,
    seconds: 120,
  },
  { name: "130 MB from git", prepare: withChange(() => filesOf(130, codeOf(MB)), true), run: review, expect: /128 MB/ },
  untracked("a file of 2 MB", () => filesOf(1, codeOf(2 * MB)), /"added":32769/),
  untracked("a file of over 2 MB", () => filesOf(1, `${codeOf(2 * MB)}\n`), /over 2 MB/),
  untracked("2,000 files", () => filesOf(2000, "one();\n"), /"added":2001/),
  untracked("20,000 files", () => filesOf(20_000, "one();\n"), /^(?=.*"files":20001).*limit on untracked files/),
  untracked("40 MB", () => filesOf(40, codeOf(MB)), /limit on untracked files/),
  patch("150,000 files", () => linesOf(150_000, (at) => hunkOf(`src/${at}.js`, "-price(a);\n+cost(a);"))),
  patch("250,000 different edits", () =>
    hunkOf(
      "a.js",
      linesOf(250_000, (at) => `-use(${wordOf(at)});\n+use(${wordOf(at + 1e6)});\n same();`),
    ),
  ),
  {
    ...patch("5 MB, expanded as one range", () =>
      hunkOf(
        "a.js",
        linesOf(100_000, (at) => `+total += weigh(load, cart) * rate${at}; // as usual`),
      ),
    ),
    async run(product) {
      const { request_id } = JSON.parse(await review(product, { file_paths: ["a.patch"] }))._meta;
      return product.call("expand", { request_id, path: "a.js" });
    },
    expect: /rate0;.*"omitted"/,
  },
  {
    name: "a git that never ends",
    prepare(box) {
      writeFileSync(join(box.home, "git"), "#!/bin/sh\nexec sleep 600\n", { mode: 0o755 });
      box.env.PATH = `${box.home}:${box.env.PATH}`;
    },
    run: review,
    expect: /did not finish in 120 s/,
    seconds: 125,
  },
  patch("one line of 50 MB", () => hunkOf("a.js", `-${"a=1;".repeat(6.25e6)}\n+${"a=2;".repeat(6.25e6)}\n`)),
  patch("3,000,000 context lines", () => hunkOf("a.js", `-a\n+b\n${linesOf(3e6, (at) => ` line${at}`)}`)),
  patch("1,000,000 empty lines", () => hunkOf("a.js", "-\n".repeat(5e5) + "+\n".repeat(5e5))),
  patch("5 MB of lines that are all reworded", () =>
    hunkOf("a.js", linesOf(8000, () => `-${shuffledLine()}`) + linesOf(8000, () => `+${shuffledLine()}`)),
  ),
  patch("5 MB of reworded pairs", () =>
    hunkOf(
      "a.js",
      linesOf(8000, () => `-${shuffledLine()}\n+${shuffledLine()}\n same()\n again()`),
    ),
  ),
] satisfies Trial[];
