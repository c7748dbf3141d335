import { dirname, relative, sep } from "node:path";

/** From the top of the disk down to the folder itself. */
export const ancestorsOf = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [...ancestorsOf(dirname(folder)), folder];

/** How the paths under `folder` start, from `top`: with forward slashes, and ending in one unless empty. */
export const prefixOf = (top: string, folder: string) => {
  const path = relative(top, folder).replaceAll(sep, "/");
  return path && `${path}/`;
};
