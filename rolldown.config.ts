import { readdirSync, rmSync } from "node:fs";
import { parse } from "node:path";
import { defineConfig } from "rolldown";

const entries = (folder: string, target: string) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(".ts"))
    .map((file) => [`${target}/${parse(file).name}`, `${folder}/${file}`] as const);

/** Each file in build/steps writes what one feature needs beside the bundle, as a rule under dist/assets. */
const runSteps = () =>
  Promise.all(
    readdirSync("build/steps").map(async (file) => {
      const step: { default: () => unknown } = await import(new URL(`build/steps/${file}`, import.meta.url).href);
      await step.default();
    }),
  );

export default defineConfig({
  input: Object.fromEntries([...entries("src/programs", "programs"), ...entries("src/layers/workers", "workers")]),
  platform: "node",
  external: ["@vscode/ripgrep"],
  logLevel: "warn",
  // The parser runtime has an eval for a kind of plug-in that no grammar is.
  checks: { eval: false, pluginTimings: false },
  output: { dir: "dist", chunkFileNames: "chunks/[name]-[hash].js", minify: true },
  plugins: [
    {
      name: "assets",
      buildStart: () => rmSync("dist", { recursive: true, force: true }),
      writeBundle: async () => void (await runSteps()),
    },
  ],
});
