// Real Codex on scripted tasks, with and without the bridge. LAB_PROOF_ONLY is a pattern for the tasks to run, by kind
// and name. What each side read is left in the benchmark folder's proof/transcripts.
import { scratch, writeFiles } from "../../test/support/scratch.ts";
import { agent, type Outcome } from "../proof/agent.ts";
import { diffTasks, tinyDiffTask } from "../proof/diffs.ts";
import { logTasks, sizeTasks, tinyLogTask } from "../proof/logs.ts";
import { breakEven } from "../proof/measures.ts";
import { pdfTasks } from "../proof/pdfs.ts";
import { searchTasks, tinySearchTasks } from "../proof/searches.ts";
import { tableTasks } from "../proof/tables.ts";
import type { Task } from "../proof/task.ts";
import { benchFolder, printTable } from "../support/measure.ts";

const SIZES = [2000, 4000, 8000, 16_000, 32_000];

interface Result {
  readonly task: Task;
  readonly plain: Outcome;
  readonly bridged: Outcome;
}

const allTasks = async (parent: string) => [
  ...logTasks(parent),
  ...searchTasks(),
  ...(await diffTasks(parent)),
  ...(await pdfTasks(parent)),
  ...tableTasks(parent),
  tinyLogTask(parent),
  await tinyDiffTask(parent),
  ...tinySearchTasks(),
  ...sizeTasks(parent, SIZES),
];

async function* runAll(tasks: Task[]): AsyncGenerator<Result> {
  await using alone = await agent();
  await using registered = await agent([]);
  await using hooked = await agent(["--hooks"]);
  for (const task of tasks) {
    // The bridge goes first, so that it cannot read a file that the plain side left behind.
    const bridged = await (task.hooks ? hooked : registered).run(task, task.bridged());
    const plain = await alone.run(task, task.plain());
    const transcript = ["# Plain", ...plain.results, "# With the bridge", ...bridged.results].join("\n\n");
    writeFiles(benchFolder("proof/transcripts"), { [`${task.kind} ${task.name}.txt`]: transcript });
    yield { task, plain, bridged };
  }
}

/** Sums over `results`, as "plain / bridge". A ratio over 1 is a saving. */
function compare(results: Result[]) {
  const sums = (field: "steps" | "reached" | "output" | "total") =>
    (["plain", "bridged"] as const).map((side) => results.reduce((sum, each) => sum + Number(each[side][field]), 0));
  const ratio = ([plain, bridged]: number[]) => (plain! / bridged!).toFixed(2);
  return {
    "needed lines": sums("reached").join(" / "),
    steps: sums("steps").join(" / "),
    "tool output": sums("output").join(" / "),
    "output ratio": ratio(sums("output")),
    "all tokens": sums("total").join(" / "),
    "all ratio": ratio(sums("total")),
  };
}

const meanOutputRatio = (results: Result[]) =>
  results.reduce((product, { plain, bridged }) => (product * plain.output) / bridged.output, 1) ** (1 / results.length);

const kilobytes = ({ bytes }: Task) => (bytes === undefined ? "" : Math.ceil(bytes / 1000));

function printTasks(results: Result[]) {
  console.log("Tokens (o200k) as plain / bridge; a ratio over 1 is a saving. The agent's steps are scripted.\n");
  printTable(
    results.map((each) => ({
      kind: each.task.kind,
      task: each.task.name,
      KB: kilobytes(each.task),
      ...compare([each]),
    })),
  );
  const large = results.filter(({ task }) => task.kind !== "tiny" && !task.hooks);
  const groups: Array<[string, Result[]]> = [
    ...Map.groupBy(results, ({ task }) => task.kind),
    ["large, default setup", large],
    ["of those, both found the lines", large.filter(({ plain, bridged }) => plain.reached && bridged.reached)],
  ];
  printTable(
    groups
      .filter(([, group]) => group.length > 0)
      .map(([kind, group]) => ({
        kind,
        tasks: group.length,
        ...compare(group),
        "output ratio, geometric mean": meanOutputRatio(group).toFixed(2),
        "tasks cheaper in all": group.filter(({ plain, bridged }) => bridged.total < plain.total).length,
      })),
  );
  const [{ plain, bridged }] = results as [Result];
  const added = bridged.opening - plain.opening;
  console.log(`Every request repeats Codex's own ${plain.opening} tokens; the catalog and policy add ${added}.\n`);
}

function printBreakEven(results: Result[]) {
  const points = results.map(({ task, plain, bridged }) => ({
    bytes: task.bytes ?? 0,
    "tool output": `${plain.output} / ${bridged.output}`,
    "all tokens": `${plain.total} / ${bridged.total}`,
    saved: plain.total - bridged.total,
  }));
  console.log("The end of one log, read whole / handed to the bridge:\n");
  printTable(points);
  const bytes = breakEven(points);
  const size = bytes === undefined ? "outside these sizes" : `at ${(bytes / 1000).toFixed(1)} KB`;
  console.log(`Against reading a log whole, one call breaks even in all tokens ${size}.`);
}

export default async function () {
  await using box = scratch();
  const only = new RegExp(process.env.LAB_PROOF_ONLY ?? "");
  const tasks = (await allTasks(box.project)).filter(({ kind, name }) => only.test(`${kind} ${name}`));
  const results = await Array.fromAsync(runAll(tasks));
  const { sizes, others } = Object.groupBy(results, ({ task }) => (task.kind === "size" ? "sizes" : "others"));
  if (others) printTasks(others);
  if (sizes) printBreakEven(sizes);
}
