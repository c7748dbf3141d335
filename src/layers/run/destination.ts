const fs = process.getBuiltinModule("node:fs");

/** Claude Code gives a command a file of this name for its output, and reads that. */
const AGENTS_OWN = /[/\\]claude[^/\\]*[/\\].*[/\\]tasks[/\\][\w-]+\.output$/m;

const stdoutPath = () => {
  if (process.platform === "linux") return fs.readlinkSync("/proc/self/fd/1");
  const args = ["-a", "-p", String(process.pid), "-d", "1", "-Fn"];
  return process.getBuiltinModule("node:child_process").execFileSync("/usr/sbin/lsof", args, { encoding: "utf8" });
};

/** Where stdout leads. A `pipe` may lead to an agent or to another program, and the two look the same. */
export const destination = (): "reader" | "pipe" | "file" => {
  try {
    const stats = fs.fstatSync(1);
    if (!stats.isFile()) return stats.isFIFO() ? "pipe" : "reader";
    return process.env["CLAUDECODE"] && AGENTS_OWN.test(stdoutPath()) ? "reader" : "file";
  } catch {
    return "file";
  }
};
