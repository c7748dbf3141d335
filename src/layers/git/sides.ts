import { Effect } from "effect";
import { type GitRange, RANGE_FORMS } from "../../domain/diffs/git-range.ts";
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

const DEEPEN = "This clone is shallow: git fetch --deepen=50 or --unshallow brings the missing commits.";

/** Fails with a cause, and with the likelier one of a shallow clone if this is one. */
const missing = (run: Run, cause: string, otherwise: string) =>
  Effect.flatMap(textOf(run(["rev-parse", "--is-shallow-repository"])), (isShallow) =>
    Effect.fail(new InputError({ message: `${cause} ${isShallow === "true" ? DEEPEN : otherwise}` })),
  );

/** Only commits: a tree or a blob, such as `HEAD:../other`, could lie outside the root. */
const commitOf = (run: Run, name: string) =>
  Effect.filterOrElse(
    lookUp(run, name),
    (id) => /^[\da-f]+$/.test(id),
    () =>
      missing(
        run,
        `${name.slice(0, 200)} is no commit of this repository.`,
        `git_range takes ${RANGE_FORMS}; paths go in file_paths.`,
      ),
  );

export const headOf = (root: string) =>
  openRepository(root).pipe(
    Effect.flatMap(({ run }) => lookUp(run, "HEAD")),
    Effect.filterOrFail(
      (id) => id !== "",
      () => new InputError({ message: `${root} has no commit yet.` }),
    ),
  );

/** What there is before the first commit. */
const emptyTree = (run: Run) => textOf(run(["hash-object", "-t", "tree", "--stdin"]));

/** Read from the commit itself, since a shallow clone shows its oldest commits as having no parent. */
const parentOf = Effect.fnUntraced(function* (run: Run, id: string) {
  const [, parent] = /^tree \w+\nparent (\w+)/.exec(yield* textOf(run(["cat-file", "commit", id]))) ?? [];
  if (parent === undefined) return yield* emptyTree(run);
  return (yield* lookUp(run, parent)) || (yield* missing(run, "The commit's parent is missing.", "Fetch it."));
});

const mergeBase = (run: Run, a: string, b: string) =>
  Effect.filterOrElse(
    textOf(run(["merge-base", a, b])),
    (id) => id !== "",
    () => missing(run, "The two sides have no common ancestor in this clone.", "Use A..B to compare them."),
  );

/** The comparisons that a range can mean; the first that shows a change is taken. */
export const sidesOf = Effect.fnUntraced(function* (
  run: Run,
  range: GitRange,
): Effect.fn.Return<readonly [Sides, ...ReadonlyArray<Sides>], InputError> {
  switch (range.kind) {
    case "working":
    case "staged": {
      const from = (yield* lookUp(run, "HEAD")) || (yield* emptyTree(run));
      return [{ from, to: range.kind === "staged" ? INDEX : WORKING_TREE }];
    }
    case "commit": {
      const to = yield* commitOf(run, range.name);
      return [{ from: yield* parentOf(run, to), to }];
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
