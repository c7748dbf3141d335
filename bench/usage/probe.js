// Loaded before the product with --import. On exit it says how many rollouts were opened, and the peak memory.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

let opened = 0;
const { openSync } = fs;
fs.openSync = (path, ...rest) => {
  if (String(path).endsWith(".jsonl")) opened++;
  return openSync(path, ...rest);
};
syncBuiltinESMExports();
process.on("exit", () => console.error(JSON.stringify({ opened, peakMb: process.resourceUsage().maxRSS / 1024 })));
