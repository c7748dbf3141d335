import { readFileSync, statSync } from "node:fs";
import { userConfigFile } from "../node/folders.ts";

const mentionsBudget = (file: string) => {
  try {
    return statSync(file).isFile() && readFileSync(file).includes("max_output_bytes");
  } catch {
    return false;
  }
};

/** Whether the budget may be other than the default. Loading the settings to be sure takes longer than many commands. */
export const budgetMayBeSet = (file: string | undefined) =>
  Boolean(file ?? process.env["LAB_CONFIG"]) || [userConfigFile, "config.toml"].some(mentionsBudget);
