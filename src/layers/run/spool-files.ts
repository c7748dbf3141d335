import { temporaryFolders } from "../node/temporary-folders.ts";

// An `import` of node:fs would load its promise and stream halves too, which `run` starts faster without.
const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

export const RUN_ID = /^run-[a-z\d]{10}$/;

const MAX_AGE_MS = 3 * 24 * 60 * 60 * 1000;
const MAX_FOLDER_BYTES = 2 ** 31;

const user = process.getuid?.();

/** Where output may be saved. An agent's shell and its MCP server need not agree on the temporary folder. */
export const spoolFolders = () =>
  temporaryFolders().map((parent) =>
    join(parent, user === undefined ? "localagentbridge-runs" : `localagentbridge-runs-${user}`),
  );

/** Anyone can make a folder of this name in /tmp before we do. On Windows the temporary folder is the user's own. */
export const isPrivate = (folder: string) => {
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && (user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0));
};

export const filesOf = (folder: string, id: string) => ({
  output: join(folder, `${id}.log`),
  exitCode: join(folder, `${id}.exit`),
});

export interface SpoolFile {
  readonly id: string;
  readonly folder: string;
  readonly path: string;
  readonly fd: number;
}

/** A new file for a command's output, or nothing if none can be written. */
export const createSpoolFile = (): SpoolFile | undefined => {
  const [folder = ""] = spoolFolders();
  const id = `run-${Math.floor(Math.random() * 36 ** 10)
    .toString(36)
    .padStart(10, "0")}`;
  const path = filesOf(folder, id).output;
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    return isPrivate(folder) ? { id, folder, path, fd: fs.openSync(path, "wx+", 0o600) } : undefined;
  } catch {
    return undefined;
  }
};

export const discard = ({ fd, path }: SpoolFile) => {
  try {
    fs.closeSync(fd);
    fs.unlinkSync(path);
  } catch {
    // The command may have emptied the temporary folder.
  }
};

/** Records how a run ended, and removes the oldest output past the folder's limits. */
export const keep = ({ id, folder }: SpoolFile, exitCode: number | undefined) => {
  if (exitCode !== undefined) fs.writeFileSync(filesOf(folder, id).exitCode, String(exitCode), { mode: 0o600 });
  const newestFirst = fs
    .readdirSync(folder)
    .flatMap((name) => {
      const stats = name.startsWith(id) ? undefined : fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
      return stats ? [{ name, stats }] : [];
    })
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let total = 0;
  for (const { name, stats } of newestFirst) {
    total += stats.size;
    if (total > MAX_FOLDER_BYTES || Date.now() - stats.mtimeMs > MAX_AGE_MS)
      fs.rmSync(join(folder, name), { force: true });
  }
};

/**
 * Removes the output of every run, except a file that Windows holds open. With LAB_CACHE_DIR this is a separate copy of
 * the bridge, which leaves the other temporary folders to the user's usual one.
 */
export const removeSavedOutput = () => {
  const folders = process.env["LAB_CACHE_DIR"] ? spoolFolders().slice(0, 1) : spoolFolders();
  for (const folder of folders.filter(isPrivate))
    for (const name of fs.readdirSync(folder))
      try {
        fs.rmSync(join(folder, name), { force: true });
      } catch {
        continue;
      }
};

export const shownFileOf = (output: string) => output.replace(/\.log$/, ".shown");

/** Notes what a digest was asked, which passages and how much extra room it had, so that `expand` goes on from there. */
export const noteShown = (
  output: string,
  page: { readonly question: string; readonly shown: ReadonlyArray<string>; readonly extra: number },
) => fs.writeFileSync(shownFileOf(output), JSON.stringify(page), { mode: 0o600 });
