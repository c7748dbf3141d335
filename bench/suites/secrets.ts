// Masking, both ways: how many planted credentials can still be read, and how many lines of real source are changed.
import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isSecretFile, kindOf } from "../../src/domain/secrets/files.ts";
import { maskSecrets } from "../../src/domain/secrets/mask.ts";
import { FORMATS, plantedSecrets, shows } from "../../test/support/credentials.ts";
import { corpora } from "../discovery/corpora.ts";
import { LATER_FORMATS } from "../secrets/later-formats.ts";
import { printTable } from "../support/measure.ts";

const CREDENTIALS = 500;
const MAX_FILE_BYTES = 1_000_000;
/** With LAB_BENCH_VERBOSE, each credential that is shown and each line that is changed is printed. */
const tell = (line: string) => process.env.LAB_BENCH_VERBOSE && console.log(line.slice(0, 220));

function credentials(set: string, formats: typeof FORMATS) {
  const shown = plantedSecrets(formats, CREDENTIALS, process.env.LAB_BENCH_SEED ?? set).filter(
    ({ path, text, secret }) => shows(maskSecrets({ path, text }).text, secret),
  );
  for (const { path, text } of shown) tell(`${path}: ${JSON.stringify(text)}`);
  return { set, formats: formats.length, credentials: CREDENTIALS, shown: shown.length };
}

function sourceTree({ name, root }: { name: string; root: string }) {
  const row = { tree: name, lines: 0, changed: 0, MB: 0, seconds: 0 };
  for (const path of globSync("**/*", { cwd: root }).filter((each) => kindOf(each) && !isSecretFile(each))) {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) continue;
    const text = readFileSync(join(root, path), "utf8");
    const before = process.cpuUsage();
    const masked = maskSecrets({ path, text }).text.split("\n");
    const { user, system } = process.cpuUsage(before);
    const changed = text.split("\n").filter((line, at) => line !== masked[at]);
    for (const line of changed) tell(`${path.slice(-40)}: ${line.trim()}`);
    row.lines += masked.length;
    row.changed += changed.length;
    row.MB += stats.size / 1e6;
    row.seconds += (user + system) / 1e6;
  }
  return row;
}

/** LAB_BENCH_TREES names a folder of checkouts, to measure in place of the discovery corpora. */
export default function secrets() {
  printTable([credentials("tuning", FORMATS), credentials("later", LATER_FORMATS)]);
  const cwd = process.env.LAB_BENCH_TREES;
  const trees = cwd ? globSync("*", { cwd }).map((name) => ({ name, root: join(cwd, name) })) : corpora();
  const rows = trees.map(sourceTree);
  const sum = (key: "lines" | "changed" | "MB" | "seconds") => rows.reduce((total, row) => total + row[key], 0);
  printTable([
    ...rows,
    { tree: "all", lines: sum("lines"), changed: sum("changed"), MB: sum("MB"), seconds: sum("seconds") },
  ]);
  console.log(`${((sum("changed") / sum("lines")) * 20_000).toFixed(2)} lines in 20,000 were changed.`);
}
