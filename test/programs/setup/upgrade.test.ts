// The fixture is a home folder before and after 1.1.0 ran `setup --yes --hooks --profile quality` in it.
import { describe, expect, it } from "vitest";
import { POLICY } from "../../../src/domain/setup/policy.ts";
import { program, writeFiles } from "../../support/scratch.ts";
import home from "./fixtures/home-1.1.0.json" with { type: "json" };
import { CONFIG, machine, notLinux } from "./machine.ts";

const JOURNAL = ".local/share/localagentbridge-app/journal.json";
const restored = { ...home.before, [CONFIG]: home.after[CONFIG] };

function setUpByOldRelease() {
  const box = machine(home.after);
  const journal = JSON.parse(home.after[JOURNAL]).map((each) => ({
    ...each,
    file: each.file.replace("/home/user", box.home),
  }));
  writeFiles(box.home, { [JOURNAL]: JSON.stringify(journal) });
  return box;
}

describe.skipIf(notLinux)("after 1.1.0's setup", () => {
  it("setup replaces the policy and updates each entry in place, and --undo restores every byte", async () => {
    await using box = setUpByOldRelease();
    expect((await box.edit("--yes", "--hooks")).code).toBe(0);
    expect(box.read(".codex/AGENTS.md")).toBe(
      `Be brief.\n\n<!-- localagentbridge -->\n${POLICY}\n<!-- /localagentbridge -->\n`,
    );
    expect(box.toml(".codex/config.toml")).toMatchObject({
      mcp_servers: { localagentbridge: { args: [program("server")] } },
      hooks: { PreToolUse: [{ matcher: "Bash" }], PostToolUse: [{ matcher: "mcp__.*" }] },
    });
    expect(box.json(".claude/settings.json").hooks).toMatchObject({
      PreToolUse: [{ matcher: "Bash|PowerShell" }],
      PostToolUse: [{ hooks: [{ command: expect.stringContaining(program("hook")) }] }],
    });

    expect((await box.edit("--undo", "--yes")).code).toBe(0);
    expect(box.snapshot()).toEqual(restored);
  });

  it("--undo alone restores every byte", async () => {
    await using box = setUpByOldRelease();
    expect((await box.edit("--undo", "--yes")).code).toBe(0);
    expect(box.snapshot()).toEqual(restored);
  });
});
