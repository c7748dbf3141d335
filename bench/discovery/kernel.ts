import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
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
