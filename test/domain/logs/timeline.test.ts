import { Result } from "effect";
import { expect, test } from "vitest";
import { incident } from "../../../bench/logs/incidents.ts";
import { activityReader } from "../../../src/domain/logs/log-activity.ts";
import { hollowUnless, mentionFinder } from "../../../src/domain/logs/log-search.ts";
import { extensionFor } from "../../../src/domain/logs/log-sorts.ts";
import { type Window, windowTest } from "../../../src/domain/logs/log-time.ts";
import { timelineOf } from "../../../src/domain/logs/timeline.ts";
import { fitReply } from "../../../src/domain/reply/fit.ts";
import { writeReply } from "../../../src/domain/reply/writing.ts";
import { BUDGET, fold, nameOf, recording, repeat } from "./support.ts";

function ask(files: Record<string, string>, task = "What happened?", window: Window = {}) {
  const [query, isWithin] = [{ task, terms: [], limit: 40, budget: BUDGET }, Result.getOrThrow(windowTest(window))];
  const reader = activityReader(isWithin);
  Object.values(files).forEach((log, at) => fold(log, reader.file(at)));
  const activities = reader.finish();
  const finder = mentionFinder(query, activities.fillers, isWithin);
  Object.values(files).forEach((log, at) => finder && fold(log, finder.file(at)));
  const selection = timelineOf(activities, Object.keys(files), finder?.finish() ?? [], query);
  const draft = { ...selection, status: "ok" as const, beyond: 0, meta: { request_id: "id" } };
  return writeReply(fitReply(draft, { format: "text", maxBytes: 3000 }).body, "text");
}

const at = (second: number, zone = "Z") =>
  new Date(Date.UTC(2027, 0, 4, 9, 0, second)).toISOString().slice(0, 19) + zone;
const beats = (count: number, from = 0) => repeat(count, (n) => `${at(from + n)} INFO heartbeat ${n} ok\n`.trim());

test.each([0, 1, 2, 3, 4])("incident %d has its cause, span and count in one reply", (seed) => {
  const { files, expected } = incident(seed, 3000);
  const reply = ask(files, "Why could customers not pay?");
  expect(expected.filter((part) => !reply.includes(part))).toEqual([]);
});

test("logs of two zones are told in the order of time", () => {
  const reply = ask({
    "a.log": `${beats(50)}${at(60)} INFO second step\n`,
    "b.log": `${at(7230, "+02:00")} INFO first of all\n${at(7290, "+02:00")} INFO third and last thing\n`,
  });
  expect(reply).toMatch(/first of all[^]*second step[^]*third and last/);
});

test("a pause, an end and a surge of a pattern that is always there are named", () => {
  const retries = (count: number, second: (n: number) => number) =>
    repeat(count, (n) => `${at(second(n))} WARN retry ${n}`);
  const reply = ask({
    "paused.log": beats(1000) + beats(2000, 1600),
    "ended.log": repeat(900, (n) => `${at(n)} INFO polled the queue`),
    "surged.log": retries(20, (n) => n * 90) + retries(300, (n) => 1800 + n / 5) + retries(18, (n) => 1980 + n * 90),
  });
  for (const part of [
    "none from 09:16:39 to 09:26:40",
    "ended: 09:00:00 to 09:14:59",
    "surge of 300 from 09:30:00 to 09:30:59",
  ])
    expect(reply).toContain(part);
});

test("a name or a number that a pattern hides is found", () => {
  const log = repeat(3000, (n) => `${at(n)} INFO user ${nameOf(n % 1500)} placed order ${n}`);
  expect(ask({ "a.log": log }, `What did ${nameOf(1234)} do?`)).toMatch(/order 1234\n[^]*order 2734/);
  expect(ask({ "a.log": log }, "order 2718").split("\n")[2]).toContain("order 2718");
});

test.each([
  [{ since: "09:10", until: "09:11" }, "120 lines"],
  [{ since: "09:59:30" }, "30 lines"],
  [{ until: "2027-01-04T11:00:09+02:00" }, "10 lines"],
  [{ since: "09:59", until: "09:00" }, "120 lines"],
  [{ since: "2027-01-05" }, "nothing found"],
])("the window %j has %s", (window, words) => expect(ask({ "a.log": beats(3600) }, "What?", window)).toContain(words));

test.each([{ since: "noon" }, { until: "25:00" }, { since: "2027-01-05", until: "2027-01-04" }])(
  "the window %j is refused",
  (window) => expect(Result.isFailure(windowTest(window))).toBe(true),
);

