import { describe, expect, it } from "@effect/vitest";
import { BigDecimal, Schema } from "effect";
import { readDate } from "../../../src/domain/tables/cells/dates.ts";
import { decimal, Totals } from "../../../src/domain/tables/cells/decimal.ts";
import { readNumber } from "../../../src/domain/tables/cells/numbers.ts";
import { columnOf, profileOf } from "../../support/tables.ts";

const counting = (length: number) => Array.from({ length }, (_, at) => String(at + 1));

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

  const Scale = Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 20 }));
  it.prop(
    "sums as BigDecimal does",
    [Schema.Array(Schema.Tuple([Schema.Int, Scale]))],
    ([terms]) => {
      const totals = new Totals();
      for (const [units, scale] of terms) totals.add(decimal(units, scale));
      const expected = BigDecimal.sumAll(terms.map(([units, scale]) => BigDecimal.make(BigInt(units), scale)));
      expect(BigDecimal.equals(BigDecimal.make(BigInt(totals.sum.units), totals.sum.scale), expected)).toBe(true);
    },
    { arbitrary: { runs: 500, seed: 1 } },
  );

  it("sums without drift, whether or not values repeat", () => {
    expect(columnOf(["0.1", "0.2"])).toMatchObject({ sum: 0.3, mean: 0.15 });
    expect(columnOf(counting(10_000).map((n) => `${n}.01`))).toMatchObject({
      sum: 50_005_100,
      min: 1.01,
      max: 10_000.01,
    });
  });

  it("gives digits that a double cannot hold as a string", () => {
    expect(columnOf(["9007199254740993", "9007199254740992"])).toMatchObject({
      min: "9007199254740992",
      max: "9007199254740993",
      sum: "18014398509481985",
    });
  });

  it("lets the last row settle the decimal mark", () => {
    expect(
      columnOf([
        ...counting(9000)
          .map((n) => `${n}.000`.slice(-7))
          .filter((n) => n[0] !== "0"),
        "0,5",
      ]).min,
    ).toBe(0.5);
  });

  it("names a number that can be read two ways", () => {
    expect(profileOf("a;b\nx;1.234")).toMatchObject({
      columns: [{}, { sum: 1234 }],
      notes: [expect.stringMatching(/"1.234" at line 2 can be read two ways/)],
    });
    expect(profileOf("a,b\nx,1.234")).toMatchObject({ columns: [{}, { sum: 1.234 }], notes: [] });
  });

  it("keeps ids with leading zeros as text, even if the first is in the last row", () => {
    expect(columnOf([...counting(9000), "00501"])).toMatchObject({ type: "text" });
  });

  it("counts and names what is not a number, and leaves it out of the figures", () => {
    expect(columnOf(["1", "#DIV/0!", "", "n/a", "2"])).toMatchObject({
      type: "number",
      empty: 1,
      invalid: 2,
      sum: 3,
      mean: 1.5,
      notes: ['x: 2 not read as a number, such as "#DIV/0!" at line 3.'],
    });
  });

  it("never adds different units", () => {
    expect(columnOf(["$1", "$2", "3"])).toMatchObject({ unit: "$", sum: 6 });
    expect(columnOf(["$1", "€2", "$3", "€4"])).toMatchObject({ type: "text", notes: ["x mixes units ($, €)."] });
  });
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
    ["2024-01-31T23:30:00.5-02:00", "2024-02-01T01:30:00.5Z"],
    ["2023-02-29", undefined],
    ["1.2.10", undefined],
    ["2024-13-01", undefined],
    ["5 Mxy 2024", undefined],
  ])("reads %s as %s", (cell, iso) => expect(readDate(cell, "month_first")).toBe(iso));

  it("does not guess between day and month", () => {
    expect(columnOf(["01/02/2024", "03/04/2024"])).toMatchObject({
      type: "text",
      notes: [expect.stringMatching(/"01\/02\/2024" at line 2/)],
    });
    expect(columnOf(["01/02/2024", "13/04/2024"])).toMatchObject({ type: "date", min: "2024-02-01" });
  });

  it("reads serial numbers as dates only under a date's name", () => {
    expect(columnOf(["45306"], "due_date")).toMatchObject({ type: "date", min: "2024-01-15" });
    expect(columnOf(["45306"], "updates")).toMatchObject({ type: "number" });
  });
});

it("lists the commonest values, each under its commonest spelling, and says so", () => {
  expect(columnOf(["NORTH", "North", "South", "North", "north.", "mW", "MW"])).toMatchObject({
    distinct: 4,
    values: [
      ["North", 4],
      ["South", 1],
      ["mW", 1],
      ["MW", 1],
    ],
    notes: ['x: "NORTH" is counted as "North".'],
  });
});

describe("columns as exports write them", () => {
  it("reads points with a short year as dates, but not versions", () => {
    const [day, version] = profileOf("day,version\n02.01.24,1.2.24\n15.02.24,1.3.10\n").columns;
    expect(day).toMatchObject({ type: "date", min: "2024-01-02", max: "2024-02-15" });
    expect(version.type).toBe("text");
  });

  it("reads YYYYMMDD as dates only under a name that says so", () => {
    const [date, id] = profileOf("Date,id\n20240131,20240131\n20240201,20240201\n").columns;
    expect(date).toMatchObject({ type: "date", min: "2024-01-31", max: "2024-02-01" });
    expect(id.type).toBe("number");
    expect(readDate("20240201", "digits")).toBe("2024-02-01");
  });

  it("takes the guard off a value that a spreadsheet must keep as text", () => {
    const [zip] = profileOf('zip,n\n="02134",1\n="02134",2\n').columns;
    expect(zip).toMatchObject({ type: "text", values: [["02134", 2]] });
  });
});
