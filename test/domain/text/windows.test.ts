import { expect, it } from "vitest";
import { lineSplitter } from "../../../src/domain/text/lines.ts";
import { rangeSelector, windowSelector } from "../../../src/domain/text/windows.ts";
import { seeded } from "../../support/seeded.ts";

function select(text: string, task: string, { terms = [] as string[], limit = 10, chunk = 4096 } = {}) {
  const selector = windowSelector("a.txt", { task, terms, limit, budget: 2600 });
  const lines = lineSplitter((line, number) => selector.step(line, number));
  for (let at = 0; at < text.length; at += chunk) lines.push(text.slice(at, at + chunk));
  lines.end();
  return selector.finish(text.length);
}

const hay = Array.from({ length: 5000 }, (_, at) => `Entry ${at}: the service handled a request.`);
const withLine = (line: string) => hay.toSpliced(3210, 0, line).join("\n");

it.each([
  ["How are retries limited?", [], "maxRetryLimit = 4"],
  ["接続タイムアウト", [], "サーバーの接続タイムアウトは30秒です"],
  ["Größe", [], "Die GRÖSSE und die Größe"],
  ["What is the request's code?", ["E-17"], "Rejected with E-17."],
])("finds %s", (task, terms, line) => expect(select(withLine(line), task, { terms }).passages[0].text).toContain(line));

it("says so when nothing matches", () => expect(select(withLine(""), "zebra").notes[0]).toContain("`terms`"));

it("samples the whole text for a task with no subject", () => {
  const starts = select(withLine(""), "Summarize this document")
    .passages.slice(0, 4)
    .map(({ start }) => start);
  expect(Math.min(...starts)).toBe(1);
  expect(Math.max(...starts)).toBeGreaterThan(4500);
});

it("puts every quote at its stated lines and loses none, however the text is chunked", () => {
  const random = seeded(3);
  for (let round = 0; round < 15; round++) {
    const lines = random.list(40, () =>
      random.list(random.pick([0, 5, 400, 30_000]), () => random.pick(["ab ", "😀", "x"])).join(""),
    );
    const { passages } = select(lines.join(random.pick(["\n", "\r\n"])), "", {
      limit: 10_000,
      chunk: 1 + random.int(9000),
    });
    for (const { start, end, text } of passages)
      expect(
        lines
          .slice(start - 1, end)
          .join("\n")
          .includes(text.replaceAll("…", "")),
      ).toBe(true);
    const weight = (texts: string[]) => texts.join("").replace(/[\s…]/g, "").length;
    expect(weight(passages.map(({ text }) => text))).toBe(weight(lines));
  }
});

it("says where to go on when a range is too long to read at once", () => {
  const selector = rangeSelector("a.txt", { start: 1 });
  for (let number = 1; number <= 5000; number++) selector.step("word ".repeat(100), number);
  const last = selector.finish(0).at(-1);
  expect(last.note).toContain(`from line ${last.end + 1}.`);
});

it("quotes a commit's message with its own date, and no other", () => {
  const entry = (day: number) =>
    `commit ${String(day).repeat(20)}\nAuthor: A <a@example.org>\nDate: May ${day}\n\n    ${day === 14 ? "Add the cache" : "Tidy up"}\n`;
  const log = Array.from({ length: 20 }, (_, at) => entry(10 + at)).join("\n");
  expect(select(log, "cache").passages[0].text).toBe(entry(14).trimEnd());
});
