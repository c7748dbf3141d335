import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { commit, git } from "../../test/support/git.ts";
import { writeFiles } from "../../test/support/scratch.ts";
import type { Bug } from "../diffs/bug.ts";
import { changes, type Files } from "../diffs/changes.ts";
import { laterSet } from "../diffs/later-set.ts";
import { corpora } from "../discovery/corpora.ts";
import { unpack } from "./packages.ts";
import { draw, project, type Steps, type Task, toolFirst } from "./task.ts";

const PLANTED = 3;
const PAGE_BYTES = 30_000;
const REVIEW = "Review my uncommitted change. Does it break anything?";

function repository(parent: string, files: Files) {
  const box = { project: project(parent, files), env: { PATH: process.env.PATH ?? "", HOME: parent } };
  git(box, "init", "-q");
  return box;
}

/** With nothing to search for, a reviewer reads the diff: without context or white space, a page at a time. */
function* readDiff(): Steps {
  const diff = "git diff -U0 -w HEAD | rg -v '^(diff|index|---)'";
  for (let from = 1; ; from += PAGE_BYTES) yield { shell: `${diff} | tail -c +${from} | head -c ${PAGE_BYTES}` };
}

const review = (input: object = {}) => ({ tool: "review_diff", input });
const linesOf = (files: Files) => Object.values(files).flatMap((text) => text.split("\n"));

/** One of the diff suite's changes, made to `hosts`, with a bug at the end of the file `path`. */
async function planted(parent: string, hosts: Files, path: string, change: string, bug: Bug): Promise<Task> {
  const withEnd = (end: string) => `${hosts[path]}\n${end}`;
  const base = { ...hosts, [path]: withEnd(bug.right) };
  const box = repository(parent, base);
  commit(box);
  const apply = changes[change]!;
  for (const [file, text] of Object.entries(base)) writeFiles(box.project, await apply(file, text));
  const [right, wrong] = [await apply(path, withEnd(bug.right)), await apply(path, withEnd(bug.wrong))];
  writeFiles(box.project, wrong);
  git(box, "add", "--intent-to-add", ".");

  const rightLines = new Set(linesOf(right));
  const needed = linesOf(wrong).filter((line) => !rightLines.has(line));
  return {
    kind: "diff",
    name: `${bug.name}, in ${change}`,
    prompt: REVIEW,
    folder: box.project,
    bytes: git(box, "diff").length,
    reached: (read) => needed.some((line) => read.includes(`+${line}`)),
    plain: readDiff,
    bridged: () => toolFirst(review(), readDiff),
  };
}

/** A real change with a question, for which the plain side has words to search. */
function release(parent: string): Task {
  const box = repository(parent, {});
  unpack("express", "4.18.2", box.project);
  commit(box);
  git(box, "rm", "-rq", ".");
  unpack("express", "5.1.0", box.project);
  git(box, "add", "-A");
  const task = "What is the default of the query parser now?";
  function* plain(): Steps {
    yield { shell: "git diff -U0 HEAD | rg -i -C2 'query parser'" };
    yield* readDiff();
  }
  return {
    kind: "diff",
    name: "express 4.18.2 to 5.1.0",
    prompt: `In my uncommitted upgrade: ${task}`,
    folder: box.project,
    bytes: git(box, "diff", "HEAD").length,
    reached: (read) => read.includes("this.set('query parser', 'simple')"),
    plain,
    bridged: () => toolFirst(review({ task, terms: ["query parser"] }), plain),
  };
}

const addsALine = ({ right, wrong }: Bug) => wrong.split("\n").some((line) => !right.split("\n").includes(line));
const bugs = draw(
  PLANTED,
  laterSet.filter((bug) => bug.extension === "ts" && addsALine(bug)).map((bug) => ({ ...bug, id: bug.name })),
);
const drawNames = (names: string[]) =>
  draw(
    PLANTED,
    names.map((id) => ({ id })),
  ).map(({ id }) => id);

export async function diffTasks(parent: string) {
  const root = corpora().find(({ name }) => name === "trpc")?.root;
  if (root === undefined) return [release(parent)];
  const paths = globSync("src/**/*.ts", { cwd: root });
  const hosts = Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
  const places = drawNames(paths.filter((path) => !path.includes(".test.")));
  const tasks = await Promise.all(
    drawNames(Object.keys(changes)).map((change, at) => planted(parent, hosts, places[at]!, change, bugs[at]!)),
  );
  return [...tasks, release(parent)];
}

export async function tinyDiffTask(parent: string): Promise<Task> {
  const task = await planted(parent, { "one.ts": "" }, "one.ts", "comments", bugs[0]!);
  return { ...task, kind: "tiny", name: "a diff of one function" };
}
