// Files outside the project that an agent may name, because they hold output that it has just produced.
import { type BigIntStats, existsSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { pathWithin } from "../../domain/input/paths.ts";
import { spoolFolders } from "../run/spool-files.ts";
import { claudeTemporaryFolders, SHARED_TEMPORARY } from "./temporary-folders.ts";

/** The folders that exist, with links resolved. */
export const realFolders = (folders: ReadonlyArray<string>) =>
  folders.filter((folder) => existsSync(folder)).map((folder) => realpathSync.native(folder));

const holds = (folders: ReadonlyArray<string>, file: string, pattern = /^/) =>
  realFolders(folders).some((folder) => {
    const path = pathWithin(folder, file);
    return path !== undefined && pattern.test(path);
  });

/** Where `run` and each agent save a result that is too long to show. The transcripts beside them stay closed. */
const savedOutputs = (): ReadonlyArray<readonly [folders: ReadonlyArray<string>, path: RegExp]> => {
  const { CLAUDE_CONFIG_DIR, GEMINI_CLI_HOME, XDG_DATA_HOME } = process.env;
  const home = homedir();
  return [
    [spoolFolders(), /^[^/]+\.log$/],
    [[CLAUDE_CONFIG_DIR || join(home, ".claude")], /^projects\/.+\/tool-results\/[^/]+$/],
    [claudeTemporaryFolders(), /\/tasks\/[^/]+\.output$/],
    [[join(GEMINI_CLI_HOME || home, ".gemini")], /^tmp\/[^/]+\/tool-outputs\//],
    [[XDG_DATA_HOME || join(home, ".local", "share")], /^opencode\/tool-output\/[^/]+$/],
    [[join(home, ".cursor")], /^projects\/[^/]+\/agent-tools\/[^/]+$/],
  ];
};

export const isTemporary = (file: string) => {
  if (holds([tmpdir(), ...claudeTemporaryFolders()], file)) return true;
  const [own = ""] = realFolders([tmpdir()]);
  // Where TMPDIR is a folder inside /tmp, the folders beside it belong to other jobs.
  return holds(SHARED_TEMPORARY, file, holds(SHARED_TEMPORARY, own) ? /^[^/]+$/ : /^/);
};

/** A container may have the home folder in /tmp, and the agent's settings in it are not output. */
const isInTemporaryHome = (file: string) =>
  realFolders([homedir()]).some((home) => isTemporary(home) && holds([home], file));

/** Whether this user's file, given by its real path, is saved output or was written to a temporary folder after `since`. */
export const isAgentFile = (file: string, stats: BigIntStats, since: number) => {
  const user = process.getuid?.();
  if (!stats.isFile() || (user !== undefined && Number(stats.uid) !== user)) return false;
  if (savedOutputs().some(([folders, path]) => holds(folders, file, path))) return true;
  // The time of the last write can be set to the future, but the time of the last change cannot.
  return stats.mtimeMs >= since && stats.ctimeMs >= since && isTemporary(file) && !isInTemporaryHome(file);
};
