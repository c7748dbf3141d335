import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build, type BuildOptions } from "rolldown";

/** The importable bundle and its types. It shares the caller's `effect`, so that their services and ours are of one kind. */
export async function buildLibrary(common: BuildOptions) {
  await build({
    ...common,

    input: "src/library.ts",
    external: [/^effect(?:\/|$)/],
    output: { dir: "dist/library", minify: true },
  });
  const compiler = fileURLToPath(new URL("bin/tsc", import.meta.resolve("typescript/package.json")));
  execFileSync(process.execPath, [compiler, "--project", "build/tsconfig.library.json"], { stdio: "inherit" });
}
