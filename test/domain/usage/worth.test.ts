import { expect, test } from "vitest";
import { DAY_MS } from "../../../src/domain/time.ts";
import { callerOfClient, CODEX } from "../../../src/domain/usage/callers.ts";
import type { CallTally } from "../../../src/domain/usage/tallies.ts";
import { type Presence, usageByCaller } from "../../../src/domain/usage/worth.ts";

const now = Date.UTC(2027, 0, 20, 12);
const tally = (changes: object) =>
  ({ caller: CODEX, tool: "review_diff", calls: 12, tasks: 12, finishedTasks: 12, errors: 0, ...changes }) as CallTally;

const report = (calls: CallTally[], changes: Partial<Presence> = {}) =>
  usageByCaller(calls, {
    connections: [{ caller: CODEX, at: now - 1000, listBytes: 4000 }],
    lastCalls: new Map([[CODEX, now - 1000]]),
    rereads: [],
    since: 0,
    now,
    ...changes,
  });

test("an agent whose first replies suffice gets its cost and no warning", () => {
  const [codex] = report([tally({})]);
  expect(codex).toMatchObject({ title: "Codex", first_reply_was_last: 12, read_again: null, warning: null });
  expect(codex!.tokens_per_request).toBeGreaterThan(1000);
});

test.each([
  ["has never called", [], { lastCalls: new Map() }, /no call from it is recorded.*only a cost.*doctor/],
  ["has not called for days", [], { lastCalls: new Map([[CODEX, now - 5 * DAY_MS]]) }, /no call since 2027-01-1/],
  ["mostly calls again", [tally({ finishedTasks: 5 })], {}, /7 of 12 tasks/],
  [
    "mostly reads the file anyway",
    [tally({})],
    { rereads: [{ tool: "review_diff", replies: 12, rereads: 9 }] },
    /9 of 12/,
  ],
])("an agent that %s is warned of", (_, calls, changes, warning) => {
  expect(report(calls, changes)[0]!.warning).toMatch(warning);
});

test("an agent that has gone, and a person at a terminal, are not warned of", () => {
  const connections = [{ caller: CODEX, at: now - 40 * DAY_MS, listBytes: 4000 }];
  const rows = report([tally({ caller: "terminal", finishedTasks: 0 })], { connections, lastCalls: new Map() });
  expect(rows.map(({ warning }) => warning)).toEqual([null, null]);
});

test("a client cannot pass for a terminal, or put control characters in a report", () => {
  expect(["terminal", "a\u001b[2Jb", "", undefined].map(callerOfClient)).toEqual([
    "agent:terminal",
    "agent:a[2Jb",
    "agent:unnamed",
    "agent:unnamed",
  ]);
});
