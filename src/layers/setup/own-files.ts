import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Config } from "../../domain/config/config.ts";
import { entryPaths } from "../../domain/dashboard/launchers.ts";
import { SHELVES } from "../cache-folder.ts";
import { userConfigFile } from "../node/folders.ts";
import { isFolder, list } from "./settings-files.ts";

const DATA =
  /^(?:bridge\.(?:db|log)(?:[.-].*)?|collector\.(?:lock|pid)|dashboard\.link|tray(?:-\d+)?|benchmarks|companion|connections)$/;
/** A server that is killed may leave the stamp's draft. */
const CACHE_STAMP = /^last-cleanup(?:\.\d+\.tmp)?$/;

/** A folder that holds nothing else goes whole; the user may have pointed us at one that does. */
const oursIn = (folder: string, isOurs: (name: string) => boolean) => {
  const names = list(folder);
  return isFolder(folder) && names.every(isOurs) ? [folder] : names.filter(isOurs).map((name) => join(folder, name));
};

export const ownFiles = ({ data_dir, cache_dir }: Config) => {
  const machine = { platform: process.platform, home: homedir(), env: process.env };
  return [
    ...oursIn(dirname(userConfigFile), (name) => /^config\.toml(?:\.bak)?$/.test(name)),
    ...oursIn(data_dir, (name) => DATA.test(name)),
    ...oursIn(cache_dir, (name) => SHELVES.includes(name) || CACHE_STAMP.test(name)),
    ...entryPaths("launcher", machine),
    ...entryPaths("login", machine),
  ].filter(existsSync);
};
