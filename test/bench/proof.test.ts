import { describe, expect, it } from "vitest";
import { breakEven, holds, readParts, unescaped } from "../../bench/proof/measures.ts";
import { draw, toolFirst } from "../../bench/proof/task.ts";

it("counts the catalog, the messages, the calls and their results, without ids or escapes", () => {
  const input = [
    { id: "at_1", tools: [{ name: "expand" }] },
    { id: "msg_1", content: [{ text: "a policy" }] },
    { id: "fc_1", name: "expand", arguments: '{"page":2}' },
    { id: "ctc_1", name: "exec", input: "text(1)" },
    { id: "out_1", output: "one\ntwo" },
  ];
  expect(readParts({ instructions: "Be brief.", input })).toEqual([
    "Be brief.",
    '[{"name":"expand"}]',
    "a policy",
    "expand",
    '{"page":2}',
    "exec",
    "text(1)",
    "one\ntwo",
  ]);
});

describe("the check for needed lines", () => {
  it("reads a reply's values as lines, and leaves a shell's output alone", () => {
    const reply = JSON.stringify({ status: "ok", evidence: [{ page: 2, text: 'say "a"\nb' }] });
    expect(unescaped(`Wall time: 1 s\nOutput:${reply}`)).toBe('ok\n2\nsay "a"\nb');
    for (const output of ["7", 'got {"status":500} back']) expect(unescaped(output)).toBe(output);
  });

  it.each([
    ["Purchases (1,577) (1,373)", "$1577.00", true],
    ["[('TX', 2670)]", "TX 2670", true],
    ["15770 or 1577.5", "1577", false],
    ["TX 2666, CA 2670", "TX 2670", false],
  ])("in %s, finds %s: %s", (text, answer, found) => expect(holds(text, answer)).toBe(found));
});

it("draws the same cases in any order, one from each source", () => {
  const cases = Array.from({ length: 30 }, (_, at) => ({ id: `case-${at}`, source: `source-${at % 5}` }));
  const drawn = draw(4, cases, ({ source }) => source);
  expect(draw(4, cases.toReversed(), ({ source }) => source)).toEqual(drawn);
  expect(new Set(drawn.map(({ source }) => source)).size).toBe(4);
});

it.each([
  ["ccb84245-f011-499f-a912-be21f2dc3c11", "ok\nccb84245-f011-499f-a912-be21f2dc3c11\nLight"],
  ["run-n32aei3btk", "For more: localagentbridge expand run-n32aei3btk"],
])("expands %s before it looks directly", (id, reply) => {
  const steps = toolFirst({ tool: "review_diff", input: {} }, function* () {
    yield { shell: "git diff" };
  });
  steps.next();
  expect(steps.next(reply).value).toEqual({ tool: "expand", input: { request_id: id } });
  expect(steps.next("").value).toEqual({ shell: "git diff" });
});

it("puts the break-even size between the last loss and the first gain, and never outside the measured sizes", () => {
  const loss = { bytes: 8000, saved: -500 };
  const gain = { bytes: 16_000, saved: 1500 };
  expect(breakEven([{ bytes: 2000, saved: -2500 }, loss, gain])).toBe(10_000);
  expect([breakEven([loss]), breakEven([gain])]).toEqual([undefined, undefined]);
});
