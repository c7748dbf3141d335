// Loaded only inside a repository, since it brings Effect's runtime to the search thread.
import { Effect } from "effect";
import { namesOf, openRepository } from "../git/repository.ts";

const IGNORED = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard", "--recurse-submodules"];

export const askGit = (folder: string): Promise<ReadonlyArray<string>> =>
  openRepository(folder).pipe(
    Effect.flatMap(({ run }) => namesOf(run(IGNORED))),
    Effect.orElseSucceed(() => []),
    Effect.runPromise,
  );
