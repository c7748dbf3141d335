import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git, repositoryWith } from "../../test/support/git.ts";
import { repository } from "../../test/support/scratch.ts";
import type { Bug } from "./bug.ts";
import { changes, type Files } from "./changes.ts";

const HOST_FILES = 72;
const REPLY_BYTES = 3000;
const CODEX_END_BYTES = 20_000;

/** This project's own source is the code that the bugs hide in. */
export function hostFiles(): Files {
  const paths = globSync("src/**/*.ts", { cwd: repository })
    .sort()
    .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(repository, path), "utf8")] as const)
    .filter(([, text]) => text.length > 1500);
  const stride = Math.max(1, paths.length / HOST_FILES);
  return Object.fromEntries(paths.filter((_, at) => Math.floor(at / stride) !== Math.floor((at - 1) / stride)));
}

const linesOf = (files: Files) => Object.values(files).flatMap((text) => text.split("\n"));

/** The diff lines that betray a bug: those that only the wrong version has, or else those that it lost or reordered. */
function tellingLines(bug: Bug, right: Files, wrong: Files) {
  const [before, after] = [linesOf(right), linesOf(wrong)];
  const count = (lines: string[], line: string) => lines.filter((other) => other === line).length;
  const added = after.filter((line) => count(after, line) > count(before, line));
  if (added.length > 0) return added.map((line) => `+${line}`);
  const [rightLines, wrongLines] = [bug.right.split("\n"), bug.wrong.split("\n")];
  const lost = rightLines.filter((line) => !wrongLines.includes(line));
  return (lost.length > 0 ? lost : rightLines.filter((line, at) => line !== wrongLines[at])).map((line) => `-${line}`);
}

/** Hides each bug in each large change, and says whose output shows it. */
export async function* plantedCases(bugs: Bug[]) {
  const hosts = hostFiles();
  const paths = Object.keys(hosts);
  const planted = bugs.map((bug, at) => {
    const host = paths[Math.floor(((at + 0.5) * paths.length) / bugs.length)]!;
    const path = host.replace(/ts$/, bug.extension);
    const above = path === host ? `${hosts[host]}\n` : "";
    return { bug, path, right: above + bug.right, wrong: above + bug.wrong };
  });
  const base = { ...hosts, ...Object.fromEntries(planted.map(({ path, right }) => [path, right])) };
  await using box = repositoryWith(base);
  const { call } = await box.connect();

  for (const [change, apply] of Object.entries(changes)) {
    for (const [path, text] of Object.entries(base)) box.write(await apply(path, text));
    for (const { bug, path, ...versions } of planted) {
      const [right, wrong] = [await apply(path, versions.right), await apply(path, versions.wrong)];
      box.write(wrong);
      const reply = await call("review_diff", { use_model: false });
      git(box, "add", "--intent-to-add", ".");
      const diff = git(box, "diff");
      git(box, "reset", "-q");
      box.write(right);

      const telling = tellingLines(bug, right, wrong);
      const shows = (text: string) => text.split("\n").some((line) => telling.includes(line));
      if (!shows(diff)) throw new Error(`"${bug.name}" is not in the diff of "${change}".`);
      const evidence: Array<{ path: string; text?: string }> = reply.evidence;
      const place = evidence.findIndex((entry) => entry.path in wrong && shows(entry.text ?? ""));
      yield {
        change,
        bug: bug.name,
        bytes: diff.length,
        reply: place !== -1,
        first: place === 0,
        head: shows(diff.slice(0, REPLY_BYTES)),
        codex: shows(`${diff.slice(0, CODEX_END_BYTES)}\n${diff.slice(-CODEX_END_BYTES)}`),
      };
    }
    git(box, "checkout", "-q", ".");
    git(box, "clean", "-fdq");
  }
}
