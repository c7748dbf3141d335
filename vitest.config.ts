import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Many tests drive other processes. On a shared CI machine one gets a second go, which the report shows.
const retry = process.env.CI ? 1 : 0;
const real = "test/**/*.real.test.ts";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "core",
          retry,
          include: ["test/**/*.test.ts"],
          exclude: [real],
          testTimeout: 60_000,
          hookTimeout: 60_000,
          // Vitest would leave a core free, but these tests often wait for a process or a timer.
          maxWorkers: availableParallelism() + 1,
          // Effect and the product are loaded once for each worker. So a test must put back any global that it changes.
          isolate: false,
          // Node runs the source itself, which is quicker than Vitest's rewriting of every import.
          server: { deps: { external: [/\/src\/.*\.ts$/] } },
        },
      },
      // Needs ../shared, Ollama, llama-server, Codex or a browser.
      {
        test: {
          name: "real",
          retry,
          include: [real],
          testTimeout: 300_000,
          hookTimeout: 600_000,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