test("a piece with no match keeps its line numbers and its edges", () => {
  const hollow = hollowUnless(() => false)(`cut\n${beats(50)}cut`).split("\n");
  expect([hollow.length, hollow[0], hollow[25], hollow.at(-2)]).toEqual([52, "cut", "", beats(50).split("\n")[49]]);
});

test.each([
  ["json", '{\n  "items": [\n'],
  ["json", 'Warning: v1 is deprecated\n{\n  "items": ['],
  ["jsonl", '{"time":"2027-01-04T09:00:00Z","price":3}\n'.repeat(3)],
  ["log", '{"time":"2027-01-04T09:00:00Z","level":"info","msg":"up"}\n'.repeat(3)],
  ["log", beats(5)],
  ["csv", "time,price\n2027-01-04 09:00:00,3\n2027-01-04 09:00:01,4\n"],
  ["diff", "diff --git a/a b/a\n--- a/a\n+++ b/a\n"],
  [undefined, recording("maven-failed")],
  [undefined, "[1/20] Building cart.o\n[2/20] Building tax.o\n"],
])("text is told to be %s by its start", (extension, text) => expect(extensionFor(text)).toBe(extension));

test("a log with no year is read across New Year", () => {
  const log = "Dec 31 23:59:58 web cron[1]: old year\nJan  1 00:00:02 web init[1]: new one began\n";
  expect(ask({ syslog: log })).toContain("12-31 23:59:58 to 01-01 00:00:02");
  expect(ask({ syslog: log }, "What?", { since: "2027-01-01" })).toContain("1 pattern in 1 line");
});

test("an id is found whole, not by its parts", () => {
  const log = repeat(2000, (n) => `${at(n)} INFO served req-${(n * 7919).toString(16)} for 10.0.${n % 9}.${n % 200}`);
  const reply = ask({ "a.log": log }, `What became of req-${(1234 * 7919).toString(16)}?`);
  expect(reply.match(/^\d+(?= .* served)/gm)?.toSorted()).toEqual(["1", "1235"]);
});

test("any mix of times, fields and stray characters gives a reply in which every line is counted", () => {
  const pieces = [
    "2027-13-45 99:61:61",
    "0000-00-00T00:00:00+99:99",
    "Feb 31 1:00:00",
    '{"level":50,',
    '"ts":1799055615',
  ];
  pieces.push("a=", '="', "\\", "ERROR", "\t", "\ud83d", "GET / 500", "<*>", "__proto__=1", "}", "x");
  let state = 1;
  const below = (n: number) => (state = (state * 48_271) % 2_147_483_647) % n;
  const line = () =>
    `${below(2) ? at(below(9000)) : "x"} ${repeat(below(6), () => pieces[below(pieces.length)]!).replaceAll("\n", " ")}`;
  for (let round = 0; round < 20; round++) {
    const { families } = (({ file, finish }) => (fold(beats(1) + repeat(200, line), file(0)), finish()))(
      activityReader(undefined),
    );
    expect(families.flatMap(({ members }) => members).reduce((sum, { data }) => sum + data.count, 0)).toBe(201);
    expect(ask({ "a.log": beats(1) + repeat(200, line) }, "x 500")).toContain("in 201 lines");
  }
});

test("a log with no year takes its neighbour's, and steady patterns come last, each once", () => {
  const syslog = (second: number, text: string) => `Jan  4 ${at(second).slice(11, 19)} host ${text}`;
  const reply = ask({
    "host.log": repeat(1000, (n) => syslog(n, n === 500 ? "migrate: applying 0142" : "cron: tick")),
    "app.log": repeat(1000, (n) => `${at(n)} ERROR cannot send to ${n % 2 ? "north" : "south"} relay, will try again`),
  });
  expect(reply).toContain("none began, ended or surged");
  expect(reply).not.toContain("one wording");
  expect(reply.indexOf("applying 0142")).toBeLessThan(reply.indexOf("steady:"));
});

test("a burst of HTTP errors counts its requests, and those of them that succeeded meanwhile", () => {
  const request = (n: number) => {
    const fails = n >= 600 && n < 900 && (n % 3 === 0 || n % 6 === 1);
    const call = ["POST path=/pay", "GET path=/cart", "GET path=/home"][n % 3];
    return `time=${at(n)} method=${call} status=${fails ? 500 : 200}`;
  };
  const reply = ask({ "web.log": repeat(1500, request) });
  expect(reply).toContain("100 are POST /pay, and no such requests succeeded meanwhile");
  expect(reply).toContain("50 are GET /cart, and 49 such requests succeeded meanwhile");
});
