import { execFile, type ExecFileException } from "node:child_process";
import { devNull } from "node:os";
import { dirname } from "node:path";
import { Effect } from "effect";
import { InputError } from "../../services/fs.ts";

const MAX_OUTPUT_MB = 128;
const TIMEOUT_SECONDS = 120;

/** Variables that say where the user's own git and its settings are. Others could redirect it or name a program. */
const KEPT_VARIABLE = /^(?!GIT_)|^GIT_(?:EXEC_PATH|CEILING_DIRECTORIES|CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM))$/i;

const environment = () => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT_VARIABLE.test(name))),
  LC_ALL: "C",
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone would fetch what it lacks, through a transport that the repository names.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "none",
});

const OVERRIDES = ["core.fsmonitor=", `core.hooksPath=${devNull}`];

const explain = ({ code, killed, message }: ExecFileException, stderr: Buffer) => {
  if (code === "ENOENT") return "git is not on the PATH. Install it.";
  if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")
    return `The diff is over ${MAX_OUTPUT_MB} MB. Narrow git_range, or name folders in file_paths.`;
  if (killed) return `git did not finish in ${TIMEOUT_SECONDS} s.`;
  if (/promisor remote|lazy fetching disabled/.test(stderr.toString()))
    return "This is a partial clone that lacks some of the content, and nothing is ever fetched. Run git diff on the range once, which fetches it, and call again.";
  return `git failed: ${(stderr.toString().trim() || message).slice(0, 400)}`;
};

export interface RunOptions {
  readonly seconds?: number;
  readonly input?: string;
}

/**
 * Runs git in `root`. Exit code 1 is its way to say "none", and gives empty output. With `seconds`, git is stopped
 * after that long, and the output is what it had written by then, or before it failed.
 */
const runner =
  (root: string, overrides: ReadonlyArray<string>) =>
  (args: ReadonlyArray<string>, { seconds, input }: RunOptions = {}) =>
    Effect.callback<Buffer, InputError>((resume, signal) => {
      const child = execFile(
        "git",
        ["--no-pager", "-C", root, ...overrides.flatMap((setting) => ["-c", setting]), ...args],
        {
          // Windows looks for a program in the working directory first, so that must not be the repository.
          cwd: dirname(process.execPath),
          env: environment(),
          encoding: "buffer",
          maxBuffer: MAX_OUTPUT_MB * 2 ** 20,
          timeout: Math.max(1, Math.ceil((seconds ?? TIMEOUT_SECONDS) * 1000)),
          windowsHide: true,
          signal,
        },
        (error, stdout, stderr) =>
          resume(
            !error ||
              (seconds !== undefined && (error.killed || stdout.length > 0)) ||
              (error.code === 1 && stdout.length === 0)
              ? Effect.succeed(stdout)
              : Effect.fail(new InputError({ message: explain(error, stderr) })),
          ),
      );
      // If git ends before it has read everything, its exit code says why.
      child.stdin?.on("error", () => {}).end(input);
    });

export type Run = ReturnType<typeof runner>;

export const textOf = (output: Effect.Effect<Buffer, InputError>) =>
  Effect.map(output, (bytes) => bytes.toString().trim());

export const namesOf = (output: Effect.Effect<Buffer, InputError>) =>
  Effect.map(output, (bytes) => bytes.toString().split("\0").slice(0, -1));

/** Git for the working tree that holds `root`, with every program that its configuration names switched off. */
export const openRepository = Effect.fnUntraced(function* (root: string) {
  const run = runner(root, OVERRIDES);
  const notOne = new InputError({ message: `${root} is not in a git working tree.` });
  const [inside, filterKeys] = yield* Effect.all(
    [
      textOf(run(["rev-parse", "--is-inside-work-tree"])),
      namesOf(run(["config", "-z", "--name-only", "--get-regexp", "^filter\\."])),
    ],
    { concurrency: 2 },
  ).pipe(Effect.mapError((error) => (error.message.includes("not a git repository") ? notOne : error)));
  if (inside !== "true") return yield* notOne;
  // No option turns filters off, so each is emptied by name; `-c` cannot spell every name.
  if (filterKeys.some((key) => /[^ -~]|=/.test(key))) {
    return yield* new InputError({
      message:
        "The repository configures a filter whose name git cannot override. Pass the diff as diff or file_paths.",
    });
  }
  return { root, run: runner(root, [...OVERRIDES, ...filterKeys.map((key) => `${key}=`)]) };
});
