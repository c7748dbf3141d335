import { Schema } from "effect";
import { describe, expect, it } from "vitest";
import { draftSchema } from "../../../src/domain/tables/model/choices.ts";
import { doubtsAbout } from "../../../src/domain/tables/model/doubts.ts";
import { keywordPlan } from "../../../src/domain/tables/question/keywords.ts";
import type { Filter, Plan } from "../../../src/domain/tables/plan/plan.ts";
import { sentenceOf } from "../../../src/domain/tables/reply/report.ts";
import { ORDERS, outcomeOf, scanOf } from "../../support/tables.ts";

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

describe("with no model", () => {
  it("filters by a value of a column that is too varied to count", () => {
    const text = `customer,amount\n${Array.from({ length: 12_000 }, (_, at) => `c${at % 6000}@example.com,2`).join("\n")}`;
    const task = "total amount for c4242@example.com";
    expect(outcomeOf(text, keywordPlan(task, scanOf(text, task))!).result).toEqual([[4, 2]]);
  });

  it.each([
    ["How many orders are in North?", "count where region = North: 3."],
    [
      "total price by region in 2025",
      "sum(price), count by region where date = 2025: West 12345.67, 1; North none, 1.",
    ],
    ["average qty per year", "mean(qty), count by year(date): 2024 305.5, 4; 2025 7, 2."],
    ["How many distinct products in North?", "distinct(product) where region = North: 3."],
    ["Which order has the lowest price?", /^6 rows, by price asc. First: line 4, id 003, price -4.25/],
  ])("answers %j", (task, sentence) => {
    const plan = keywordPlan(task, scanOf(ORDERS, task))!;
    expect(sentenceOf(plan, outcomeOf(ORDERS, plan))).toMatch(sentence);
  });

  it.each([
    "total price outside North",
    "How many in North aren't paid?",
    "count by region with qty over 5",
    "total price by product for Acme",
    "total price in North in March",
    "what is this about?",
  ])("does not answer %j with a plan for less", (task) =>
    expect(keywordPlan(task, scanOf(ORDERS, task))).toBeUndefined(),
  );
});

describe("a model's plan", () => {
  const doubts = (task: string, plan: Partial<Plan>) =>
    doubtsAbout({ filter: [], group: [], aggregate: [], ...plan }, task, scanOf(ORDERS, task).mentions);

  it.each<[string, Partial<Plan>]>([
    [
      "Total price in the North in March 2024?",
      { aggregate: [sumOfPrice], filter: [where("region", "=", "North"), where("date", "=", "2024-03")] },
    ],
    [
      "How many orders in 2024?",
      { aggregate: [count], filter: [where("date", ">=", "2024-01-01"), where("date", "<", "2025-01-01")] },
    ],
    ["Monthly revenue", { group: ["month(date)"], aggregate: [{ fn: "sum", column: "qty * price" }] }],
    ["How many have at least 5 qty?", { aggregate: [count], filter: [where("qty", ">=", "5")] }],
    ["How many are unpaid?", { aggregate: [count], filter: [where("paid", "=", "false")] }],
    ["Top 2 regions by price in orders.csv", { group: ["region"], aggregate: [sumOfPrice], limit: 2 }],
    ["Total price in Atlantis?", { aggregate: [sumOfPrice], filter: [where("region", "=", "Atlantis")] }],
  ])("for %j is trusted", (task, plan) => expect(doubts(task, plan)).toEqual([]));

  it.each<[string, Partial<Plan>, RegExp]>([
    ["total price", { aggregate: [sumOfPrice], filter: [where("region", "=", "North")] }, /does not state the filter/],
    ["total price in north", { aggregate: [sumOfPrice] }, /ignores "North"/],
    ["total price for Acme", { aggregate: [sumOfPrice] }, /ignores "Acme"/],
    ["total price in 2024", { aggregate: [sumOfPrice] }, /ignores 2024/],
    ["total price by region", { aggregate: [sumOfPrice] }, /ignores the column region/],
    ["how many are not in North", { aggregate: [count], filter: [where("region", "=", "North")] }, /an exclusion/],
    ["how many have qty over 5", { aggregate: [count], filter: [where("qty", "<", "5")] }, /a lower bound/],
    ["the cheapest order", { sort: { by: "price", order: "desc" } }, /the smallest/],
    [
      "how many have qty over 6",
      { aggregate: [count], filter: [where("qty", ">", "6"), where("price", "=", "6")] },
      /several columns/,
    ],
    ["average price", { aggregate: [sumOfPrice] }, /asks for a mean/],
  ])("for %j is doubted", (task, plan, doubt) => expect(doubts(task, plan)[0]).toMatch(doubt));
});

it.each<[string, object, boolean]>([
  ["total price", { filter: [where("paid", "=", "true")] }, false],
  ["total price", { group: ["month(date)"] }, false],
  ["total price", { aggregate: [{ fn: "sum", column: "qty * price" }] }, false],
  ["Which product has the highest qty?", { filter: [where("product", "=", "Widget")] }, false],
  ["Which product has the highest qty?", { group: ["product"] }, true],
  ["Monthly revenue", { group: ["month(date)"], aggregate: [{ fn: "sum", column: "qty * price" }] }, true],
  [
    "unpaid orders over $1,000 in north",
    { filter: [where("paid", "=", "false"), where("price", ">", "1,000"), where("region", "=", "North")] },
    true,
  ],
  [
    "orders from New Atlantis in March 2024",
    { filter: [where("region", "=", "New Atlantis"), where("date", "=", "2024-03")] },
    true,
  ],
])("for %j a model can write %j: %s", (task, fields, isAllowed) => {
  const draft = {
    action: "list",
    filter: [],
    group: [],
    aggregate: [],
    sort: "none",
    order: "asc",
    limit: 0,
    ...fields,
  };
  expect(Schema.is(draftSchema(task, scanOf(ORDERS, task).mentions))(draft)).toBe(isAllowed);
});
