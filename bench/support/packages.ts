import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { benchFolder } from "./measure.ts";

/** Unpacks a release from npm, or the `members` of it, into `target`. */
export function unpack(name: string, version: string, target: string, members: string[] = []) {
  const cwd = benchFolder("packages");
  const archive = join(cwd, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
  if (!existsSync(archive)) execFileSync("npm", ["pack", "--silent", `${name}@${version}`], { cwd });
  mkdirSync(target, { recursive: true });
  const paths = members.map((member) => `package/${member}`);
  execFileSync("tar", ["-xzf", archive, "-C", target, "--strip-components=1", ...paths]);
}
