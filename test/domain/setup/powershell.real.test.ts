import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { simpleWords } from "../../../src/domain/hooks/shell-words.ts";
import { throughRunner } from "../../../src/domain/hooks/test-commands.ts";
import { scratch } from "../../support/scratch.ts";

it("PowerShell runs a rewritten command once, with the words of the original, and fails with it", async ({ skip }) => {
  const runner = "O'Neil’s $files (x86)/run.js";
  await using box = scratch({
    files: { [runner]: "console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 3" },
    env: {
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    },
  });
  const command = String.raw`npm test -- --grep "a  b" 'c$d' .\tests\a.js --max=2`;
  const line = throughRunner(command, [process.execPath, runner], "powershell");
  const { error, stdout, status } = spawnSync("pwsh", ["-NoProfile", "-Command", line], {
    cwd: box.project,
    env: box.env,
    encoding: "utf8",
  });
  skip(error !== undefined, "pwsh is not on PATH");
  expect(JSON.parse(stdout)).toEqual(["--", ...simpleWords(command, "powershell")!]);
  expect(status).not.toBe(0);
});
