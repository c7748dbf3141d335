import { commandLine, type Shell } from "../shell.ts";

/**
 * `command`, run by `runner`. An agent tests its permission rules against the rewritten line only, part by part.
 * So the line also holds the command as a part that never runs: a rule that forbids it, or asks first, still matches.
 */
export const throughRunner = (command: string, runner: ReadonlyArray<string>, shell: Shell) => {
  const wrapped = `${commandLine([...runner, "--"], shell)} ${command}`;
  return shell === "posix" ? `false && ${command} || ${wrapped}` : `if ($false) { ${command} }; ${wrapped}`;
};

/** Whether one of Claude Code's rules, such as `Bash(npm test:*)`, may match the command. It errs towards yes. */
export const claudeRuleCovers = (rule: string, words: ReadonlyArray<string>) => {
  const literal = /^Bash\((.*)\)$/s.exec(rule)?.[1]?.split("*")[0];
  const plain = (text: string) => text.replace(/["'\s:]/g, "");
  return literal !== undefined && plain(words.join("")).startsWith(plain(literal));
};
