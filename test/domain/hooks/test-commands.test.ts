import { execFileSync } from "node:child_process";
import { describe, expect, it } from "@effect/vitest";
import { Schema } from "effect";
import { commandLine, type Shell, simpleWords } from "../../../src/domain/hooks/shell-words.ts";
import { claudeRuleCovers, isTestOrBuild, throughRunner } from "../../../src/domain/hooks/test-commands.ts";

const isRewritten = (command: string, shell: Shell = "posix", scripts = {}) => {
  const words = simpleWords(command, shell);
  return words !== undefined && isTestOrBuild(words, () => scripts);
};

describe("which commands go through run", () => {
  it.each([
    "npm test",
    "npm run build",
    "pnpm test:unit -- --bail",
    "yarn lint",
    "npx vitest run src/a.test.ts",
    "npx tsc --noEmit",
    `pytest -q -k "a and not b" 'tests/test_a.py::test_b[1]'`,
    "uv run python -m pytest tests/*.py",
    ".venv/bin/python3.12 -m unittest",
    "go test ./...",
    "cargo build --release",
    "./gradlew :app:test",
    "mvn -q clean verify",
    "make -j 8",
    "dotnet test",
  ])("%s does", (command) => expect(isRewritten(command)).toBe(true));

  it.each([
    "npm test | tail",
    "npm test > out.log",
    "npm test 2>&1",
    "npm test && git push",
    "npm test; ls",
    "npm test &",
    "npm test\nls",
    "npm test # note",
    "npm test $ARGS",
    'npm test "$(cat args)"',
    "npm test `ls`",
    "npm test 'unclosed",
    "npm test \\",
    "CI=1 npm test",
    "DIR=a/make npm publish",
    "npm test -- --watch",
    "npm run test:watch",
    "npm run build:dev",
    "npm run deploy",
    "npm install",
    "npx vitest",
    "tsc -w",
    "pytest --pdb",
    "pytest --collect-only",
    "go test -json ./...",
    "./gradlew test -t",
    "./gradlew bootRun",
    "make install",
    "make -n all",
    "ctest -N",
    "tox -l",
    "uv run pytest -f",
    "pytest --fixtures",
    "cargo build --message-format json",
    "npm test --prefix app",
    "pnpm test --filter=app",
    "cargo run",
    "echo npm test",
    "node run.js -- npm test",
    "",
  ])("%j does not", (command) => expect(isRewritten(command)).toBe(false));

  it.each([
    [{ test: "jest --watchAll" }, false],
    [{ test: "react-scripts test" }, false],
    [{ test: "vitest --coverage && npm run lint" }, false],
    [{ test: "npm run unit", unit: "jest --watch" }, false],
    [{ test: "jest", pretest: "tsc --watch" }, false],
    [{ test: "jest --ci", dev: "vite" }, true],
    [{ test: "npm run unit", unit: "vitest run test" }, true],
  ])("npm test with the scripts %j: %s", (scripts, rewritten) => {
    expect(isRewritten("npm test", "posix", scripts)).toBe(rewritten);
  });

  it("PowerShell's own syntax is left alone", () => {
    expect(isRewritten(String.raw`.\gradlew.bat test`, "powershell")).toBe(true);
    for (const tail of ["@args", "a,b", "--% x", "$env:X", "(ls)", "| Out-Null", "“a; b”"])
      expect(isRewritten(`npm test ${tail}`, "powershell")).toBe(false);
  });

  it.each(["'", '"', "a'", "npx ", "a:"])("a long run of %j is judged at once", (piece) => {
    const start = process.cpuUsage();
    for (const times of [900, 1_000_000]) expect(isRewritten(`make ${piece.repeat(times)}$`)).toBe(false);
    expect(process.cpuUsage(start).user).toBeLessThan(1_000_000);
  });
});

describe.skipIf(process.platform === "win32")("in a real shell", () => {
  const sh = (line: string) => execFileSync("/bin/sh", ["-c", line], { encoding: "utf8" });
  const printed = (words: ReadonlyArray<string>) => words.map((word) => `<${word}>`).join("");
  const Text = Schema.Array(Schema.Literals(["a", "é", " ", "'", '"', "$a", "\\", ";", "=", "#", "~", "!", "-"]));
  const seeded = { arbitrary: { runs: 150, seed: 1 } };

  it.prop(
    "a quoted word arrives as it is",
    [Text],
    ([parts]) => {
      expect(sh(commandLine(["printf", "<%s>", parts.join("")], "posix"))).toBe(printed([parts.join("")]));
    },
    seeded,
  );

  it.prop(
    "a command that is taken for simple has the words that the shell sees",
    [Text],
    ([parts]) => {
      const command = `first ${parts.join("")}`;
      const words = simpleWords(command, "posix");
      if (words) expect(sh(throughRunner(command, ["printf", "<%s>"], "posix"))).toBe(printed(["--", ...words]));
    },
    seeded,
  );

  it("the rewritten line runs the command once, and exits as the runner does", () => {
    const runner = ["sh", "-c", '"$@"; exit 3'];
    expect(sh(`${throughRunner("echo ran", runner, "posix")}; echo $?`)).toBe("ran\n3\n");
  });
});

it.each([
  ["Bash(npm test)", true],
  ["Bash(npm test:*)", true],
  ["Bash(npm *)", true],
  ["Bash(npm install:*)", false],
  ["Read(npm test)", false],
  // It covers the rewritten command as well.
  ["Bash", false],
])("Claude Code's rule %s is about `npm test` alone: %s", (rule, covers) => {
  expect(claudeRuleCovers(rule, ["npm", "test"])).toBe(covers);
});
