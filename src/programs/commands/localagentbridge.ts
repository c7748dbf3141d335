import { version } from "../../domain/version.ts";
import { handOverTo } from "./support/hand-over.ts";

const COMMANDS = {
  setup: "Register with your agents and choose a model; --undo takes it all out",
  find: "Rank a repository's files and lines for a task",
  ask: "Ask a question of files",
  run: "Run a command and print the digest of its output",
  expand: "More of an earlier reply or run",
  doctor: "What is wrong, and the exact fix",
  status: "The backend, the cap and the cache",
  models: "The registry, and each model's eligibility",
  cap: "Show or save the compute cap",
  cache: "Show or empty the cache",
  stats: "Local and Codex usage",
  collector: "Collect Codex's usage",
  dashboard: "The local dashboard and tray (also: widget)",
  companion: "Send read-only reports to a dedicated Codex thread",
  benchmark: "Measure one file, or the installed models side by side",
  "verify-models": "Call each role's model",
  smoke: "Call the server as an independent MCP client",
  "codex-config": "Print Codex's TOML",
  server: "The MCP server, which an agent starts",
};

const UNLISTED = ["widget", "hook"];

const HELP = `Usage: localagentbridge [--config PATH] COMMAND [--help]

${Object.entries(COMMANDS)
  .map(([name, job]) => `  ${name.padEnd(14)} ${job}`)
  .join("\n")}`;

export const main = async (args: Array<string>) => {
  const at = args[0] === "--config" ? 2 : args[0]?.startsWith("--config=") ? 1 : 0;
  const [name = "--help", ...rest] = args.slice(at);
  if (["--help", "-h", "help"].includes(name)) return console.log(HELP);
  if (["--version", "-v"].includes(name)) return console.log(version);
  if (!Object.hasOwn(COMMANDS, name) && !UNLISTED.includes(name)) {
    console.error(`There is no command "${name}".\n\n${HELP}`);
    return void (process.exitCode = 1);
  }
  await handOverTo(name, [...args.slice(0, at), ...rest]);
};
