import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { benchFolder } from "../support/measure.ts";

export const run = promisify(execFile);

/** Runs a script of this folder with pandas and the libraries that write workbooks. */
export async function runPython(script: string, ...args: string[]) {
  const venv = benchFolder("tables-py");
  const python = join(venv, "bin", "python");
  if (!existsSync(python)) {
    await run("python3", ["-m", "venv", venv]);
    await run(python, ["-m", "pip", "install", "--quiet", "pandas", "xlsxwriter"]);
  }
  return (await run(python, [join(import.meta.dirname, script), ...args])).stdout;
}
