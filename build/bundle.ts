// npm run build: one lazy bundle with an entry for each command and worker, and then the assets.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { parse } from "node:path";
import { build, type BuildOptions } from "rolldown";
import { buildLibrary } from "./library.ts";
import { writeLicences } from "./licences.ts";

const entries = (folder: string, target: string) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(".ts"))
    .map((file) => [`${target}/${parse(file).name}`, `${folder}/${file}`] as const);

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/assets", { recursive: true });

const common: BuildOptions = {
  platform: "node",
  // The main file of jsonc-parser is UMD, whose require() calls a bundler cannot follow.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  // The parser runtime has an eval for a kind of plug-in that no grammar is.
  checks: { eval: false, pluginTimings: false },
};

const { output } = await build({
  ...common,
  input: Object.fromEntries([...entries("src/programs", "programs"), ...entries("src/layers/workers", "workers")]),
  output: { dir: "dist", chunkFileNames: "chunks/[name]-[hash].js", minify: true },
});
writeLicences(output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : [])));
await buildLibrary(common);

// Each step writes what one feature needs beside the bundle.
await Promise.all(
  readdirSync("build/steps").map(async (file) => {
    const step: { default: () => unknown } = await import(`./steps/${file}`);
    await step.default();
  }),
);
