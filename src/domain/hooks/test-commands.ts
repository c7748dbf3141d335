// Which commands the hook sends through `run`, and how it rewrites them.
import { commandLine, type Shell } from "./shell-words.ts";

/** Words that make a command wait, talk, or print something that is wanted whole. */
const NOT_A_BATCH_RUN =
  /watch|^-[whi]$|^--(?:help|version|continuous|looponfail|interactive|ui|headed|pdb|trace|debug|inspect|list|collect-only|co$|dry-run|json|show|fixtures|markers)|^-(?:json|list)|[=:]json|^json$/i;

/** The same in short flags, whose meaning depends on the program. */
const NOT_A_BATCH_FLAG =
  /^(?:(?:g?make|ninja|go) (?:.* )?-n|ctest (?:.* )?-N|[tn]ox (?:.* )?-[al]|pytest (?:.* )?-f|gradlew? (?:.* )?-[tm])(?: |$)/;

/** Programs that only start the words after them. */
const LAUNCHER =
  /^(?:npx(?: -y| --yes)?|bunx|(?:npm|pnpm|yarn|bundle) exec|(?:uv|poetry|pipenv|pdm) run|(?:python[\d.]*|py) -m) /;

const CHECKERS = new RegExp(
  `^(?:${[
    "pytest|unittest|tox|nox|mypy|jest|mocha|tsc|rspec|phpunit|ctest",
    "vitest (?:run|--run)|playwright test|(?:node|tsx) --test|(?:bun|deno|mix|flutter|dart) test",
    "(?:go|dotnet|swift|zig|bazel) (?:test|build)|go vet|cargo (?:test|build|check|clippy|nextest run)|cmake --build",
  ].join("|")})(?: |$)`,
);

const BUILD_TOOL = /^(?:g?make|ninja|mvnw?|gradlew?)$/;
const BUILD_TARGET = /^(?:\d+|(?:[\w-]*:)*(?:all|clean|build|compile|assemble|package|check|verify|lint|tests?))$/;

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const CHECK_SCRIPT = /^(?:test|build|compile|lint|check|type-?check)(?:[:-]|$)/;
const WAITING_SCRIPT =
  /watch|nodemon|\s-w\b|\b(?:dev|serve|open|ui|debug|inspect)\b|\b(?:ng|react-scripts|craco) test|\bvitest\b(?![^&|;\n]*\brun\b)/i;
/** With these the script is another package's, which is not read. */
const OTHER_PACKAGE = /^(?:--(?:prefix|workspaces?|filter|recursive|cwd|dir)(?:=|$)|-(?:ws|[CFr])$)/;

/** `./node_modules/.bin/jest.cmd` is `jest`. */
export const programName = (path: string) => path.replace(/^.*[/\\]/, "").replace(/\.(?:exe|cmd|bat)$/i, "");

const scriptOf = ([program = "", first = "", second]: ReadonlyArray<string>) => {
  if (!PACKAGE_MANAGER.test(program)) return undefined;
  const name = /^run(?:-script)?$/.test(first) ? second : first === "t" ? "test" : first;
  return name !== undefined && CHECK_SCRIPT.test(name) ? name : undefined;
};

const withoutLaunchers = (line: string): string =>
  LAUNCHER.test(line) ? withoutLaunchers(line.replace(LAUNCHER, "")) : line;

const isBuild = ([program = "", ...args]: ReadonlyArray<string>) =>
  BUILD_TOOL.test(program) && args.every((arg) => arg.startsWith("-") || BUILD_TARGET.test(arg));

export type Scripts = Readonly<Record<string, string>>;

/** Whether a script watches or serves, or one that it may start does. */
const waits = (name: string, scripts: Scripts) => {
  const bodies = new Map(Object.entries(scripts));
  const reached = new Set([name]);
  for (const each of reached) {
    const body = bodies.get(each) ?? "";
    if (WAITING_SCRIPT.test(`${each} ${body}`)) return true;
    const named = [`pre${each}`, `post${each}`, ...body.replaceAll("npm:", "").split(/[\s"'&|;]+/)];
    for (const other of named) if (bodies.has(other)) reached.add(other);
  }
  return false;
};

/** Whether the words run tests or a build and then end. `scripts` gives those of package.json. */
export const isTestOrBuild = ([path = "", ...args]: ReadonlyArray<string>, scripts: () => Scripts) => {
  if (path.includes("=") || args.some((arg) => NOT_A_BATCH_RUN.test(arg))) return false;
  const words = [programName(path), ...args];
  const name = scriptOf(words);
  if (name !== undefined) return !args.some((arg) => OTHER_PACKAGE.test(arg)) && !waits(name, scripts());
  const line = withoutLaunchers(words.join(" "));
  return (isBuild(words) || CHECKERS.test(line)) && !NOT_A_BATCH_FLAG.test(line);
};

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
  const literal = /^(?:Bash|PowerShell)\((.*)\)$/s.exec(rule)?.[1]?.split("*")[0];
  const plain = (text: string) => text.replace(/["'\s:]/g, "").toLowerCase();
  return literal !== undefined && plain(words.join("")).startsWith(plain(literal));
};
