// Plain JavaScript: this file runs before any build, on a Node too old for the rest.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

export const nodeIsSupported = major > 22 || (major === 22 && minor >= 19);

/**
 * Starts a command, on a newer Node if this one is too old. Nothing heavy is loaded before that is settled.
 * @param {() => Promise<{ main: (args: string[]) => unknown }>} load
 */
export async function launch(load) {
  if (!nodeIsSupported) {
    const { handOver, newerNode } = await import("./node-runtime.js");
    const { fileURLToPath } = await import("node:url");
    const packageRoot = fileURLToPath(new URL(".", import.meta.resolve("#package")));
    return handOver(newerNode(packageRoot), process.argv.slice(1));
  }
  process.getBuiltinModule("node:module").enableCompileCache();
  // Node 22 calls its SQLite experimental, on stderr, at every start.
  if (major === 22) process.removeAllListeners("warning");
  const { main } = await load();
  await main(process.argv.slice(2));
}
