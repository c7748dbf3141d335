import path, { type PlatformPath } from "node:path";

/** The path of `target` from `root` with forward slashes, or nothing if it lies outside. Follows the platform's drive and case rules. */
export const pathWithin = (root: string, target: string, rules: PlatformPath = path) => {
  const relative = rules.relative(root, target);
  const outside = relative === ".." || relative.startsWith(`..${rules.sep}`) || rules.isAbsolute(relative);
  return outside ? undefined : relative.replaceAll(rules.sep, "/");
};

export const isDisk = (folder: string, rules: PlatformPath = path) => rules.dirname(folder) === folder;

export const expandHome = (given: string, home: string) =>
  /^~(?:$|[/\\])/.test(given) ? path.join(home, given.slice(1)) : given;
