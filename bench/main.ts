// npm run bench [-- SUITE...]: runs the suites in bench/suites, all by default, and prints a table for each.
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join, parse } from "node:path";

const suites = readdirSync(join(import.meta.dirname, "suites")).map((file) => parse(file).name);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : suites;
const unknown = chosen.filter((name) => !suites.includes(name));
if (unknown.length > 0) throw new Error(`No suite named ${unknown.join(", ")}. There are: ${suites.join(", ")}.`);

const memory = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} x ${cpus()[0]?.model}, ${memory} GiB, ${process.platform}, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n## ${name}\n`);
  try {
    const suite = await import(`./suites/${name}.ts`);
    await suite.default();
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}
