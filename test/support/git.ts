import { execFileSync } from "node:child_process";
import { scratch } from "./scratch.ts";

type Box = Pick<ReturnType<typeof scratch>, "project" | "env">;

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

/** Runs git in a scratch project, under its scratch home. */
export const git = ({ project, env }: Box, ...args: string[]) =>
  execFileSync("git", [...IDENTITY, ...args], {
    cwd: project,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: "pipe",
  });

export function commit(box: Box) {
  git(box, "add", "-A");
  git(box, "commit", "-qm", "Change");
}

/** A scratch project whose files are committed on `main`. */
export function repositoryWith(files: Record<string, string | Uint8Array>, env: Record<string, string> = {}) {
  const box = scratch({ files, env });
  git(box, "init", "-qb", "main");
  commit(box);
  return box;
}
