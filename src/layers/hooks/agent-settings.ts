// What the hooks read of an agent's own settings. They run around every shell command, so there is no Effect here.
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

const codexFolders = (cwd: string) => [
  process.env["CODEX_HOME"] || join(homedir(), ".codex"),
  "/etc/codex",
  ...upwards(cwd).map((folder) => join(folder, ".codex")),
];

/** Whether one of Codex's rules matches. An `allow` rule lifts the sandbox, which a rewritten command would lose. */
export const codexRuleMatches = async (cwd: string, words: Words) => {
  const files = codexFolders(cwd)
    .map((home) => join(home, "rules"))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((file) => file.endsWith(".rules") && textOf(file).includes(programName(words[0] ?? "")));
  if (files.length === 0) return false;

  // On Windows npm installs Codex as codex.cmd, which Node itself does not start.
  const { spawnSync } = await import("cross-spawn");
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

/** Every value that these files give a setting. Which of them is in force depends on flags that a hook cannot see. */
const numbersSet = (files: Words, setting: RegExp) =>
  files
    .filter(existsSync)
    .flatMap((file) => [...textOf(file).matchAll(setting)])
    .map(([, digits = ""]) => Number(digits.replaceAll("_", "")));

/** The limits on a tool's result that the user has set, in tokens. */
export const codexLimits = (cwd: string) =>
  numbersSet(
    codexFolders(cwd).map((folder) => join(folder, "config.toml")),
    /output_token_limit"?\s*=\s*([\d_]+)/g,
  );

/** The limits on a tool's result that the user has set, in characters. */
export const geminiLimits = (cwd: string) =>
  numbersSet(
    [process.env["GEMINI_CLI_HOME"] || homedir(), cwd].map((folder) => join(folder, ".gemini", "settings.json")),
    /"truncateToolOutputThreshold"\s*:\s*(-?\d+)/g,
  );
