import { realpathSync } from "node:fs";
import { Effect, Layer } from "effect";
import { FIELDS, LOG_FORMAT } from "../../domain/code/commit-format.ts";
import { CodeHistory, type Past } from "../../services/code-history.ts";

/** Each of these undoes a setting that would run a program or change the output's form. */
const LOG = [
  "log",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--no-show-signature",
  "--no-notes",
  "--encoding=UTF-8",
  `--format=${LOG_FORMAT}`,
];

const PATCH = ["-p", "--src-prefix=a/", "--dst-prefix=b/"];

/** By date, and within one second by version. */
const TAGS = ["for-each-ref", "--sort=version:refname", "--sort=creatordate", "--format=%(refname:lstrip=2)"];

const pastOf = Effect.fnUntraced(function* (folder: string) {
  const [{ openRepository, textOf }, { decodeText }] = yield* Effect.promise(() =>
    Promise.all([import("../git/repository.ts"), import("../node/decode.ts")]),
  );
  const inFolder = yield* openRepository(folder);
  const [shallow, shown = folder] = (yield* textOf(
    inFolder.run(["rev-parse", "--is-shallow-repository", "--show-toplevel"]),
  )).split("\n");
  const top = realpathSync.native(shown);
  const { run } = top === folder ? inFolder : yield* openRepository(top);
  const pickaxe = (options: ReadonlyArray<string>, within: string, seconds: number) =>
    Effect.map(run([...LOG, ...PATCH, ...options, "--", `:(literal)${within || "."}`], { seconds }), String);
  return {
    top,
    isShallow: shallow === "true",
    textAt: (commit, path) =>
      run(["cat-file", "blob", `${commit}:${path}`]).pipe(
        Effect.map((bytes): string | undefined => decodeText(bytes)),
        Effect.orElseSucceed(() => undefined),
      ),
    lineLog: (from, path, { start, end }, most, seconds) =>
      Effect.map(run([...LOG, "-M", `-${most}`, `-L${start},${end}:${path}`, from], { seconds }), String),
    nameLog: (name, within, most, seconds) => pickaxe([`-S${name}`, "-U0", `-${most}`, "HEAD"], within, seconds),
    namePatch: (commit, name, within, seconds) =>
      pickaxe([`-G${name.replace(/[\\^$.*+?()[{|]/g, "\\$&")}`, "-U3", `${commit}^!`], within, seconds),
    filesWith: (commit, name, within) =>
      Effect.map(
        run(["grep", "-lIFwz", "--no-recurse-submodules", "-e", name, commit, "--", `:(literal)${within || "."}`]),
        (bytes) =>
          bytes
            .toString()
            .split("\0")
            .filter(Boolean)
            .map((each) => each.slice(commit.length + 1)),
      ),
    tagsWith: (commit) =>
      Effect.map(textOf(run([...TAGS, `--contains=${commit}`, "refs/tags"])), (tags) =>
        tags.split("\n").filter(Boolean),
      ),
    lastChange: (from, name, { seconds, onlyIn }) =>
      Effect.map(
        run([...LOG, "-1", "-z", "--name-only", "--no-renames", `-S${name}`, onlyIn ? `${from}^!` : from, "--"], {
          seconds,
        }),
        (bytes) => {
          const fields = bytes.toString().split("\0");
          return {
            header: `${fields.slice(0, FIELDS).join("\0")}\0`,
            paths: fields
              .slice(FIELDS)
              .map((path) => path.replace(/^\n/, ""))
              .filter(Boolean),
          };
        },
      ),
  } satisfies Past;
});

export const codeHistoryLayer = Layer.succeed(CodeHistory, { of: pastOf });
