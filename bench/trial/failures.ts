// Projects with a planted fault, and the logs of really running their tests.
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npmRelease } from "./packages.ts";
import { commitAll, gitIn } from "./repositories.ts";
import type { Material } from "./task.ts";

export const SANITIZED = "-std=c99 -Wall -Wextra -Wconversion -Wfloat-equal -g -fsanitize=address,undefined";

interface Fault {
  readonly file: string;
  /** The line from which `right` is looked for. */
  readonly line?: number;
  readonly right: string;
  readonly wrong: string;
}

/** The source with one fault in it, as a repository of one commit. */
export const planted =
  (source: Material, { file, line = 1, right, wrong }: Fault): Material =>
  (folder) => {
    source(folder);
    const lines = readFileSync(join(folder, file), "utf8").split(/(?<=\n)/);
    const rest = lines.splice(line - 1).join("");
    if (!rest.includes(right)) throw new Error(`${file} does not hold: ${right}`);
    writeFileSync(join(folder, file), lines.join("") + rest.replace(right, wrong));
    gitIn(folder, "init", "-qb", "main");
    commitAll(folder, "Import");
  };

/** Really runs `steps` on the source, and leaves their output beside it in `ci.log`, as GitHub Actions would log it. */
export const ciLog =
  (source: Material, steps: readonly string[]): Material =>
  (folder) => {
    source(folder);
    // LOCPATH hides the installed locales, so that the tests that need one fail on every machine.
    const env = { PATH: process.env.PATH, HOME: folder, LANG: "C.UTF-8", LOCPATH: folder };
    const log = ["git log -1 --stat", ...steps, "git status --short --ignored"].flatMap((step) => {
      const options = { cwd: folder, env, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
      const { stdout, status } = spawnSync("bash", ["-c", `exec 2>&1; ${step}`], options);
      const output = stdout.replaceAll(folder, "/home/runner/work/project").trimEnd().split("\n");
      const end = status === 0 ? [] : [`##[error]Process completed with exit code ${status}.`];
      return [`##[group]Run ${step}`, "shell: /usr/bin/bash -e {0}", "##[endgroup]", ...output, ...end];
    });
    gitIn(folder, "clean", "-fdxq");
    const stamped = log.map((line, at) => `${new Date(Date.UTC(2026, 2, 9, 14) + at * 13).toISOString()} ${line}\n`);
    writeFileSync(join(folder, "ci.log"), stamped.join(""));
  };

/** The source with releases from npm in its `node_modules`, by name and version. */
export const withModules =
  (source: Material, modules: Record<string, string>): Material =>
  (folder) => {
    source(folder);
    for (const [name, version] of Object.entries(modules))
      npmRelease(name, version)(join(folder, "node_modules", name));
    appendFileSync(join(folder, ".git", "info", "exclude"), "node_modules\n");
  };
