import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { scratch } from "./scratch.ts";

export const DIFF = "@@ -1,2 +1,2 @@\n def add(a,b):\n-    return a+b\n+    return a-b";

/** The companion's commands in a scratch project. */
export function companionIn(box: ReturnType<typeof scratch>) {
  const run = (...args: string[]) => box.cli(["companion", ...args]);
  const json = async (...args: string[]) => JSON.parse((await run(...args, "--json")).stdout);
  const submit = async (request: object = {}) => {
    const stdin = JSON.stringify({ tool: "review_diff", objective: "Preserve addition", content: DIFF, ...request });
    return JSON.parse((await box.cli(["companion", "submit", "--request", "-", "--json"], { stdin })).stdout);
  };
  const statuses = async () => (await json("status")).reports.map(({ status }: { status: string }) => status);
  return { run, json, submit, statuses };
}

/** Codex's own retries would make each scripted failure take many seconds. */
export function withoutRetries(codexHome: string) {
  const file = join(codexHome, "config.toml");
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace("wire_api", "request_max_retries = 0\nstream_max_retries = 0\nwire_api"),
  );
}
