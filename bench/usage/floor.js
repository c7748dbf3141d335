// The least that a Node program on one thread can do with the rollouts: start, read them and find their line ends.
import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";

const home = process.env.CODEX_HOME;
const buffer = Buffer.allocUnsafe(256 * 1024);
let lines = 0;
for (const name of readdirSync(home, { recursive: true }).filter((each) => each.endsWith(".jsonl"))) {
  const file = openSync(join(home, name), "r");
  for (let length; (length = readSync(file, buffer)) > 0;) {
    const chunk = buffer.subarray(0, length);
    for (let at = 0; (at = chunk.indexOf(10, at) + 1) > 0;) lines++;
  }
  closeSync(file);
}
console.log(lines);
