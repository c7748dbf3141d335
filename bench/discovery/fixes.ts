import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { roleOf } from "../../src/domain/code/file-roles.ts";
import type { Case } from "./corpora.ts";

const MIN_MESSAGE_CHARS = 40;
const MAX_FILES = 2;
const MAX_HUNKS = 3;

export const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });

/** A clone may lack some objects. */
export function attempt<A>(run: () => A) {
  try {
    return run();
  } catch {
    return undefined;
  }
}

/** The lines of the parent that a commit changed in source files. For an insertion, they are the two around it. */
function changedBy(clone: string, commit: string) {
  return git(clone, "show", "--format=", "-U0", commit)
    .split(/^diff --git .*\n/m)
    .flatMap((patch) => {
      const path = /^--- a\/(.*)/m.exec(patch)?.[1];
      if (!path || roleOf(path) !== "source") return [];
      return Array.from(patch.matchAll(/^@@ -(\d+)(?:,(\d+))? /gm), ([, from, count = "1"]) => {
        const start = Number(from);
        return { path, start, end: start + (count === "0" ? 1 : Number(count) - 1) };
      });
    });
}

/** The newest small fixes of a repository as cases: the task is the commit's message, asked of its parent. */
export function fixesIn(clone: string, count: number) {
  const cases: Array<Case & { parent: string }> = [];
  const log = git(clone, "log", "-z", "--no-merges", "-i", "--grep=fix\\|bug", "--format=%h %p%n%B", "origin/HEAD");
  for (const entry of log.split("\0")) {
    if (cases.length === count) break;
    const [ids = "", ...message] = entry.split("\n");
    const [id = "", parent] = ids.split(" ");
    const task = message
      .filter((line) => !/^[\w-]+-by:|cherry picked/i.test(line))
      .join("\n")
      .trim()
      .slice(0, 2000);
    if (!parent || task.length < MIN_MESSAGE_CHARS || /typo|spelling|lint|\bdoc|comment|bump|\bci\b/i.test(message[0]!))
      continue;
    const relevant = attempt(() => changedBy(clone, id)) ?? [];
    if (
      relevant.length === 0 ||
      relevant.length > MAX_HUNKS ||
      new Set(relevant.map(({ path }) => path)).size > MAX_FILES
    )
      continue;
    cases.push({ id, corpus: basename(clone), kind: "fix", task, relevant, parent });
  }
  return cases;
}

/** The numbered lines of a text reply, each with its file. */
export function quotedLines(reply: string) {
  let path = "";
  return reply.split("\n").flatMap((line) => {
    path = /^== ([^\s(:]+)/.exec(line)?.[1] ?? path;
    const [, number, text = ""] = /^(\d+)(?: (.*))?$/.exec(line) ?? [];
    return number ? [{ path, number: Number(number), text }] : [];
  });
}

export const quotesChange = ({ relevant }: Case, reply: string) =>
  quotedLines(reply).some(({ path, number }) =>
    relevant.some((label) => label.path === path && label.start! <= number && number <= label.end!),
  );
