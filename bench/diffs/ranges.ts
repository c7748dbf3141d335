// Real commit ranges of other projects, each with bugs planted in lines that the range itself added.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { git } from "../../test/support/git.ts";
import { scratch } from "../../test/support/scratch.ts";
import { seeded } from "../../test/support/seeded.ts";
import { mutantsOf } from "../support/mutations.ts";

const REPLY_BYTES = 20_000;
/** Enough for any of the ranges, so that a complete review can be measured. */
const AMPLE_BYTES = 400_000;
const RANGES_EACH = Number(process.env.LAB_BENCH_RANGES ?? 6);
const BUGS_EACH = 3;
/** A smaller diff is simply read, and a larger one is seldom reviewed in one sitting. */
const DIFF_BYTES = { least: 10_000, most: 150_000 };

// The benchmark has its own idea of source, so that the product cannot improve its figure by calling a file something else.
const SOURCE = /\.(?:py|go|rs|[jt]sx?|rb|php|java|cs|c|cc|cpp|h|kt|swift|ex)$/;
const NOT_SOURCE =
  /(?:^|\/)(?:tests?|spec|docs?|examples?|samples?|bench\w*|fuzz\w*|dist|vendor)\/|[._]test\.|Test\.|(?:^|\/)test_|\.d\.ts$/;

/** Git URLs or repositories with commas between, or a folder of repositories. */
export const repositoriesIn = (names: string) =>
  names.split(",").flatMap((name) => {
    const isRepository = !existsSync(name) || existsSync(join(name, ".git")) || existsSync(join(name, "HEAD"));
    return isRepository ? [name] : readdirSync(name).map((each) => join(name, each));
  });

type Box = ReturnType<typeof scratch>;

/** The latest releases of a reviewable size that change source. Where there are few tags, runs of ten commits. */
function* rangesOf(box: Box) {
  const history = git(box, "log", "--first-parent", "--format=%H %D", "-1500").trim().split("\n");
  const tagged = history.filter((line) => line.includes("tag: "));
  const ends = (tagged.length > RANGES_EACH ? tagged : history.filter((_, at) => at % 10 === 0)).map(
    (line) => line.split(" ")[0]!,
  );
  for (const [at, to] of ends.slice(0, -1).entries()) {
    const from = ends[at + 1]!;
    const bytes = Buffer.byteLength(git(box, "diff", from, to));
    const bugs = bytes >= DIFF_BYTES.least && bytes <= DIFF_BYTES.most ? bugsIn(box, from, to) : [];
    if (bugs.length > 0) yield { from, to, bytes, bugs };
  }
}

/** Every added statement of the source that a mutation applies to. */
function bugsIn(box: Box, from: string, to: string) {
  let [path, line] = ["", 0];
  return git(box, "diff", "-U0", from, to)
    .split(/\r?\n/)
    .flatMap((text) => {
      if (text.startsWith("+++ ")) path = text.slice("+++ b/".length);
      else if (text.startsWith("@@")) line = Number(/\+(\d+)/.exec(text)![1]) - 1;
      else if (text.startsWith("+")) line++;
      const code = text.slice(1);
      if (!/^\+(?!\+\+ )/.test(text) || !SOURCE.test(path) || NOT_SOURCE.test(path)) return [];
      const wrong = mutantsOf(code);
      return wrong.length > 0 ? [{ path, line, wrong }] : [];
    });
}

/** A large review indents code by its own measure. */
const unindented = (reply: string) => reply.replace(/^(\d+ \+)[ \t]+/gm, "$1");

/** Reviews each range as an agent would, and again with each planted bug. */
export async function* reviewedRanges(repository: string) {
  await using box = scratch({ env: { LAB_REPLY_FORMAT: "text" } });
  execFileSync("git", ["clone", "-q", "--", repository, box.project], { stdio: "pipe" });
  box.write({ "../lab.toml": `max_requested_bytes = ${AMPLE_BYTES}\n` });
  const { raw } = await box.connect({ env: { LAB_CONFIG: join(box.root, "lab.toml") } });
  const review = (git_range: string, max_bytes: number) =>
    raw("review_diff", { git_range, max_bytes, use_model: false });
  const random = seeded(1);

  for (const { from, to, bytes, bugs } of rangesOf(box).take(RANGES_EACH)) {
    const complete = await review(`${from}..${to}`, AMPLE_BYTES);
    if (!complete.split("\n")[0]!.includes("All source changes are shown")) throw new Error(complete.slice(0, 300));
    git(box, "checkout", "-qf", to);
    const planted = [];
    for (let count = 0; count < BUGS_EACH; count++) {
      const { path, line, wrong } = random.pick(bugs);
      const [original, code] = [readFileSync(join(box.project, path), "utf8"), random.pick<string>(wrong)];
      box.write({
        [path]: original
          .split(/\r?\n/)
          .with(line - 1, code)
          .join(original.includes("\r\n") ? "\r\n" : "\n"),
      });
      const [reply, diff] = [await review(from, REPLY_BYTES), git(box, "diff", from).replaceAll("\r\n", "\n")];
      box.write({ [path]: original });
      // A mutation can undo the range's own change.
      if (!diff.includes(`\n+${code}\n`)) continue;
      planted.push({
        place: `${path}:${line}`,
        isQuoted: unindented(`${reply}\n`).includes(`\n${line} +${code.trimStart()}\n`),
        isPartial: /^partial|^Left out:$/m.test(reply),
        isInHead: diff.slice(0, REPLY_BYTES).includes(`\n+${code}\n`),
      });
    }
    const name = basename(repository.replace(/[\\/]\.git$/, ""));
    yield {
      name,
      range: `${from.slice(0, 8)}..${to.slice(0, 8)}`,
      bytes,
      replyBytes: Buffer.byteLength(complete),
      planted,
    };
  }
}
