import { describe, expect, it } from "vitest";
import { readNumber } from "../../../src/domain/tables/cells.ts";
import { readDate } from "../../../src/domain/tables/dates.ts";
import { columnOf } from "../../support/tables.ts";

describe("numbers", () => {
  it.each([
    ["-12.50", -12.5],
    [".5", 0.5],
    ["5.", 5],
    ["+3", 3],
    ["1.5E+3", 1500],
    ["2e-3", 0.002],
    ["1,234,567.8", 1_234_567.8],
    ["12,34,567", 1_234_567],
    ["1'234", 1234],
    ["1\u00a0234", 1234],
    ["(4.25)", -4.25],
    ["4.25-", -4.25],
    ["−4", -4],
    ["１２", 12],
    ["$-4", -4],
    ["($1,200)", -1200],
    ["12 €", 12],
    ["15%", 15],
    ["$   (1,200.00)", -1200],
    ["$ -", 0],
    ["-   €", 0],
  ])("reads %s", (cell, value) => expect(readNumber(cell, ".")?.value).toBe(value));

  it.each(["", "-", ".", "1,5", "1.2.3", "12 34", "--1", "1e999", "A12", "0x1F", "2024-01-15", "12:30", "0,123"])(
    "does not read %j",
    (cell) => expect(readNumber(cell, ".")).toBeUndefined(),
  );
});

describe("dates", () => {
  it.each([
    ["2024/1/31", "2024-01-31"],
    ["31.01.2024", "2024-01-31"],
    ["31 Jan 2024", "2024-01-31"],
    ["31-Jan-24", "2024-01-31"],
    ["January 31st, 2024", "2024-01-31"],
    ["2024-02-29", "2024-02-29"],
    ["1/31/2024 3:05 PM", "2024-01-31T15:05:00"],
    ["2024-01-31 00:00:00", "2024-01-31"],
    ["2024-01-31T23:30:00.5-02:00", "2024-01-31T23:30:00.5"],
    ["2023-02-29", undefined],
    ["1.2.10", undefined],
    ["2024-13-01", undefined],
    ["5 Mxy 2024", undefined],
  ])("reads %s as %s", (cell, iso) => expect(readDate(cell, "month_first")).toBe(iso));
});

it.each<[what: string, cells: string[], values: unknown[], doubt?: RegExp, name?: string]>([
  ["one cell settles the decimal mark", ["1.000", "0,5"], [1000, 0.5]],
  ["none does", ["1,234"], [1234], /"1,234" can be read two ways/],
  ["ids with zeros", ["1", "00501"], ["1", "00501"]],
  ["ids behind a guard", ['="02134"'], ["02134"]],
  ["versions", ["1.9", "1.10"], ["1.9", "1.10"], undefined, "version"],
  ["versions under any name", ["1.1", "1.10"], ["1.1", "1.10"], /would change as a number/],
  ["prices typed by hand", ["1.5", "1.50"], [1.5, 1.5], undefined, "price"],
  ["placeholders", ["1", "#DIV/0!", "n/a", "2"], [1, undefined, undefined, 2]],
  ["a stray word", ["1", "ten", "2"], [1, undefined, 2], /1 not read as a number.*"ten"/],
  ["footnotes", ["1", "70*", "2.5†"], [1, 70, 2.5]],
  ["one currency", ["$1", "3"], [1, 3]],
  ["two currencies", ["$1", "€2"], ["$1", "€2"], /mixes units \(\$, €\)/],
  ["durations", ["30:00:00", "2:30:00"], [30, 2.5]],
  ["an open order of day and month", ["01/02/2024"], ["01/02/2024"], /day or the month first/],
  ["a settled one", ["01/02/2024", "13/04/2024"], ["2024-02-01", "2024-04-13"]],
  ["years of two digits", ["03/15/55", "07/22/68"], ["1955-03-15", "1968-07-22"], /two digits/],
  ["dates with points", ["02.01.24"], ["2024-01-02"]],
  ["versions with points", ["1.2.24", "1.3.10"], ["1.2.24", "1.3.10"]],
  ["serial dates", ["45306"], ["2024-01-15"], undefined, "due_date"],
  ["digits as dates", ["20240131"], ["2024-01-31"], undefined, "Date"],
  ["digits under another name", ["20240131"], [20_240_131], undefined, "updates"],
  ["spellings", ["NORTH", "North", "North", "north.", "mW", "MW"], ["North", "North", "North", "North", "mW", "MW"]],
])("reads a column of %s", (_, cells, values, doubt, name) => {
  expect(columnOf(cells, name)).toMatchObject({ values, doubts: doubt ? [expect.stringMatching(doubt)] : [] });
});
