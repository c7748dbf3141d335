import { dirname, join } from "node:path";
import { Effect, FileSystem } from "effect";

/** A temporary folder of files, removed when the scope closes. */
export const scratchFolder = Effect.fnUntraced(function* (files: Readonly<Record<string, string>> = {}) {
  const fs = yield* FileSystem.FileSystem;
  const root = yield* fs.makeTempDirectoryScoped({ prefix: "localagentbridge-" });
  for (const [path, content] of Object.entries(files)) {
    yield* fs.makeDirectory(dirname(join(root, path)), { recursive: true });
    yield* fs.writeFileString(join(root, path), content);
  }
  return root;
});
