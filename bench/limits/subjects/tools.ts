import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Box, Capped, Trial } from "../trial.ts";

const MB = 2 ** 20;
const task = "On which port does it listen?";
const NEEDLE = "It listens on port 4318.\n";
const expect = /port 4318/;

const filler = (bytes: number, line = "Nothing of note happens in this line.\n") => line.repeat(bytes / line.length);
const names = (count: number) => Array.from({ length: count }, (_, at) => `memo-${at}.txt`);
const inline = (count: number) =>
  names(count).map((path, at) => ({ path, content: at === count - 1 ? NEEDLE : "No." }));

const ask = (input: () => object) => (product: Capped) => product.call("summarize_context", { task, ...input() });
const askOf = (file: string) => ask(() => ({ file_paths: [file] }));

/** Writes a megabyte again and again, and then the needle. */
const repeated =
  (name: string, megabytes: number, piece: string, pack = (text: string): Uint8Array | string => text) =>
  (box: Box) => {
    const packed = pack(filler(MB, piece));
    for (let at = 0; at < megabytes; at++) appendFileSync(join(box.project, name), packed);
    appendFileSync(join(box.project, name), pack(NEEDLE));
  };
const LINE = "Nothing of note happens in this line, nor in the next.\n";

export default [
  { name: "a message of 60 MB", run: ask(() => ({ text: filler(60 * MB) + NEEDLE })), expect },
  { name: "a message of 70 MB", run: ask(() => ({ text: filler(70 * MB) })), expect: /over 64 MB/ },
  {
    name: "60 MB on stdin",
    run: ({ cli }) => cli(["ask", task, "-"], { stdin: filler(60 * MB) + NEEDLE }),
    expect,
  },
  {
    name: "500 MB on stdin",
    run: ({ cli }) => cli(["ask", task, "-"], { stdin: filler(500 * MB) }),
    expect: /over 64 MB/,
  },
  {
    name: "1,000 files",
    prepare: (box) =>
      box.write(Object.fromEntries(inline(1000).map(({ path, content }) => [path, filler(7000) + content]))),
    run: ask(() => ({ file_paths: names(1000) })),
    expect,
  },
  { name: "1,001 files", run: ask(() => ({ file_paths: names(1001) })), expect: /file_paths.*1,?000/ },
  { name: "1,000 inline files", run: ask(() => ({ files: inline(1000) })), expect },
  { name: "500,000 inline files", run: ask(() => ({ files: inline(500_000) })), expect: /files.*1,?000/ },
  { name: "a task of 100,000 characters", run: ask(() => ({ task: task + filler(99_900), text: NEEDLE })), expect },
  { name: "a task of 50 MB", run: ask(() => ({ task: filler(50 * MB), text: NEEDLE })), expect: /task.*100,?000/ },
  {
    name: "200 terms on 20 MB",
    run: ask(() => ({ terms: names(200), text: filler(20 * MB) + NEEDLE })),
    expect,
  },
  { name: "100,000 terms", run: ask(() => ({ terms: names(100_000), text: filler(MB) })), expect: /terms.*200/ },
  {
    name: "arguments nested 3,000 deep",
    run: ask(() => ({ text: NEEDLE, routing: { reason: JSON.parse("[".repeat(3000) + "]".repeat(3000)) } })),
    expect: /routing\.reason/,
  },
  { name: "1 GB of text", prepare: repeated("a.txt", 1000, LINE), run: askOf("a.txt"), expect, seconds: 60 },
  { name: "one line of 200 MB", prepare: repeated("a.txt", 200, "no end "), run: askOf("a.txt"), expect, seconds: 30 },
  {
    name: "one word of 200 MB",
    prepare: repeated("a.txt", 200, "port"),
    run: askOf("a.txt"),
    expect: /4318/,
    seconds: 30,
  },
  { name: "200 million empty lines", prepare: repeated("a.txt", 200, "\n"), run: askOf("a.txt"), expect, seconds: 30 },
  {
    name: "gzip that unpacks to 1,000 MB",
    prepare: repeated("a.txt.gz", 1000, LINE, gzipSync),
    run: askOf("a.txt.gz"),
    expect,
    seconds: 60,
  },
  {
    name: "gzip that unpacks to 20 GB",
    prepare: repeated("a.txt.gz", 20_000, "aaaaaaa\n", gzipSync),
    run: askOf("a.txt.gz"),
    expect: /unpacks to more than/,
    seconds: 60,
  },
  {
    name: "a range of 200 MB",
    prepare: repeated("a.txt", 200, LINE),
    async run(product) {
      const { request_id } = JSON.parse(await askOf("a.txt")(product))._meta;
      return product.call("expand", { request_id, start: 1, end: 1e9 });
    },
    expect: /"start":1,.*"omitted"/,
    seconds: 30,
  },
  {
    name: "a config file of 2 MB",
    prepare: (box) => box.write({ "big.toml": filler(2 * MB, "# a comment\n") }),
    run: ({ cli }) => cli(["status", "--config", "big.toml"]),
    expect: /over 1 MB/,
  },
] satisfies Trial[];
