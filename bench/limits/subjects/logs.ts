import { gzipSync } from "node:zlib";
import { nameOf, passing, repeat } from "../../../test/domain/logs/support.ts";
import type { Box, Capped, Trial } from "../trial.ts";

const FAILURE = "RangeError: ledger is closed\n    at close (src/ledger.js:7:11)\n";
const FOUND = /ledger is closed/;
const MIB = 2 ** 20;

const log = (content: () => string | Uint8Array) => (box: Box) => box.write({ "ci.log": content() });
const analyze = ({ call }: Capped) => call("analyze_test_output", { file_paths: ["ci.log"], use_model: false });

/** A gzip file may be several, end to end. */
const gzipped = (mebibytes: number, line: string) => {
  const member = gzipSync(Buffer.alloc(MIB, line));
  return Buffer.concat([...Array<Buffer>(mebibytes).fill(member), gzipSync(`\n${FAILURE}`)]);
};

/** Runs a command that prints so many MiB, and then fails. */
const run =
  (mebibytes: number) =>
  ({ cli }: Capped) =>
    cli(["run", "sh", "-c", `yes ${"ok ".repeat(100)} | head -c ${mebibytes * MIB}; printf '\n${FAILURE}'; exit 1`]);

const failures = (count: number) => repeat(count, (at) => `FAIL: test_${nameOf(at)}\n  KeyError: ${nameOf(at)}`);

export default [
  {
    name: "one line of 100 MB",
    prepare: log(() => `${"x ".repeat(25e6)}RangeError: ledger is closed ${"y ".repeat(25e6)}`),
    run: analyze,
    expect: FOUND,
  },
  {
    name: "20 million empty lines",
    prepare: log(() => `${"\n".repeat(1e7)}${FAILURE}${"\n".repeat(1e7)}`),
    run: analyze,
    expect: FOUND,
  },
  {
    name: "a progress bar of 50 MB, with a word of trouble in each drawing",
    prepare: log(() => `start\n${repeat(2e6, (at) => `\r${at} checked, 0 failed`).replaceAll("\n", "")}\n${FAILURE}`),
    run: analyze,
    expect: FOUND,
  },
  {
    name: "JUnit XML of 500,000 cases on one line",
    prepare: log(() => {
      const cases = repeat(250_000, (at) => `<testcase name="${nameOf(at)}" time="0.1"/>`).replaceAll("\n", "");
      const failed = '<testcase name="closes"><failure message="ledger is closed"/></testcase>';
      return `<testsuite failures="1">${cases}${failed}${cases}</testsuite>`;
    }),
    run: analyze,
    expect: FOUND,
  },
  {
    name: "a stack of a million frames",
    prepare: log(() => FAILURE + repeat(1e6, (at) => `    at ${nameOf(at)} (src/errors.js:${at}:1)`)),
    run: analyze,
    expect: FOUND,
  },
  {
    name: "100,000 steps, and the last fails",
    prepare: log(
      () =>
        repeat(1e5, (at) => `##[group]Run ${nameOf(at)}\nshell: bash\n##[endgroup]\nwarning: ${nameOf(at)} is old`) +
        `##[group]Run last\n${FAILURE}##[error]Process completed with exit code 1.\n`,
    ),
    run: analyze,
    expect: FOUND,
  },
  {
    name: "30,000 lines that are the grammar's worst",
    prepare: log(() => repeat(30_000, (at) => `${nameOf(at)} ${"Expected FAILED (a/|".repeat(30)}`) + FAILURE),
    run: analyze,
    expect: FOUND,
    seconds: 20,
  },
  {
    name: "the 440th different failure, by paging",
    prepare: log(() => passing(1000) + failures(440) + passing(1000)),
    async run(product) {
      let text = await analyze(product);
      const { request_id } = JSON.parse(text)["_meta"];
      for (let page = 0; page < 30; page++) text += await product.call("expand", { request_id });
      return text;
    },
    expect: new RegExp(`KeyError: ${nameOf(439)}\\b`),
  },
  {
    name: "the 100,000th of 200,000 different failures, by a query",
    prepare: log(() => failures(200_000)),
    async run(product) {
      const { request_id } = JSON.parse(await analyze(product))["_meta"];
      return product.call("expand", { request_id, query: `test_${nameOf(100_000)}` });
    },
    expect: new RegExp(`KeyError: ${nameOf(100_000)}\\b`),
  },
  {
    name: "gzip of just under 1 GiB",
    prepare: log(() => gzipped(1020, `${"ok ".repeat(100)}\n`)),
    run: analyze,
    expect: FOUND,
    seconds: 30,
  },
  {
    name: "gzip of over 1 GiB and 200 times its size",
    prepare: log(() => gzipped(4000, `${"ok ".repeat(100)}\n`)),
    run: analyze,
    expect: /unpacks to more than/,
    seconds: 30,
  },
  {
    name: "run, with 2 GiB and 100 MiB of output",
    run: run(2148),
    expect: /ledger is closed[^]*less \d+ not saved/,
    seconds: 60,
  },
] satisfies Trial[];
