import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { attempt, readTextFile } from "../read-file.ts";

const MAX_BYTES = 1_000_000;
const SETTING = /^[ \t]*excludesfile[ \t]*=[ \t]*(?:"([^"\n]*)"|([^#;\n]*))/gim;

/** Links are followed: dotfiles are often links into a repository of their own. */
const read = (file: string) => (existsSync(file) && attempt(() => readTextFile(realpathSync(file), MAX_BYTES))) || "";

/** The user's patterns for every repository, then those for this one. Git itself need not be installed. */
export const gitExcludes = (top: string) => {
  const home = process.env["HOME"] || homedir();
  const folder = join(process.env["XDG_CONFIG_HOME"] || join(home, ".config"), "git");
  const settings = [join(folder, "config"), join(home, ".gitconfig"), join(top, ".git", "config")].map(read).join("\n");
  const [, quoted, bare] = [...settings.matchAll(SETTING)].at(-1) ?? [];
  const named = (quoted ?? bare?.trim())?.replace(/^~(?=[/\\])/, () => home);
  const global = named === undefined ? join(folder, "ignore") : resolve(top, named);
  return [global, join(top, ".git", "info", "exclude")].map(read).join("\n");
};
