import { expect, it } from "vitest";
import { commitPassages } from "../../../src/domain/code/commit-quotes.ts";
import { usesChanged } from "../../../src/domain/code/commit-uses.ts";
import * as Commits from "../../../src/domain/code/commits.ts";
import { seeded, soupOf } from "../../support/seeded.ts";

const PIECES = [
  ["diff --git a/a.py b/a.py\n", "--- a/a.py\n", "+++ b/a.ts\n", "+++ /dev/null\n", "@@ -1 +1 @@\n", "@@ -1 +1 @@\n"],
  ["\n+", "\n-", "\n ", "\r\n+", "def total():", "function total() {", "total", "}", '"""', "`", "/*", " # ", "😀"],
].flat();

it("any messages and patches give each commit once, with a number for each quoted line", () => {
  const random = seeded(1);
  for (let round = 0; round < 300; round++) {
    const hashes = random.list(4, (at) => `abc${at}`);
    const fields = (hash: string) => [
      "",
      hash,
      "2027-01-04",
      "p",
      ...[2, 9, 60].map((most) => soupOf(random, most, PIECES)),
    ];
    const log = hashes.map((hash) => fields(hash).join("\0")).join("");
    const commits = Commits.commitsIn(log);
    expect(commits.map(({ hash }) => hash)).toEqual(hashes);
    const own = commits.map((commit) => Commits.narrowed(commit, "total", Commits.formerName(commit, "total")));
    const all = [...own, ...Commits.commitsNaming(log, "total", () => true)].map((commit) => ({
      ...commit,
      uses: usesChanged(commit, log, "total", () => true),
    }));
    const passages = commitPassages([{ commits: all }], ["total"], { budget: round % 2 ? 100 : 50_000 });
    for (const hash of hashes) expect(passages.map(({ text }) => text).join()).toContain(hash);
    for (const { text, lines } of passages)
      if (lines) expect(lines.length).toBeLessThanOrEqual(text.split("\n").length);
  }
});
