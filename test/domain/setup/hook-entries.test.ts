import { stringify } from "smol-toml";
import { expect, it } from "vitest";
import { codexHooks, HOOK_POINTS, jsonHooks } from "../../../src/domain/setup/hook-entries.ts";
import { readJson } from "../../../src/domain/setup/json-edits.ts";
import { readToml } from "../../../src/domain/setup/toml-edits.ts";
import { seeded, soupOf } from "../../support/seeded.ts";

/** An empty list or table may come or go with our hooks. */
const filled = (value: unknown) => JSON.stringify(value).replace(/"\w+":(?:\[\]|\{\})|[,{}]|"hooks":/g, "");

it.each([
  ["JSON", jsonHooks(HOOK_POINTS.claude, undefined), JSON.stringify, readJson],
  ["JSON, through a shell", jsonHooks(HOOK_POINTS.gemini, "posix"), JSON.stringify, readJson],
  ["TOML", codexHooks("posix"), stringify, readToml],
])("hooks in %s go once beside any of the user's, and come out alone", (_, { add, find, remove }, write, read) => {
  const random = seeded(1);
  const word = () => soupOf(random, 4, ["a", " ", "'", '"', "\\", "$", "#", "é", "hook.js"]);
  const group = () => ({ matcher: word(), hooks: random.list(2, () => ({ type: "command", command: word() })) });
  for (let round = 0; round < 60; round++) {
    const events = random.list(3, () => [
      random.pick(["PreToolUse", "PostToolUse", "AfterTool"]),
      random.list(2, group),
    ]);
    const text = write({ model: word(), hooks: Object.fromEntries(events) });
    const words = [`/${word()}/node`, `/${word()}/hook.js`, "claude", "localagentbridge"];
    const added = add(text, words);
    expect([find(text), find(added) !== undefined, add(added, words)]).toEqual([undefined, true, added]);
    expect(filled(read(remove(added)))).toBe(filled(read(text)));
  }
});
