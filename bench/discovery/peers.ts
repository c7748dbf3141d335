import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { inverseFrequency, saturation } from "../../src/domain/text/bm25.ts";
import { benchFolder } from "../support/measure.ts";

export interface TextFile {
  path: string;
  text: string;
}

/** Ranked paths from the root for each task; nothing if the peer cannot run here. */
export type Peer = (root: string, scope: string, tasks: string[]) => string[][] | undefined;

const fromRoot = (root: string, path: string) => relative(root, path).replaceAll(sep, "/");

export const textFiles = (root: string, scope = "."): TextFile[] =>
  readdirSync(join(root, scope), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => fromRoot(root, join(parentPath, name)))
    .filter((path) => !/(?:^|\/)\.[^/]*\//.test(path) && statSync(join(root, path)).size <= 2 ** 20)
    .sort()
    .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }))
    .filter(({ text }) => !text.includes("\0"));

const wordsIn = (text: string) => text.toLowerCase().match(/\w+/g) ?? [];

const best = (scores: Iterable<readonly [string, number]>) =>
  [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 12)
    .map(([path]) => path);

const COMMON = new Set("the and for are how with from that does when this into its not".split(" "));

/** Files by their count of the task's keywords, as an agent would search. */
const ripgrep: Peer = (root, scope, tasks) => {
  if (spawnSync("rg", ["--version"]).error) return undefined;
  return tasks.map((task) => {
    const keywords = [...new Set(wordsIn(task.split("\n")[0]!))].filter((word) => word.length > 2 && !COMMON.has(word));
    const args = ["-iF", "--count-matches", ...keywords.flatMap((word) => ["-e", word]), "--", join(root, scope)];
    const lines = spawnSync("rg", args, { encoding: "utf8", maxBuffer: 2 ** 28 }).stdout.matchAll(/^(.+):(\d+)$/gm);
    return best(Array.from(lines, ([, path, count]) => [fromRoot(root, path!), Number(count)] as const));
  });
};

const bm25: Peer = (root, scope, tasks) => {
  const wanted = new Map(tasks.flatMap(wordsIn).map((word) => [word, new Map<string, number>()]));
  const lengths = new Map<string, number>();
  for (const { path, text } of textFiles(root, scope)) {
    const words = wordsIn(text);
    lengths.set(path, words.length);
    for (const word of words) wanted.get(word)?.set(path, (wanted.get(word)!.get(path) ?? 0) + 1);
  }
  const mean = [...lengths.values()].reduce((sum, length) => sum + length, 0) / lengths.size;
  return tasks.map((task) => {
    const scores = new Map<string, number>();
    for (const counts of new Set(wordsIn(task).map((word) => wanted.get(word)!))) {
      for (const [path, count] of counts) {
        const score = inverseFrequency(counts.size, lengths.size) * saturation(count, lengths.get(path)! / mean);
        scores.set(path, (scores.get(path) ?? 0) + score);
      }
    }
    return best(scores);
  });
};

const SEMBLE = `
import json, sys
from semble import SembleIndex
index = SembleIndex.from_path(sys.argv[1])
print(json.dumps([[hit.chunk.file_path for hit in index.search(task, top_k=50)] for task in json.load(sys.stdin)]))`;

let sembleRuns = true;

/** It needs Python, its package from PyPI, and its embedding model from Hugging Face. */
const semble: Peer = (root, scope, tasks) => {
  if (!sembleRuns) return undefined;
  const folder = benchFolder("semble");
  if (!existsSync(join(folder, "semble")))
    spawnSync("python3", ["-m", "pip", "install", "-q", "--target", folder, "semble==0.7.0"]);
  const env = {
    ...process.env,
    PYTHONPATH: folder,
    HF_HOME: join(folder, "models"),
    XDG_CACHE_HOME: join(folder, "cache"),
  };
  const run = spawnSync("python3", ["-c", SEMBLE, join(root, scope)], {
    env,
    input: JSON.stringify(tasks),
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  sembleRuns = run.status === 0;
  if (!sembleRuns)
    return void console.log(`semble did not run: ${run.stderr?.trim().split("\n").at(-1)?.slice(0, 200)}\n`);
  return (JSON.parse(run.stdout) as string[][]).map((paths) =>
    paths.map((path) => fromRoot(root, join(root, scope, path))),
  );
};

export const peers = { ripgrep, BM25: bm25, semble };
