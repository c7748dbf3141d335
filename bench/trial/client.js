// The agent's command. Each run has a copy, so that nothing leads from it to the tasks' answers.
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

/** How many words each command has when its last argument comes on stdin. */
const WORDS_BEFORE_STDIN = { sh: 2, call: 3, answer: 2, note: 2 };

const args = process.argv.slice(2);
if (WORDS_BEFORE_STDIN[args[0]] === args.length) args.push(await text(process.stdin));

request({ socketPath: join(import.meta.dirname, "socket"), method: "POST", agent: false }, async (response) => {
  console.log(await text(response));
  if (response.statusCode !== 200) process.exitCode = 1;
}).end(JSON.stringify(args));
