import type { Capped, Trial } from "../trial.ts";

const MiB = 2 ** 20;

const submit =
  (request: () => object) =>
  ({ cli }: Capped) =>
    cli(["companion", "submit", "--request", "-"], { stdin: JSON.stringify(request()) });

const log = (bytes: number) => () => ({
  tool: "analyze_test_output",
  content: `${"collecting the tests of one more module\n".repeat(bytes / 41)}FAILED test_total - assert 3 == 4\n`,
});

const objective = (length: number) => () => ({ tool: "usage", objective: "Why? ".repeat(length).slice(0, length) });

export default [
  { name: "a request of 63 MB", run: submit(log(63 * MiB)), expect: /is queued[^]*assert 3 == 4/, seconds: 30 },
  { name: "a request of 65 MB", run: submit(log(65 * MiB)), expect: /over 64 MB/ },
  { name: "an objective of 100,000 characters", run: submit(objective(100_000)), expect: /is queued/ },
  { name: "an objective of 100,001 characters", run: submit(objective(100_001)), expect: /the limit is 100000/ },
] satisfies Trial[];
