import { Effect } from "effect";
import { type GitRange, RANGE_FORMS } from "../../domain/diffs/range.ts";
import { InputError } from "../../services/fs.ts";
import { openRepository, type Run, textOf } from "./repository.ts";

export const WORKING_TREE = "the working tree";
export const INDEX = "the index";

/** Object ids alone, or `WORKING_TREE` or `INDEX` as the new side: no text of the caller's reaches a diff command. */
export interface Sides {
  readonly from: string;
  readonly to: string;
}

const lookUp = (run: Run, name: string) =>
  textOf(run(["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`]));

/** Only commits: a tree or a blob, such as `HEAD:../other`, could lie outside the root. */
const commitOf = (run: Run, name: string) =>
  Effect.filterOrFail(
    lookUp(run, name),
    (id) => /^[\da-f]+$/.test(id),
    () =>
      new InputError({
        message: `${name.slice(0, 200)} is no commit of this repository. git_range takes ${RANGE_FORMS}; paths go in file_paths.`,
      }),
  );

export const headOf = (root: string) =>
  openRepository(root).pipe(
    Effect.flatMap(({ run }) => lookUp(run, "HEAD")),
    Effect.filterOrFail(
      (id) => id !== "",
      () => new InputError({ message: `${root} has no commit yet.` }),
    ),
  );

/** Before the first commit there is the empty tree. */
const commitOrEmpty = (run: Run, name: string) =>
  Effect.filterOrElse(
    lookUp(run, name),
    (id) => id !== "",
    () => textOf(run(["hash-object", "-t", "tree", "--stdin"])),
  );

const mergeBase = (run: Run, a: string, b: string) =>
  Effect.filterOrFail(
    textOf(run(["merge-base", a, b])),
    (id) => id !== "",
    () => new InputError({ message: "The two sides have no common ancestor in this clone. Use A..B to compare them." }),
  );

/** The comparisons that a range can mean; the first that shows a change is taken. */
export const sidesOf = Effect.fnUntraced(function* (
  run: Run,
  range: GitRange,
): Effect.fn.Return<ReadonlyArray<Sides>, InputError> {
  switch (range.kind) {
    case "working":
    case "staged":
      return [{ from: yield* commitOrEmpty(run, "HEAD"), to: range.kind === "staged" ? INDEX : WORKING_TREE }];
    case "commit": {
      const to = yield* commitOf(run, range.name);
      return [{ from: yield* commitOrEmpty(run, `${to}^`), to }];
    }
    case "between": {
      const [from, to] = [yield* commitOf(run, range.from), yield* commitOf(run, range.to)];
      return [{ from: range.fromMergeBase ? yield* mergeBase(run, from, to) : from, to }];
    }
    case "branch": {
      const branch = yield* commitOf(run, range.name);
      const from = yield* mergeBase(run, branch, yield* commitOf(run, "HEAD"));
      // With nothing new on this side, the caller means the branch's own work.
      return [
        { from, to: WORKING_TREE },
        { from, to: branch },
      ];
    }
  }
});
