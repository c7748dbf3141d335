// npm run build: one lazy bundle with an entry for each command and worker, and then the assets.
import { globSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build, type BuildOptions } from "rolldown";
import { buildLibrary } from "./library.ts";
import { writeLicences } from "./licences.ts";
import { launcherOf, launchers, lazyBuiltins, lazySchemas, withoutAjv } from "./plugins.ts";

/** The files that match, each under the name of its bundle in dist/TARGET. */
const entries = (pattern: string, target: string) =>
  globSync(pattern).map((file) => [`${target}/${basename(file).split(".")[0]}`, file] as const);

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/assets", { recursive: true });

const common: BuildOptions = {
  platform: "node",
  // Native code, which npm installs for the platform.
  external: ["@duckdb/node-api"],
  // The main file of jsonc-parser is UMD, whose require() calls a bundler cannot follow.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  // The parser runtime has an eval for a kind of plug-in that no grammar is.
  checks: { eval: false, pluginTimings: false, ineffectiveDynamicImport: false },
};

const bundle = async (
  name: string,
  inputs: ReadonlyArray<readonly [string, string]>,
  { output: own, ...options }: BuildOptions = {},
) => {
  const { output } = await build({
    ...common,
    plugins: [launchers, lazyBuiltins],
    ...options,
    input: Object.fromEntries(inputs),
    output: { dir: "dist", chunkFileNames: `chunks/${name}/[name]-[hash].js`, minify: true, ...own },
  });
  return output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
};

/** One chunk for the handshake, and one for all that the first call of any tool needs. */
const serverChunks = [
  { name: "handshake", test: /commands[/\\]server\.ts$/, priority: 2 },
  { name: "core", test: /commands[/\\]server[/\\]bridge\.ts$|readers[/\\]text\.ts$/, priority: 1 },
];

// The server is bundled apart. Shared with twenty commands, its code falls into so many chunks that loading them shows.
const programs = entries("src/programs/commands/*.ts", "programs").map(
  ([name, file]) => [name, launcherOf(file)] as const,
);
const isServer = ([name]: readonly [string, string]) => name === "programs/server";
const modules = [
  ...(await bundle("server", programs.filter(isServer), {
    plugins: [launchers, lazyBuiltins, lazySchemas, withoutAjv],
    output: { codeSplitting: { groups: serverChunks } },
  })),
  ...(await bundle(
    "commands",
    programs.filter((entry) => !isServer(entry)),
  )),
  ...(await bundle("workers", entries("src/**/*.worker.ts", "workers"))),
];
writeLicences(modules);
await buildLibrary(common);

// Each step writes what one feature needs beside the bundle.
await Promise.all(
  readdirSync("build/steps").map(async (file) => {
    const step: { default: () => unknown } = await import(`./steps/${file}`);
    await step.default();
  }),
);
