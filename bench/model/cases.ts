// Questions on real material, with model-labelled answers. A null answer means that the material does not hold one.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { shared } from "../../test/support/scratch.ts";
import { unpack } from "../support/packages.ts";

type Answer = RegExp | null;

export interface CaseSet {
  /** Questions of the document benchmark, by id. */
  documents: Array<[id: string, answer: Answer, otherQuestion?: string]>;
  /** Logs of the log benchmark. Without a question, the case asks why the build failed. */
  logs: Array<[id: string, answer: Answer, question?: string]>;
  code: Array<[path: string, question: string, answer: Answer]>;
  /** On tables of vega-datasets. */
  tables: Array<[name: string, question: string, answer: Answer]>;
  /** For `thorough`: the start of a file, a task, and a pattern whose matches are the items that it asks for. */
  lists: Array<[path: string, chars: number, task: string, items: RegExp]>;
}

const jsonLines = (path: string) =>
  new Map(
    readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map((row) => [row.id, row]),
  );

/** Puts the packages that a set reads into `folder`. */
export function unpackMaterial(folder: string, { tables }: CaseSet) {
  unpack("express", "4.21.2", join(folder, "express"));
  unpack("ws", "8.18.0", join(folder, "ws"));
  unpack("vega-datasets", "2.8.1", join(folder, "vega"), [...new Set(tables.map(([name]) => `data/${name}.csv`))]);
}

/** Writes a set's questions into `folder` in the format of `benchmark --cases`, and gives the file's path. */
export function writeCases(folder: string, { documents, logs, code, tables }: CaseSet) {
  const copied = (set: string, id: string) => {
    const row = jsonLines(join(shared, "benchmarks", set, "cases.jsonl")).get(id);
    mkdirSync(folder, { recursive: true });
    copyFileSync(join(shared, "benchmarks", set, row.file), join(folder, basename(row.file)));
    return { file_paths: [basename(row.file)], task: row.question };
  };
  const asked = (tool: string, args: object, answer: Answer) => ({ tool, args, answer: answer?.source ?? null });
  const quoted = [
    ...documents.map(([id, answer, task]) =>
      asked("summarize_context", { ...copied("documents", id), ...(task && { task }) }, answer),
    ),
    ...logs.map(([id, answer, task]) =>
      asked(task ? "summarize_context" : "analyze_test_output", { ...copied("logs", id), task }, answer),
    ),
    ...code.map(([path, task, answer]) => asked("analyze_code", { file_paths: [path], task }, answer)),
  ];
  const cases = [
    // No case has `terms`, so this shows whether the lines that answer are quoted as often with a model as without.
    ...quoted.map((each) => ({ ...each, evidence: each.answer ?? undefined })),
    ...tables.map(([name, task, answer]) =>
      asked("summarize_context", { file_paths: [`vega/data/${name}.csv`], task }, answer),
    ),
  ];
  const path = join(folder, "cases.jsonl");
  writeFileSync(path, cases.map((each) => JSON.stringify(each)).join("\n"));
  return path;
}
