import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { shared } from "../../test/support/scratch.ts";
import { benchFolder } from "../support/measure.ts";

export interface Case {
  id: string;
  corpus: string;
  kind: string;
  task: string;
  relevant: Array<{ path: string; start?: number; end?: number }>;
}

const set = join(shared, "benchmarks", "discovery");

export const readCases = (file = join(set, "cases.jsonl")): Case[] =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The set's own `judge` and `summarise`. */
export const scorer = () => import(pathToFileURL(join(set, "score.mjs")).href);

/** Fetches the corpora that are not there yet, and names those that cannot be had. */
export function corpora() {
  const folder = benchFolder("discovery");
  const all: Array<{ name: string; scope: string }> = JSON.parse(readFileSync(join(set, "corpora.json"), "utf8"));
  const missing = () => all.filter(({ name }) => !existsSync(join(folder, name)));
  try {
    if (missing().length > 0)
      execFileSync(process.execPath, [join(set, "fetch-corpora.mjs"), folder], { stdio: "inherit" });
  } catch {
    console.log(
      `Left out, since they could not be fetched: ${missing()
        .map(({ name }) => name)
        .join(", ")}.\n`,
    );
  }
  return all
    .filter((each) => !missing().includes(each))
    .map(({ name, scope }) => ({ name, scope, root: realpathSync(join(folder, name)) }));
}
