import { describe, expect, it } from "vitest";
import type { Filter, Plan } from "../../../src/domain/tables/plan/plan.ts";
import { ORDERS, outcomeOf } from "../../support/tables.ts";

const where = (column: string, op: Filter["op"], value?: string) => ({ column, op, ...(value && { value }) });
const count = { fn: "count" } as const;
const sumOfPrice = { fn: "sum", column: "price" } as const;

describe("a plan", () => {
  it.each<[Filter[], number, number]>([
    [[where("region", "=", "north")], 3, 0],
    [[where("region", "=", "North"), where("region", "=", "East")], 4, 0],
    [[where("region", "!=", "North"), where("qty", ">=", "7")], 2, 0],
    [[where("product", "contains", "CAFÉ")], 1, 0],
    [[where("price", ">", "$1,000")], 2, 1],
    [[where("price", ">", "0"), where("region", "=", "West")], 1, 0],
    [[where("price", "empty")], 1, 0],
    [[where("paid", "=", "TRUE")], 4, 0],
    [[where("date", "=", "2024")], 4, 0],
    [[where("date", "<=", "February 2024")], 3, 0],
    [[where("date", ">", "2024-02-03")], 4, 0],
    [[where("id", "=", "3")], 0, 0],
  ])("with %j matches %i rows and skips %i", (filter, matched, skipped) => {
    expect(outcomeOf(ORDERS, { filter, aggregate: [count] })).toMatchObject({ matched, skipped, result: [[matched]] });
  });

  it("computes each function, and counts the rows that lack its input", () => {
    const aggregate = (["count", "distinct", "sum", "mean", "median", "min", "max"] as const).map((fn) => ({
      fn,
      column: "price",
    }));
    expect(outcomeOf(ORDERS, { aggregate })).toMatchObject({
      matched: 6,
      skipped: 1,
      result: [[5, 5, 13_612.01, 2722.402, 19.99, -4.25, 12_345.67]],
    });
    expect(
      outcomeOf(ORDERS, {
        aggregate: [
          { fn: "median", column: "qty" },
          { fn: "sum", column: "qty * price" },
        ],
      }).result,
    ).toEqual([[8, 60_620.43]]);
  });

  it("ranks groups by their figure, and periods in time", () => {
    expect(outcomeOf(ORDERS, { group: ["region"], aggregate: [sumOfPrice], limit: 2 })).toMatchObject({
      size: 4,
      result: [
        ["West", 12_345.67],
        ["North", 1246.25],
      ],
    });
    expect(outcomeOf(ORDERS, { group: ["month(date)"], limit: 2 }).result).toEqual([
      ["2024-01", 1],
      ["2024-02", 2],
    ]);
  });

  it("finds the top rows among many, and the row of an extreme", () => {
    const text = `name,n\n${Array.from({ length: 5000 }, (_, at) => `r${at},${(at * 37) % 5000}`).join("\n")}`;
    expect(outcomeOf(text, { sort: { by: "n", order: "desc" }, limit: 3 }).result.map((row) => row[2])).toEqual([
      4999, 4998, 4997,
    ]);
    expect(outcomeOf(text, { aggregate: [{ fn: "max", column: "n" }] }).rows[0]?.cells[1]).toBe("4999");
  });

  it("lists the real values, nearest first, for a filter that matches nothing", () => {
    const { unmatched } = outcomeOf(ORDERS, {
      filter: [where("region", "=", "Wesst"), where("qty", ">", "5000"), where("paid", "=", "true")],
    });
    expect(unmatched).toMatchObject([{ values: ["West", "East", "North", "South"] }, { min: 3, max: 1200 }]);
  });

  it.each<[Partial<Plan>, RegExp]>([
    [{ group: ["colour"] }, /no column "colour". It has: id, date/],
    [{ aggregate: [{ fn: "sum", column: "id" }] }, /id does not hold numbers/],
    [{ filter: [where("qty", ">", "many")] }, /"many" is not one/],
    [{ filter: [where("qty", ">", "5k")] }, /"5k" is not one/],
    [{ filter: [where("date", "=", "01/02/2024")] }, /is not one/],
    [{ filter: [where("region", ">", "M")] }, /cannot compare/],
    [{ group: ["region"], sort: { by: "qty", order: "asc" } }, /sorted by region, count/],
  ])("%j is refused", (plan, message) => expect(() => outcomeOf(ORDERS, plan)).toThrow(message));
});

it("takes fewer groups the more figures each has", () => {
  const text = `key\n${Array.from({ length: 800 }, (_, at) => `k${at}`).join("\n")}`;
  const aggregate = Array.from({ length: 1000 }, () => count);
  expect(() => outcomeOf(text, { group: ["key"], aggregate })).toThrow(/more than 750 groups/);
});

it("puts the spellings of a category in one group", () => {
  const text = "region,n\nNorth,1\nNORTH,2\nNorth,3\nNorth.,4\n";
  expect(outcomeOf(text, { filter: [where("region", "=", "North.")], group: ["region"] }).result).toEqual([
    ["North", 4],
  ]);
});
