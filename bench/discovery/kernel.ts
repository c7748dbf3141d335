import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { benchFolder } from "../support/measure.ts";

export const PACKAGE = "linux-source-6.1";

/** Fetches the source if it is not there yet. */
export function kernel() {
  const folder = benchFolder("discovery-speed");
  if (!existsSync(join(folder, PACKAGE))) {
    const unpack = `dpkg-deb --fsys-tarfile ${PACKAGE}_*.deb | tar -xO --wildcards '*/${PACKAGE}.tar.xz' | tar -xJ`;
    execFileSync("sh", ["-c", `apt-get download ${PACKAGE} && ${unpack} && rm ${PACKAGE}_*.deb`], {
      cwd: folder,
      stdio: "ignore",
    });
  }
  return join(folder, PACKAGE);
}

/** Milliseconds of processor time: of a process and its threads, or of the children that it has waited for. Linux only. */
export function cpuMs(pid: number, whose: "own" | "children" = "own") {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(") ")[1]!
    .split(" ")
    .slice(whose === "own" ? 11 : 13);
  return (Number(fields[0]) + Number(fields[1])) * 10;
}
