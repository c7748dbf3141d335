// Material from GitHub repositories.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../test/support/git.ts";
import type { Material } from "./task.ts";

/** The commit of each GitHub repository that tasks use, unless they name another. */
const COMMITS = {
  "aio-libs/aiocache": "43f6a246d18db4a22e61cb8eb82efa3e72d1d4ea",
  "alexedwards/scs": "ab20b3feb5e9981c1f79cee8a97a289810134163",
  "ankane/lockbox": "20b332c2b9028b26dc7fc7f9351c84bea1bb3732",
  "bblimke/webmock": "ce700d989d015ace217f0c2720910abff25a029d",
  "coleifer/huey": "358bdc58b1ce671daa65d92a5194d3d153939d6d",
  "floraison/fugit": "efda655251c2ae86780f7e472a61653b5b4b528b",
  "grantjenks/python-diskcache": "ebfa37cd99d7ef716ec452ad8af4b4276a8e2233",
  "jellydator/ttlcache": "5ed191f4e55c7391178c5946171aabb80e4de371",
  "jmrozanec/cron-utils": "d31697ec4c30d4f43a1b528e5781d1d00ea1c967",
  "kevin1024/vcrpy": "b1fb62bf474d27be3ccafdc6bc1b8a7a1c5c4b8d",
  "knadh/koanf": "31dd449122a159ed38ac62fd48491cbb81902859",
  "oauth-xx/oauth2": "34c1f51a61feeaf2581c577ed84b6e746eb26367",
  "piscinajs/piscina": "4e9791fd46b61c638e7ad05f14ec4540d40898aa",
  "rack/rack-attack": "728d610d4a9d9d2107366603a404e3b53f5ed967",
  "tiny-http/tiny-http": "e2215636a73c7c3ac2d0a59d607454591f2cb2ac",
  "wneessen/go-mail": "46f4d6f78b2ddca72a7e2b6c78aa0180c6ce4c41",
};
type Repository = keyof typeof COMMITS;

export const gitIn = (folder: string, ...args: string[]) =>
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

export function commitAll(folder: string, message: string) {
  gitIn(folder, "add", "-A");
  gitIn(folder, "commit", "-qm", message);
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
