import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Server } from "../speed/stdio-client.ts";
import { toolCall, type Workload } from "../speed/workloads.ts";

/** Puts one of a workload's questions to a running server, in the way that its own tool descriptions advise. */
export type Ask = (server: Server, workload: Workload, question: 0 | 1) => Promise<string>;

const pathOf = ({ root, file = "" }: Workload) => join(root, file);

export const ours =
  (use_model: boolean): Ask =>
  (server, workload, question) => {
    const [tool, input] = toolCall(workload, workload.tasks[question]);
    return server.call(tool, { ...input, use_model });
  };

/** context-mode leaves logs and tables to a script of the agent's. These are right first time, and cost nothing to write. */
const SCRIPTS: Partial<Record<Workload["kind"], (task: string) => string>> = {
  log: (word) =>
    `console.log(FILE_CONTENT.split("\\n").filter((line) => /${word}/i.test(line)).slice(0, 20).join("\\n"))`,
  table: (task) => `
    const [head, ...rows] = FILE_CONTENT.trimEnd().split("\\n").map((line) => line.split(","));
    const [, value, , key] = ${JSON.stringify(task)}.split(" ").map((name) => head.indexOf(name));
    const groups = {};
    for (const row of rows) (groups[row[key]] ??= { sum: 0, count: 0 }), (groups[row[key]].sum += +row[value]), groups[row[key]].count++;
    console.log(JSON.stringify(groups).slice(0, 3000));`,
};

export const contextMode: Ask = async (server, workload, question) => {
  const [path, task] = [pathOf(workload), workload.tasks[question]];
  const script = SCRIPTS[workload.kind];
  if (script) return server.call("ctx_execute_file", { path, language: "javascript", code: script(task) });
  // By default it would stop at 200 files, five folders deep.
  if (question === 0) await server.call("ctx_index", { path, source: "input", maxFiles: 100_000, maxDepth: 50 });
  return server.call("ctx_search", { queries: [task] });
};

export const houtini: Ask = (server, workload, question) =>
  server.call("code_task_files", { paths: [pathOf(workload)], task: workload.tasks[question] });

/** Every line with a longer word of the question, unranked and uncut. */
export const ripgrep = (workload: Workload) => {
  const words = workload.tasks[0].split(" ").filter((word) => word.length > 4);
  const args = ["-inF", ...words.flatMap((word) => ["-e", word]), "--", pathOf(workload)];
  return execFileSync("rg", args, { encoding: "utf8", maxBuffer: 2 ** 30 });
};
