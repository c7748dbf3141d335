import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { shared, writeFiles } from "../../support/scratch.ts";
import { totalsOf, usageBox } from "../../support/usage.ts";

const captures = join(shared, "codex-captures");

describe.each(readdirSync(captures).filter((name) => existsSync(join(captures, name, "truth.json"))))("%s", (name) => {
  const folder = join(captures, name);

  it.each(["rollouts", "OTLP"])("is exact with %s first, and when all comes twice", async (first) => {
    await using box = await usageBox();
    await box.collect({ args: ["--backfill"] });

    async function rollouts() {
      for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
        path.endsWith(".jsonl"),
      ))
        writeFiles(box.codexHome, { [file]: readFileSync(join(folder, file)) });
      await box.stats();
    }
    async function otlp() {
      for (const file of readdirSync(join(folder, "otlp"))) {
        const headers = file.endsWith(".pb") ? { "content-type": "application/x-protobuf" } : {};
        expect((await box.post(readFileSync(join(folder, "otlp", file)), headers)).status).toBe(200);
      }
    }

    const { total } = JSON.parse(readFileSync(join(folder, "truth.json"), "utf8"));
    for (let round = 0; round < 2; round++) {
      for (const feed of first === "OTLP" ? [otlp, rollouts] : [rollouts, otlp]) await feed();
      expect(totalsOf((await box.stats()).codex)).toEqual(total);
    }
    expect(box.storedBytes()).not.toMatch(/CANARY|\/home\/user/);
  });
});
