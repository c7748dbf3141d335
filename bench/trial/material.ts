// How the tasks' material is fetched and built. None of it is kept in the project.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { git } from "../../test/support/git.ts";
import { benchFolder } from "../support/measure.ts";
import { unpack } from "../support/packages.ts";
import { loadSet, type Material } from "./task.ts";

const MAX_BUFFER = 2 ** 28;

/** The commit of each GitHub repository that tasks use, unless they name another. */
const COMMITS = {
  "codeplea/tinyexpr": "9907207e5def0fabdb60c443517b0d9e9d521393",
  "Hexagon/croner": "713ee7217e3bbb01857559199e312149d2695edb",
  "jg-rp/liquid": "6d2f131a349d9605e839771aecb01e2598991f43",
  "jg-rp/python-jsonpath": "07e0b32c943507f5bed234d01cab00a038184d28",
  "postalsys/imapflow": "99a9db37c3c7aa47ca1f0d244ed66e69a3a75720",
  "postalsys/postal-mime": "e7c35dd9fcddaf73a1359256b1e4865e5cd33521",
  "sissaschool/elementpath": "a9ba159c8c4be141f48eb79346110aa619a3ad13",
};
type Repository = keyof typeof COMMITS;

/** Packages of Debian 12, and the path of a manual in each. */
const MANUALS = {
  asymptote: ["asymptote-doc=2.85+ds-1", "doc/asymptote/asymptote.pdf"],
  glpk: ["glpk-doc=5.0-1", "doc/glpk-doc/glpk.pdf"],
  gnuplot: ["gnuplot-doc=5.4.4+dfsg1-2", "doc/gnuplot/gnuplot.pdf"],
  nettle: ["nettle-dev=3.8.1-2", "doc/nettle-dev/nettle.pdf.gz"],
  "R-admin": ["r-doc-pdf=4.2.2.20221110-2", "R/doc/manual/R-admin.pdf"],
  "R-ints": ["r-doc-pdf=4.2.2.20221110-2", "R/doc/manual/R-ints.pdf"],
} as const;

const gitIn = (folder: string, ...args: string[]) =>
  git({ project: folder, env: { PATH: process.env.PATH ?? "", HOME: folder } }, ...args);

/** `LAB_TRIAL_MIRROR` may name a folder that holds each repository as `OWNER+NAME/repo`. */
function remote(repository: Repository) {
  const mirror = process.env.LAB_TRIAL_MIRROR;
  return mirror ? join(mirror, repository.replace("/", "+"), "repo") : `https://github.com/${repository}.git`;
}

/** A repository with its history up to `commit`, so that a later fix cannot be read. */
export const checkout =
  (repository: Repository, commit = COMMITS[repository]): Material =>
  (folder) => {
    gitIn(folder, "init", "-qb", "main");
    gitIn(folder, "fetch", "-q", "--no-tags", remote(repository), commit);
    gitIn(folder, "reset", "-q", "--hard", commit);
    rmSync(join(folder, ".git", "FETCH_HEAD"));
  };

function commitAll(folder: string, message: string) {
  gitIn(folder, "add", "-A");
  gitIn(folder, "commit", "-qm", message);
}

/** The files of a commit in a repository of their own, without the history that would give the answer away. */
function withoutHistory(folder: string, repository: Repository, commit?: string) {
  checkout(repository, commit)(folder);
  rmSync(join(folder, ".git"), { recursive: true });
}

/** Two releases as two commits, the first tagged `released`. The changelog is left out of both. */
export const release =
  (repository: Repository, from: string, to: string): Material =>
  (folder) => {
    const changelog = ":(icase,glob)**/changelog*";
    checkout(repository, to)(folder);
    gitIn(folder, "checkout", "-q", "--orphan", "next");
    for (const [commit, message] of [
      [from, "Release"],
      [to, "Prepare the next release"],
    ] as const) {
      gitIn(folder, "read-tree", "-u", "--reset", commit);
      gitIn(folder, "rm", "-qf", "--ignore-unmatch", changelog);
      commitAll(folder, message);
    }
    gitIn(folder, "tag", "released", "HEAD^");
    gitIn(folder, "branch", "-D", "main");
  };

interface Fault {
  readonly file: string;
  readonly right: string;
  readonly wrong: string;
}

export const planted =
  (repository: Repository, { file, right, wrong }: Fault): Material =>
  (folder) => {
    withoutHistory(folder, repository);
    const source = readFileSync(join(folder, file), "utf8");
    if (!source.includes(right)) throw new Error(`${file} of ${repository} does not hold: ${right}`);
    writeFileSync(join(folder, file), source.replace(right, wrong));
    gitIn(folder, "init", "-qb", "main");
    commitAll(folder, "Import");
  };

/** Really runs `steps` on the source, and leaves their output beside it in `ci.log`, as GitHub Actions would log it. */
export const ciLog =
  (source: Material, steps: readonly string[]): Material =>
  (folder) => {
    source(folder);
    // LOCPATH hides the installed locales, so that the tests that need one fail on every machine.
    const env = { PATH: process.env.PATH, HOME: folder, LANG: "C.UTF-8", LOCPATH: folder };
    const log = ["git log -1 --stat", ...steps, "git status --short --ignored"].flatMap((step) => {
      const options = { cwd: folder, env, encoding: "utf8", maxBuffer: MAX_BUFFER } as const;
      const { stdout, status } = spawnSync("bash", ["-c", `exec 2>&1; ${step}`], options);
      const output = stdout.replaceAll(folder, "/home/runner/work/project").trimEnd().split("\n");
      const end = status === 0 ? [] : [`##[error]Process completed with exit code ${status}.`];
      return [`##[group]Run ${step}`, "shell: /usr/bin/bash -e {0}", "##[endgroup]", ...output, ...end];
    });
    gitIn(folder, "clean", "-fdxq");
    const stamped = log.map((line, at) => `${new Date(Date.UTC(2026, 2, 9, 14) + at * 13).toISOString()} ${line}\n`);
    writeFileSync(join(folder, "ci.log"), stamped.join(""));
  };

export const manual =
  (name: keyof typeof MANUALS): Material =>
  (folder) => {
    const [pinned, path] = MANUALS[name];
    const cwd = benchFolder(join("packages", pinned));
    if (readdirSync(cwd).length === 0) execFileSync("apt-get", ["download", pinned], { cwd, stdio: "pipe" });
    const extract = 'dpkg-deb --fsys-tarfile *.deb | tar -xO "./usr/share/$0"';
    const bytes = execFileSync("bash", ["-c", extract, path], { cwd, maxBuffer: MAX_BUFFER });
    writeFileSync(join(folder, basename(path, ".gz")), path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  };

export const npmFile =
  (name: string, version: string, path: string): Material =>
  (folder) =>
    unpack(name, version, folder, [path]);

/** Builds what is missing of a set's material, and returns the tasks without their answers. */
export async function prepare(set: string) {
  return [...(await loadSet(set))].map(([id, { prompt, material: build }]) => {
    const material = join(benchFolder("trial/material"), id);
    if (!existsSync(material)) {
      rmSync(`${material}.part`, { recursive: true, force: true });
      build(benchFolder(`trial/material/${id}.part`));
      renameSync(`${material}.part`, material);
    }
    return { id, prompt, material };
  });
}
