import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Effect } from "effect";
import { namesOf, openRepository, type Run, textOf } from "../git/repository.ts";
import { ancestorsOf, listFile } from "./disk.ts";

interface Known {
  readonly run: Run;
  /** The files on which the answer depends. */
  readonly inputs: ReadonlyArray<string>;
  version?: number;
  paths?: ReadonlyArray<string>;
}

const open = Effect.fnUntraced(function* (folder: string) {
  const { run } = yield* openRepository(folder);
  const index = yield* textOf(run(["rev-parse", "--git-path", "index"]));
  return { run, inputs: [resolve(folder, index), ...ancestorsOf(folder).map((each) => join(each, ".gitignore"))] };
});

/**
 * Git keeps a tracked file even if a .gitignore matches it. This names those under a folder, from that folder, and
 * asks git again only when its index has changed. Without git there are none.
 */
export const trackedButIgnored = () => {
  const repositories = new Map<string, Known | undefined>();
  return Effect.fnUntraced(function* (folder: string) {
    if (!repositories.has(folder)) {
      if (!ancestorsOf(folder).some((each) => existsSync(join(each, ".git")))) return [];
      repositories.set(folder, yield* Effect.orElseSucceed(open(folder), () => undefined));
    }
    const known = repositories.get(folder);
    if (!known) return [];
    const version = known.inputs.reduce((sum, file) => sum + (listFile(file, file)?.stamp ?? 0), 0);
    if (version !== known.version) {
      const listed = namesOf(known.run(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]));
      known.paths = yield* Effect.orElseSucceed(listed, () => []);
      known.version = version;
    }
    return known.paths ?? [];
  });
};
