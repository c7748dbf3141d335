// Builds the package after an install. Plain JavaScript: it may run on a Node too old for the rest.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const { env, execPath, platform } = process;

/** @param {string[]} args */
const npm = (...args) => execFileSync(execPath, [env.npm_execpath ?? "", ...args], { stdio: [0, 2, 2] });

// For `npm install --global GIT_URL`, npm prepares a temporary clone by installing that globally too. So the clone
// lacks the build's tools, and the package's place is a link to the clone, which npm unpacks into and then deletes.
if (env.npm_config_global === "true" && basename(process.cwd()).startsWith("git-clone")) {
  if (!existsSync("node_modules/rolldown")) npm("ci", "--global=false", "--include=dev", "--ignore-scripts");
  const modules = join(env.npm_config_global_prefix ?? "", platform === "win32" ? "" : "lib", "node_modules");
  const place = join(modules, "localagentbridge");
  if (existsSync(place) && realpathSync(place) === realpathSync(".")) {
    unlinkSync(place);
    mkdirSync(place);
    // The link also took the place of DuckDB, which npm had already unpacked there and does not unpack again.
    /** @type {{ packages: Record<string, { dev?: boolean }> }} */
    const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
    for (const [path, { dev }] of Object.entries(packages))
      if (path && !dev && existsSync(path)) cpSync(path, join(place, path), { recursive: true });
  }
}

npm("run", "--silent", "--global=false", "build");
