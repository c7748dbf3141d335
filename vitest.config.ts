import { defineConfig } from "vitest/config";

const real = "test/**/*.real.test.ts";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "core",
          include: ["test/**/*.test.ts"],
          exclude: [real],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      // Needs ../shared, Ollama, llama-server, Codex or a browser.
      { test: { name: "real", include: [real], testTimeout: 300_000, hookTimeout: 600_000 } },
    ],
  },
});
