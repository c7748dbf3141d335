import { expect, it, vi } from "vitest";
import type { Run, Step } from "../../bench/trial/record.ts";
import { compare, measure, printTally } from "../../bench/trial/tally.ts";
import { figure, KINDS, loadSet, SETS } from "../../bench/trial/task.ts";

const task = { kind: "pdf", tuned: false, expected: [/March/] } as const;
const tasks = new Map(["t1", "t2"].map((id) => [id, task]));
// Each of these words is one token.
const shell: Step = { tool: "shell", input: "ls", output: "one two three", images: 0 };
const tool: Step = { ...shell, tool: "expand" };
const product = { build: "2.0.0", presence: "some tools" };

const runOf = (steps: Step[], answer = "March", more = {}): Run => ({
  name: "r",
  workspace: "",
  tasks: [{ id: "t1", prompt: "When", material: "", steps, answer, note: "The year" }],
  ...more,
});
const measured = (run: Run) => measure(run, run.tasks[0]!, tasks);

it("counts every request in full, and again with its repeated prefix at a tenth", () => {
  expect(measured(runOf([shell, shell]))).toMatchObject({
    calls: 2,
    bytes: 26,
    tokens: 10_163 + 10_168 + 10_173,
    cached: expect.closeTo(10_173 + (10_163 + 10_168) / 10),
  });
  expect(measured(runOf([tool], "March", { product })).tokens).toBe(10_165 + 10_170);
});

it.each([
  ["a tool's reply ends the task", [shell, tool], "March", 1, 1],
  ["a command's reply ends it", [{ ...shell, input: "cd a && localagentbridge run -- make" }], "March", 1, 1],
  ["the agent calls again", [tool, shell], "March", 1, 0],
  ["the answer is wrong", [tool], "May", 1, 0],
  ["the product is not used", [shell], "March", 0, 0],
])("knows whether our first reply was enough when %s", (_, steps, answer, used, sufficed) => {
  expect(measured(runOf(steps, answer, { product }))).toMatchObject({ used, sufficed });
});

it("averages a side's runs, over the tasks that both sides answered", () => {
  const long = runOf([shell, shell, shell, shell], "May");
  const withBoth = { ...long, tasks: [...long.tasks, { ...long.tasks[0]!, id: "t2" }] };
  const rows = compare([runOf([shell, shell]), withBoth], [runOf([tool], "March", { product })], tasks);
  expect(rows.map(({ kind }) => kind)).toEqual([KINDS.pdf, "all"]);
  expect(rows[1]).toMatchObject({ tasks: 1, calls: "3 / 1 = 3.00", right: "0.5 / 1", "first reply enough": "1 of 1" });
});

it("prints the wrong answers and the notes", () => {
  using log = vi.spyOn(console, "log").mockReturnValue();
  printTally([runOf([tool], "May", { product })], tasks);
  expect(log.mock.calls.join("\n")).toMatch(/lacks: \/March\/\n {2}answer: May.*r t1 \(expand\): The year/s);
});

it("matches a figure however its thousands are written, but not inside another", () => {
  const answers = ["1,423.", "1423 rows", "11423", "1,423,000", "1423.5", "0.1423"];
  expect(answers.filter((answer) => figure("1423").test(answer))).toEqual(["1,423.", "1423 rows"]);
});

it("has sets that share no task and cover every kind, and no task that its own words answer", async () => {
  const sets = (await Promise.all(SETS.map(loadSet))).map((set) => [...set.values()]);
  for (const set of sets) expect(new Set(set.map(({ kind }) => kind))).toEqual(new Set(Object.keys(KINDS)));
  const all = sets.flat();
  expect(new Set(all.map(({ prompt }) => prompt)).size).toBe(all.length);
  expect(all.filter(({ prompt, expected }) => expected.every((pattern) => pattern.test(prompt)))).toEqual([]);
});
