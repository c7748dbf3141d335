// What the runs cost and how they did. Tokens are modelled: each task is a thread, and each step one more request.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { printTable } from "../support/measure.ts";
import { type Attempt, isOurs, type Run } from "./record.ts";
import { KINDS, type Task } from "./task.ts";

/** Codex 0.177's own instructions and tools, which open every request. */
const CODEX_TOKENS = 10_162;
/** An assumption: what a picture costs depends on the model. */
const IMAGE_TOKENS = 1000;
const CACHED_PRICE = 0.1;

type Tasks = ReadonlyMap<string, Pick<Task, "kind" | "expected" | "tuned">>;

const tokensOf = (text: string) => countTokens(text, { disallowedSpecial: new Set() });
const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const missed = ({ id, answer = "" }: Attempt, tasks: Tasks) =>
  tasks.get(id)!.expected.filter((pattern) => !pattern.test(answer));

export function measure(run: Run, attempt: Attempt, tasks: Tasks) {
  const { prompt, steps } = attempt;
  const requests = [CODEX_TOKENS + tokensOf(run.product?.presence ?? "") + tokensOf(prompt)];
  for (const { tool, input, output, images } of steps)
    requests.push(requests.at(-1)! + sum([tool, input, output].map(tokensOf)) + images * IMAGE_TOKENS);
  const right = missed(attempt, tasks).length === 0;
  const firstOfOurs = run.product ? steps.findIndex(isOurs) : -1;
  return {
    calls: steps.length,
    bytes: sum(steps.map(({ output }) => Buffer.byteLength(output))),
    tokens: sum(requests),
    // Each request repeats the one before it, so every token is paid in full exactly once.
    cached: requests.at(-1)! + CACHED_PRICE * sum(requests.slice(0, -1)),
    right: Number(right),
    used: Number(firstOfOurs >= 0),
    sufficed: Number(right && firstOfOurs >= 0 && firstOfOurs === steps.length - 1),
  };
}
type Figure = keyof ReturnType<typeof measure>;

/** A side's figures for each task that it answered, one entry for each run. */
function figuresByTask(runs: readonly Run[], tasks: Tasks) {
  const answered = runs.flatMap((run) =>
    run.tasks
      .filter(({ answer }) => answer !== undefined)
      .map((task) => ({ id: task.id, ...measure(run, task, tasks) })),
  );
  return Map.groupBy(answered, ({ id }) => id);
}

/** One row for each kind and one for all, over the tasks that every side with a run answered. Runs are averaged by task. */
export function compare(shell: readonly Run[], bridge: readonly Run[], tasks: Tasks) {
  const sides = [shell, bridge].filter((runs) => runs.length > 0).map((runs) => figuresByTask(runs, tasks));
  const common = [...tasks].filter(([id]) => sides.every((side) => side.has(id)));
  const groups = Object.entries(KINDS).map(([kind, title]) => ({
    title,
    ids: common.filter(([, task]) => task.kind === kind).map(([id]) => id),
  }));
  return [...groups, { title: "all", ids: common.map(([id]) => id) }]
    .filter(({ ids }) => ids.length > 0)
    .map(({ title, ids }) => {
      const totals = (figure: Figure) =>
        sides.map((side) =>
          sum(ids.map((id) => sum(side.get(id)!.map((each) => each[figure])) / side.get(id)!.length)),
        );
      const shown = (figure: Figure, digits = 0) => totals(figure).map((total) => Number(total.toFixed(digits)));
      const withRatio = (figure: Figure, digits = 0) => {
        const [theirs, ours] = totals(figure);
        return shown(figure, digits).join(" / ") + (ours ? ` = ${(theirs! / ours).toFixed(2)}` : "");
      };
      return {
        kind: title,
        tasks: ids.length,
        calls: withRatio("calls", 1),
        bytes: withRatio("bytes"),
        tokens: withRatio("tokens"),
        "with cache": withRatio("cached"),
        "first reply enough": `${shown("sufficed", 1).at(-1)} of ${shown("used", 1).at(-1)}`,
        right: shown("right", 1).join(" / "),
      };
    });
}

function printRuns(runs: readonly Run[], tasks: Tasks) {
  printTable(
    runs.map((run) => {
      const figures = [...figuresByTask([run], tasks).values()].flat();
      const total = (figure: Figure) => sum(figures.map((each) => each[figure]));
      return {
        run: run.name,
        side: run.product?.build ?? "shell",
        answered: `${figures.length} of ${run.tasks.length}`,
        "tuned on": run.tasks.filter(({ id }) => tasks.get(id)!.tuned).length,
        "added to each request": tokensOf(run.product?.presence ?? ""),
        calls: total("calls"),
        tokens: total("tokens"),
        right: total("right"),
      };
    }),
  );
}

export function printTally(runs: readonly Run[], tasks: Tasks) {
  printRuns(runs, tasks);
  const shell = runs.filter((run) => !run.product);
  const builds = Map.groupBy(
    runs.filter((run) => run.product),
    (run) => run.product!.build,
  );
  for (const [build, bridge] of builds.size > 0 ? builds : [["", []] as const]) {
    console.log(`## ${[shell.length > 0 && "shell", build].filter(Boolean).join(" / ")}\n`);
    printTable(compare(shell, bridge, tasks));
  }

  const attempts = runs.flatMap((run) => run.tasks.map((task) => ({ ...task, title: `${run.name} ${task.id}` })));
  console.log("## Answers graded wrong, for a person to check\n");
  for (const task of attempts.filter((each) => each.answer !== undefined && missed(each, tasks).length > 0))
    console.log(`${task.title}: ${task.prompt}\n  lacks: ${missed(task, tasks).join(" ")}\n  answer: ${task.answer}\n`);
  console.log("## What our replies lacked\n");
  for (const { title, steps, note } of attempts.filter((task) => task.note !== undefined))
    console.log(`${title} (${steps.map(({ tool }) => tool).join(", ")}): ${note!.trim()}`);
}
