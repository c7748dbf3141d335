// Each reader beside context-mode, houtini-lm, ripgrep and pypdf. LAB_BENCH_CASES=TEXT runs the inputs whose name holds the text.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { installPypdf } from "../documents/pypdf.ts";
import { canCutNetwork, peerServers } from "../peers/install.ts";
import { workloads } from "../speed/workloads.ts";

export default function peers() {
  // All that needs the network comes first.
  peerServers();
  if (!canCutNetwork) return;
  installPypdf();
  workloads();
  const compare = join(import.meta.dirname, "..", "peers", "compare.ts");
  execFileSync("unshare", ["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, compare], {
    stdio: "inherit",
  });
}
