import { readdirSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { parseArgs } from "node:util";
import { repository } from "../../test/support/scratch.ts";
import { benchFolder } from "../support/measure.ts";
import { prepare } from "./material.ts";
import { readRun } from "./record.ts";
import { startRun } from "./start.ts";
import { printTally } from "./tally.ts";
import { loadSet, SETS } from "./task.ts";

const USAGE = `npm run trial -- prepare [SET...]
npm run trial -- start NAME --set ${SETS.join("|")} --side shell|bridge [--product DIR]
npm run trial -- tally [NAME...]`;

const options = { set: { type: "string" }, side: { type: "string" }, product: { type: "string" } } as const;
const records = benchFolder("trial/runs");
const recordOf = (name: string) => join(records, `${name}.json`);

async function start(name: string, { set = "", side = "", product = repository }) {
  if (!/^[\w-]{1,30}$/.test(name)) throw new Error("A run's name has 1 to 30 letters, digits and dashes.");
  if (side !== "shell" && side !== "bridge") throw new Error("--side is shell or bridge.");
  const command = await startRun(recordOf(name), await prepare(set), side === "bridge" ? resolve(product) : undefined);
  console.log(`Recording in ${recordOf(name)}. To abandon the run: ${command} stop\nGive a fresh agent these words:\n`);
  console.log(
    `Run \`${command} briefing\` and do the tasks as it says, until \`finish\` tells you that the run is over. ` +
      "Take every step through that command, and read nothing else on this machine.",
  );
}

async function tally(names: string[]) {
  const all = readdirSync(records).filter((file) => file.endsWith(".json"));
  const runs = (names.length > 0 ? names : all.map((file) => parse(file).name)).map((name) => readRun(recordOf(name)));
  if (runs.length === 0) throw new Error(`There is no run in ${records}.`);
  const sets = await Promise.all(SETS.map(loadSet));
  printTally(runs, new Map(sets.flatMap((set) => [...set])));
}

try {
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [command, ...names] = positionals;
  if (command === "prepare") for (const set of names.length > 0 ? names : SETS) await prepare(set);
  else if (command === "start" && names.length === 1) await start(names[0]!, values);
  else if (command === "tally") await tally(names);
  else throw new Error(USAGE);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
