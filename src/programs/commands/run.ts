// Effect is loaded only for a digest: a command with short output should cost little more than Node's start.
import { OUTPUT_BYTES } from "../../domain/config/output-bytes.ts";
import { knownSecrets } from "../../domain/run/known-secrets.ts";
import type { RunFacts } from "../../domain/run/digest.ts";
import { capture, print } from "../../layers/run/output-capture.ts";
import { runCommand } from "../../layers/run/child-process.ts";
import { createSpoolFile, discard, keep } from "../../layers/run/spool-files.ts";
import type { DigestOptions } from "./run/digest.ts";

const RECORD_MS = 1000;

const HELP = `Run a command, keep its whole output, print the digest, and exit with its code.

Usage: localagentbridge run [--config PATH] [--explain] [--] COMMAND [ARGUMENT...]

Output of up to max_output_bytes (${OUTPUT_BYTES.usual}) passes through unchanged. Longer output is saved in a private
temporary file; its outcome and failures are printed instead, with the id to give \`localagentbridge expand\`.

  --config PATH  The config.toml to use
  --explain      Also ask the local model what went wrong
  --help, -h     Show this help
`;

/** Our flags end at the command's first word: all that follows is the command's own. */
const parse = (args: ReadonlyArray<string>) => {
  const rest = [...args];
  const flags = { config: undefined as string | undefined, explain: false, help: false, unknown: "" };
  while (rest[0]?.startsWith("-")) {
    const flag = rest.shift() ?? "";
    if (flag === "--") break;
    if (flag === "--config") flags.config = rest.shift();
    else if (flag.startsWith("--config=")) flags.config = flag.slice("--config=".length);
    else if (flag === "--explain") flags.explain = true;
    else if (flag === "--help" || flag === "-h") flags.help = true;
    else flags.unknown ||= flag;
  }
  return { ...flags, command: rest[0], args: rest.slice(1) };
};

const surelyShort = async (bytes: number, config: string | undefined) =>
  bytes <= OUTPUT_BYTES.least ||
  (bytes <= OUTPUT_BYTES.usual && !(await import("../../layers/run/configured.ts")).budgetMayBeSet(config));

/** Prints the digest, and says whether the output was long enough for one. */
const printDigest = async (facts: RunFacts, options: DigestOptions) => {
  const { digest } = await import("./run/digest.ts");
  const text = await digest(facts, options);
  if (text === undefined) return false;
  // A locked database must not hold up the exit code.
  print("stdout", text, () => setTimeout(() => process.exit(facts.exitCode), RECORD_MS).unref());
  const { recordDigest } = await import("./run/record.ts");
  await recordDigest(facts, options.printed + Buffer.byteLength(text), options.config);
  return true;
};

const run = async (command: string, { args, config, explain }: ReturnType<typeof parse>) => {
  const file = createSpoolFile();
  if (!file) return runCommand(command, args);

  const output = capture(file, knownSecrets([command, ...args], process.env));
  const exitCode = await runCommand(command, args, { scratch: file.path, onOutput: output.onOutput });
  const { total, unsaved, printed, released } = output.end();
  try {
    if (!released && !(await surelyShort(total, config))) {
      keep(file, exitCode);
      const facts = { id: file.id, file: file.path, bytes: total, unsaved, exitCode };
      if (await printDigest(facts, { config, explain, printed })) return exitCode;
    }
  } catch (error) {
    print("stderr", `localagentbridge run: no digest, so the whole output follows. ${(error as Error).message}\n`);
  }
  output.release();
  discard(file);
  return exitCode;
};

export const main = async (args: ReadonlyArray<string>) => {
  const options = parse(args);
  if (options.help) return void print("stdout", HELP);
  if (options.command && !options.unknown) process.exitCode = await run(options.command, options);
  else {
    print("stderr", `${options.unknown ? `Unknown flag ${options.unknown}.` : "Name a command to run."}\n\n${HELP}`);
    process.exitCode = 2;
  }
};
