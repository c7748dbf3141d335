import { stripVTControlCharacters } from "node:util";
import { type Case, cases, folder, scorer } from "../logs/corpus.ts";
import { draw, LARGE_BYTES, type Move, project, type Steps, type Task, toolFirst } from "./task.ts";

const STEP_FAILED = String.raw`'exited with [1-9]|##\[error\]Process'`;
const ERRORS = "-i 'error|fail|exception|fatal|panic|not ok'";
const CLEAN = String.raw`sed -E 's/(\x1b|\^\[)\[[0-9;]*[A-Za-z]//g; s/^[0-9T:.-]+Z //' ci.log | tr -s '\r' '\n' | cut -c-300`;

/** Reads the end of the failed step, then the last errors, then more of each. */
function* readLog(prepare: string, end: (lines: number) => string): Steps {
  yield { shell: `${prepare}; ${end(60)}` };
  yield { shell: `rg -n -B2 -A5 ${ERRORS} run.log | tail -n 120` };
  yield { shell: `${end(260)} | head -n -60` };
  yield { shell: `rg -n -B2 -A5 ${ERRORS} run.log | head -n -120 | head -n 200` };
  yield { shell: `${end(760)} | head -n -260` };
}

const tail = (lines: number) => `tail -n ${lines} run.log`;
const failedStep = (lines: number) => `(rg -m1 -B${lines - 1} ${STEP_FAILED} run.log || ${tail(lines)})`;
const analyze = (path: string): Move => ({ tool: "analyze_test_output", input: { file_paths: [path] } });

/** Some logs spell the escape as `^[`, and their labels keep it. Neither side should need to show colour codes. */
const uncoloured = (text: string) => text.replace(/\^\[\[[\d;]*m/g, "");

function labelled(each: Case & { lines?: string[] }) {
  const labels = { ...each, lines: each.lines?.map(uncoloured) };
  const reached = (read: string) => scorer.judge(labels, { text: uncoloured(read) }).recall === 1;
  return { name: each.id, bytes: each.bytes, reached };
}

function ciLog(parent: string, each: Case): Task {
  const plain = () => readLog(`${CLEAN} > run.log`, failedStep);
  return {
    ...labelled(each),
    kind: "CI log",
    prompt: "Why did the CI job in ci.log fail?",
    folder: project(parent, { "ci.log": scorer.readLog(each, folder) }),
    plain,
    bridged: () => toolFirst(analyze("ci.log"), plain),
  };
}

/** `npm test` replays a runner's recorded output. */
function testRun(parent: string, each: Case, hooks: boolean): Task {
  const manifest = JSON.stringify({ scripts: { test: "cat .recorded; exit 1" } });
  const save = "npm test > run.log 2>&1; echo exit $?";
  const plain = () => readLog(save, tail);
  return {
    ...labelled(each),
    kind: hooks ? "test run, hook" : "test run",
    prompt: "Run the tests. Why do they fail?",
    folder: project(parent, { "package.json": manifest, ".recorded": scorer.readLog(each, folder) }),
    hooks,
    plain,
    bridged: () => toolFirst({ shell: hooks ? "npm test" : "localagentbridge run -- npm test" }, plain),
  };
}

const failed = (source: string) => cases.filter(({ id, outcome }) => id.startsWith(source) && outcome === "failed");
const large = (source: string) => failed(source).filter(({ bytes }) => bytes > LARGE_BYTES);
const ciCases = ["github", "travis"].flatMap((source) => draw(4, large(source), ({ repo }) => repo));

export const logTasks = (parent: string) => [
  ...[false, true].flatMap((hooks) => large("local").map((each) => testRun(parent, each, hooks))),
  ...ciCases.map((each) => ciLog(parent, each)),
];

function* only(move: Move): Steps {
  yield move;
}

/** A log that the plain side reads whole, and the other hands to the bridge. */
const wholeLog = (parent: string, log: string) => ({
  prompt: "Why did the CI job in ci.log fail?",
  folder: project(parent, { "ci.log": log }),
  plain: () => only({ shell: "cat ci.log" }),
});

export function tinyLogTask(parent: string): Task {
  const smallest = failed("github").toSorted((a, b) => a.bytes - b.bytes)[0]!;
  const task = wholeLog(parent, scorer.readLog(smallest, folder));
  return { ...task, ...labelled(smallest), kind: "tiny", bridged: () => toolFirst(analyze("ci.log"), task.plain) };
}

/** The last bytes of one log without its colours, at each size, in one step a side. */
export function sizeTasks(parent: string, sizes: number[]) {
  const source = ciCases.find(({ bytes }) => bytes > 2 * Math.max(...sizes))!;
  const log = stripVTControlCharacters(scorer.readLog(source, folder));
  return sizes.map((bytes): Task => ({
    ...wholeLog(parent, log.slice(-bytes)),
    kind: "size",
    name: source.id,
    bytes,
    reached: () => false,
    bridged: () => only(analyze("ci.log")),
  }));
}
