import { join } from "node:path";
import envPaths from "env-paths";

export const userFolders = envPaths("localagentbridge", { suffix: "" });

export const userConfigFile = join(userFolders.config, "config.toml");
