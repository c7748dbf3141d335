import { join } from "node:path";
import { Effect } from "effect";
import { afterEach, expect, test, vi } from "vitest";
import { startSettings } from "../../../src/layers/node/config-files.ts";
import { loadSettings } from "../../../src/layers/node/settings.ts";
import { scratch } from "../../support/scratch.ts";

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['data_dir = "../kept"', {}],
  ['data_dir = "~/kept"', { LOCAL_WORKER_HOME: "worker" }],
  ['data_dir = "kept"', { LAB_DATA_DIR: " named " }],
  ["", { LOCAL_WORKER_HOME: "worker" }],
  ["", {}],
])("a starting server finds the same data directory as the settings do: %s %o", async (config, env) => {
  await using box = scratch({ files: { "lab.toml": config } });
  for (const [name, value] of Object.entries({ LAB_DATA_DIR: "", HOME: box.home, ...env })) vi.stubEnv(name, value);
  const file = join(box.project, "lab.toml");
  expect(startSettings(file).dataDir).toBe(Effect.runSync(loadSettings({ file })).data_dir);
});
