import { readFileSync } from "node:fs";
import { sheetRows, workbookParts } from "../../../test/support/tables.ts";
import { many, ofOneFile, zipped } from "../inputs.ts";
import type { Trial } from "../trial.ts";

const csv = (header: string, rows: number, row: (at: number) => string) => () =>
  `${header}\n${many(rows, row, "\n")}\n`;
const wide = (columns: number, rows: number) =>
  csv(
    many(columns, (at) => `c${at}`, ","),
    rows,
    (row) => many(columns, (at) => `${row + at}`, ","),
  );
const longCell = (chars: number) => () => `id,text\n1,"${"word ".repeat(chars / 5)}needle"\n2,short\n`;
const keys = (count: number) => csv("key,n", count, (at) => `k${at},${at}`);
const book =
  (sheets: () => Record<string, string>, strings = "") =>
  () =>
    zipped(workbookParts(sheets(), { strings }));
const sheets = (count: number) =>
  book(() =>
    Object.fromEntries(
      Array.from({ length: count }, (_, at) => [
        `S${at}`,
        sheetRows([
          ["item", "n"],
          [at === count - 1 ? "needle" : "hay", at],
        ]),
      ]),
    ),
  );
/** A row of eight cells takes 390 bytes, as it does when a spreadsheet writes it. */
const ROW = `<row spans="1:8" x14ac:dyDescent="0.25" ht="15" customHeight="1">${'<c s="0" t="n"><v>1234567.1234567</v></c>'.repeat(7)}<c s="0" t="n"><v>2</v></c></row>`;
const rows = (count: number) => book(() => ({ A: sheetRows(["a b c d e f g qty".split(" ")]) + ROW.repeat(count) }));
const distinct = "SELECT count(DISTINCT key) AS keys FROM t";

const [a, x] = [{ file: "a.csv" }, { file: "a.xlsx" }];

/** One call of a function, in which DuckDB does not look for an interruption. */
const ENDLESS = "SELECT levenshtein(repeat('a', 3000000), repeat('b', 3000000))";

const tooSlow: Trial = {
  name: "a query of over 60 seconds",
  prepare: (box) => box.write({ "a.csv": "n\n1\n" }),
  async run({ call, pid }) {
    const ask = (sql: string) => call("summarize_context", { sql, file_paths: ["a.csv"], use_model: false });
    const refusal = await ask(ENDLESS);
    const running = readFileSync(`/proc/${await pid()}/task/${await pid()}/children`, "utf8")
      .split(" ")
      .filter(Boolean);
    return `${refusal} ${running.length} running. ${await ask("SELECT n + 1 AS next FROM t")}`;
  },
  expect: /limit of 60 seconds[^]* 0 running[^]*"next":2/,
  seconds: 70,
};

const ofFiles = [
  { ...a, name: "a row of 15.9 million characters", content: longCell(15_900_000), expect: /"rows":2,.*needle/ },
  { ...a, name: "a row of 16.1 million", content: longCell(16_100_000), expect: /line 2 is longer than/ },
  {
    ...a,
    name: "a row of 15 million empty cells",
    content: () => `a,b\n1,2\nx${",".repeat(15e6)}y\n`,
    expect: /limit is 20000/,
  },
  {
    ...a,
    name: "30 rows of 2 MB",
    content: csv("id,text", 30, (at) => `${at},${"needle hay ".repeat(180_000)}`),
    expect: /"rows":30,/,
    seconds: 30,
  },
  {
    ...a,
    name: "20,000 columns",
    content: wide(20_000, 200),
    task: "total c19999",
    expect: /"sum\(c19999\)":4019700/,
    seconds: 30,
  },
  { ...a, name: "20,001 columns", content: wide(20_001, 2), expect: /limit is 20000/ },
  {
    ...a,
    name: "20,000 columns of one name",
    content: csv(
      many(20_000, () => "name", ","),
      2,
      () => many(20_000, () => "1", ","),
    ),
    task: "total name by name",
    expect: /"rows":2,/,
  },
  {
    ...a,
    name: "10 million blank lines",
    content: () => `a,b\n${"\n".repeat(1e7)}needle,2\n`,
    expect: /"start":10000002/,
  },
  {
    ...a,
    name: "2,000,000 groups",
    content: keys(2_000_000),
    task: "SELECT key, sum(n) FROM t GROUP BY 1",
    expect: /"rows":2000000/,
    seconds: 30,
  },
  {
    ...a,
    name: "110 MB of different values",
    content: csv("key,n", 110_000, (at) => `${"k ".repeat(500)}${at},1`),
    task: distinct,
    expect: /"keys":110000/,
    seconds: 30,
  },
  {
    ...a,
    name: "a query that needs 8 GB",
    content: keys(2),
    task: "SELECT list(range) FROM range(1000000000)",
    expect: /limit of (?:2000 MB|memory)/,
    seconds: 30,
  },
  {
    file: "a.jsonl",
    name: "100,000 objects, each with its own key",
    content: () => many(100_000, (at) => `{"k${at % 3000}":${at}}\n`),
    expect: /limit of 2000 different keys/,
  },
  {
    file: "a.jsonl",
    name: "an object a million deep",
    content: () => `{"a":"needle"}\n${'{"a":'.repeat(1e6)}1${"}".repeat(1e6)}\n`,
    expect: /Line 2.*needle|needle.*Line 2/,
  },
  { ...x, name: "a workbook of 400 MB and a byte", content: rows(1), bytes: 400_000_001, expect: /limit of 400 MB/ },
  {
    ...x,
    name: "a workbook that unpacks to 390 MB",
    content: rows(1_000_000),
    task: "total qty",
    expect: /"sum\(qty\)":2000000/,
    seconds: 60,
  },
  { ...x, name: "a workbook that unpacks to 405 MB", content: rows(1_048_000), expect: /limit of 400 MB/ },
  {
    ...x,
    name: "a workbook with 450 MB of one shared text",
    content: book(
      () => ({ A: '<row><c t="s"><v>0</v></c></row>'.repeat(15_000) }),
      `<si><t>${"x".repeat(30_000)}</t></si>`,
    ),
    expect: /limit of 400 MB/,
  },
  { ...x, name: "a sheet's XML a million deep", content: book(() => ({ A: "<row>".repeat(1e6) })), expect: /nested/ },
  { ...x, name: "1,000 sheets", content: sheets(1000), expect: /"sheet":"S999"/ },
  { ...x, name: "1,001 sheets", content: sheets(1001), expect: /limit of 1000/ },
].map(ofOneFile);

export default [...ofFiles, tooSlow];
