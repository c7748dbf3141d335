// Part of the hook, which runs before every shell command: no Effect here.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { claudeRuleCovers, programName, type Scripts } from "../../domain/hooks/test-commands.ts";

type Words = ReadonlyArray<string>;

const CHECK_TIMEOUT_MS = 5000;

const upwards = (folder: string): Words =>
  dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder))];

const textOf = (file: string) => readFileSync(file, "utf8").replace(/^\uFEFF/, "");

/** The scripts of the nearest package.json. */
export const packageScripts = (cwd: string): Scripts => {
  const file = upwards(cwd)
    .map((folder) => join(folder, "package.json"))
    .find(existsSync);
  return (file && JSON.parse(textOf(file)).scripts) ?? {};
};

/** Whether one of Codex's rules matches. An `allow` rule lifts the sandbox, which a rewritten command would lose. */
export const codexRuleMatches = (cwd: string, words: Words) => {
  const homes = [process.env["CODEX_HOME"] || join(homedir(), ".codex"), "/etc/codex"];
  const files = [...homes, ...upwards(cwd).map((folder) => join(folder, ".codex"))]
    .map((home) => join(home, "rules"))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((file) => file.endsWith(".rules") && textOf(file).includes(programName(words[0] ?? "")));
  if (files.length === 0) return false;

  const rules = files.flatMap((file) => ["--rules", file]);
  const check = spawnSync("codex", ["execpolicy", "check", "--resolve-host-executables", ...rules, "--", ...words], {
    cwd: homedir(),
    encoding: "utf8",
    timeout: CHECK_TIMEOUT_MS,
  });
  return check.status !== 0 || JSON.parse(check.stdout).matchedRules.length > 0;
};

/** Whether Claude Code runs the command unasked, and would stop to ask about a rewritten one. */
export const claudeAllows = (cwd: string, words: Words) =>
  [process.env["CLAUDE_CONFIG_DIR"] || join(homedir(), ".claude")]
    .concat(upwards(process.env["CLAUDE_PROJECT_DIR"] || cwd).map((folder) => join(folder, ".claude")))
    .flatMap((folder) => [join(folder, "settings.json"), join(folder, "settings.local.json")])
    .filter(existsSync)
    .flatMap((file): Words => JSON.parse(textOf(file)).permissions?.allow ?? [])
    .some((rule) => claudeRuleCovers(rule, words));
