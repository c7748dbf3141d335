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
        },
      },
      // Needs ../shared, Ollama, llama-server, Codex or a browser.
      { test: { name: "real", retry, include: [real], testTimeout: 300_000, hookTimeout: 600_000 } },
    ],
  },
});
