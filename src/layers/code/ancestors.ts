import { dirname } from "node:path";

/** From the top of the disk down to the folder itself. */
export const ancestorsOf = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [...ancestorsOf(dirname(folder)), folder];
