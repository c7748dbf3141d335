// Effect is loaded only for a digest: a command with short output should cost little more than Node's start.
import { OUTPUT_BYTES } from "../../domain/config/output-bytes.ts";
import { knownSecrets } from "../../domain/run/known-secrets.ts";
import { capture, print } from "../../layers/run/output-capture.ts";
import { runCommand } from "../../layers/run/child-process.ts";
import { createSpoolFile, discard, keep } from "../../layers/run/spool-files.ts";
import { destination } from "../../layers/run/destination.ts";
import { lastRun } from "../../layers/run/last-runs.ts";
import type { Caller } from "../../domain/usage/callers.ts";
import type { DigestOptions, RunFacts } from "./run/digest.ts";

const RECORD_MS = 1000;
const PIPE_WARNING = "localagentbridge: stdout is a digest, not the whole output.\n";

const HELP = `Run a command, keep its whole output, print the digest, and exit with its code.

Usage: localagentbridge run [--ask QUESTION] [--max-bytes N] [--digest] [--explain] [--config PATH] [--] COMMAND [ARGUMENT...]

Output of up to max_output_bytes (${OUTPUT_BYTES.usual}) passes through unchanged, and so does all that is redirected to a file.
Longer output is saved in a private temporary file; its outcome and what is new since the last run are printed
instead, with the id to give \`localagentbridge expand\`.

  --ask QUESTION Answer this from the output, be it JSON, a table, a diff or a log
  --max-bytes N  The most that the digest may take, in place of max_output_bytes
  --digest       Print the digest even into a file
  --explain      Also ask the local model what went wrong
  --config PATH  The config.toml to use
  --help, -h     Show this help
`;

/** Our flags end at the command's first word: all that follows is the command's own. */
const parse = (args: ReadonlyArray<string>) => {
  const rest = [...args];
  const flags = { explain: false, digest: false, help: false, unknown: "" };
  const values: { config?: string | undefined; ask?: string | undefined; maxBytes?: number } = {};
  while (rest[0]?.startsWith("-")) {
    const flag = rest.shift() ?? "";
    if (flag === "--") break;
    const [, name, value] = /^--(config|ask|max-bytes)(?:=(.*))?$/s.exec(flag) ?? [];
    if (name === "config" || name === "ask") values[name] = value ?? rest.shift();
    else if (name === "max-bytes") values.maxBytes = Number(value ?? rest.shift());
    else if (flag === "--explain") flags.explain = true;
    else if (flag === "--digest") flags.digest = true;
    else if (flag === "--help" || flag === "-h") flags.help = true;
    else flags.unknown ||= flag;
  }
  return { ...flags, ...values, command: rest[0], args: rest.slice(1) };
};

const surelyShort = async (bytes: number, config: string | undefined, maxBytes: number | undefined) =>
  bytes <= OUTPUT_BYTES.least ||
  (maxBytes === undefined &&
    bytes <= OUTPUT_BYTES.usual &&
    !(await import("../../layers/run/configured.ts")).budgetMayBeSet(config));

/** Prints the digest, and says whether the output was long enough for one. */
const printDigest = async (facts: RunFacts, options: DigestOptions, warning: string, caller: Caller) => {
  const { digest } = await import("./run/digest.ts");
  const text = await digest(facts, options);
  if (text === undefined) return false;
  if (warning) print("stderr", warning);
  // A locked database must not hold up the exit code.
  print("stdout", text, () => setTimeout(() => process.exit(facts.exitCode), RECORD_MS).unref());
  const { recordDigest } = await import("./run/record.ts");
  await recordDigest(facts, options.printed + Buffer.byteLength(text), options.config, caller);
  return true;
};

const run = async (command: string, { args, config, explain, digest, ask, maxBytes }: ReturnType<typeof parse>) => {
  const leadsTo = digest || ask !== undefined ? "reader" : destination();
  const file = leadsTo === "file" ? undefined : createSpoolFile();
  if (!file) return runCommand(command, args);

  const last = ask === undefined ? lastRun(file, [command, ...args]) : undefined;
  const output = capture(file, knownSecrets([command, ...args], process.env));
  const exitCode = await runCommand(command, args, { scratch: file.path, onOutput: output.onOutput });
  const { total, unsaved, printed, released } = output.end();
  const facts = { id: file.id, file: file.path, bytes: total, unsaved, exitCode };
  const warning = leadsTo === "pipe" ? PIPE_WARNING : "";
  const options = { config, explain, printed: printed + warning.length, question: ask, last, maxBytes };
  let changes = "";
  try {
    if (!released && !(await surelyShort(total, config, maxBytes))) {
      keep(file, exitCode);
      if (await printDigest(facts, options, warning, digest ? "hook" : "terminal")) return exitCode;
    }
    if (!released && last?.text) changes = await (await import("./run/digest.ts")).changesLine(facts, options);
  } catch (error) {
    print("stderr", `localagentbridge run: no digest, so the whole output follows. ${(error as Error).message}\n`);
  }
  output.release();
  if (changes) print("stderr", changes);
  discard(file);
  return exitCode;
};

const problemWith = ({ unknown, command, maxBytes = OUTPUT_BYTES.usual }: ReturnType<typeof parse>) => {
  if (unknown) return `Unknown flag ${unknown}.`;
  if (!Number.isInteger(maxBytes) || maxBytes < OUTPUT_BYTES.least)
    return `--max-bytes needs a whole number of at least ${OUTPUT_BYTES.least}.`;
  return command ? undefined : "Name a command to run.";
};

export const main = async (args: ReadonlyArray<string>) => {
  const options = parse(args);
  if (options.help) return void print("stdout", HELP);
  const problem = problemWith(options);
  if (options.command && !problem) process.exitCode = await run(options.command, options);
  else {
    print("stderr", `${problem}\n\n${HELP}`);
    process.exitCode = 2;
  }
};
