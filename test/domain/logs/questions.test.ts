import { expect, test } from "vitest";
import { nameOf, passing, read, recording, repeat } from "./support.ts";

const request = (at: number) =>
  `2025-03-01 10:${10 + (at % 50)}:00 INFO request ${at} for cart served in ${at % 90} ms`;
const server = `${repeat(3000, request)}2025-03-01 11:00:00 INFO cart service moved to port 8443\n${repeat(3000, request)}`;

test("a question finds a rare line of a log with no failure, with its time", () => {
  const { shown, outcome } = read(server, { task: "Which port did the cart service move to?" });
  expect(shown[0]?.text).toContain("2025-03-01 11:00:00 INFO cart service moved to port 8443");
  expect(outcome).toBeUndefined();
});

test("a question finds one of many like lines by its number, and counts the others", () => {
  expect(read(server, { task: "request 2718" }).shown[0]?.text).toContain("request 2718 for cart");
  expect(read(server, { task: "served" }).shown[0]?.count).toBe(6000);
});

test("a question about failure gets the failures, in whatever words the log has them", () => {
  const { text, outcome } = read(`${passing(2000)}panic: nil map\n${passing(2000)}`, {
    task: "Why did the build fail?",
  });
  expect([text.includes("panic: nil map"), outcome]).toEqual([true, "failed"]);
});

test("a question that names a test gets its whole failure", () => {
  expect(read(recording("jest-failed"), { task: "totals a cart" }).text).toContain('+   "total": 307');
});

test("a question with no subject gets samples of the whole", () => {
  expect(read(server, { task: "Summarize this log" }).shown.some(({ start = 0 }) => start > 2000 && start < 4000)).toBe(
    true,
  );
});

test("a question in `terms` puts its match first, and the failures still follow", () => {
  const { shown, text } = read(server + recording("jest-failed"), { terms: ["port 8443"] });
  expect(shown[0]?.text).toContain("port 8443");
  expect(text).toContain("Cannot read properties of undefined");
});

test("far into a long log, a question still gets a coloured match with its whole failure", () => {
  const failure = "  ● \x1b[1mrefunds\x1b[0m › needs a card\n\n    TypeError: no card\n";
  const frames = repeat(12, (at) => `      at ${nameOf(at)} (src/pay.js:${at}:1)`);
  const { shown } = read(passing(50_000) + failure + frames + passing(1000), { task: "refunds" });
  expect(shown[0]).toMatchObject({ start: 50_001, text: expect.stringMatching(/refunds[^]*src\/pay\.js:11/) });
});

test("a question finds letters that a line of JSON has escaped", () => {
  const done = repeat(400, (at) => `{"msg": "delivery ${at} done"}`);
  const { shown } = read(`${done}{"msg": "\\u9000\\u6b3e\\u5931\\u8d25"}\n${done}`, { task: "退款" });
  expect(shown[0]?.text).toContain("\\u9000\\u6b3e");
});
