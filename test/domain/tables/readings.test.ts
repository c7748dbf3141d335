import { Schema } from "effect";
import { describe, expect, it } from "vitest";
import { keywords, LINKS } from "../../../src/domain/tables/grammar/lexicon.ts";
import { readingsOf } from "../../../src/domain/tables/grammar/readings.ts";
import { amongReadings, type Draft } from "../../../src/domain/tables/model/draft.ts";
import { ownPlan } from "../../../src/domain/tables/model/own-plan.ts";
import { sentenceOf } from "../../../src/domain/tables/reply/report.ts";
import { seeded } from "../../support/seeded.ts";
import { draft, ORDERS, outcomeOf, scanOf } from "../../support/tables.ts";

/** An order has a row for each of its products. */
const LINES = `Order ID,Customer ID,Product Name,Quantity,Unit Price,Note,Ordered,Shipped
A1,C1,Kite,2,9.5,,2024-01-03,2024-01-05
A1,C1,Atlas,1,30,a gift,2024-01-03,2024-01-05
A2,C2,Kite,5,3,,2024-12-30,2025-01-02
A3,C1,Hose,1,20,,2025-02-04,2025-02-05
`;
const DISASTERS = "kind,year,deaths\nAll disasters,2010,9\nFlood,2010,7\nStorm,2010,2\nFlood,2011,1\n";
const ROUTES = "origin,destination,count\nATL,SFO,8\nSFO,ATL,3\nATL,JFK,1\n";
const REQUESTS = `time,path,status,latency_ms,cpu_pct,hit_pct,errors,balance
2025-03-01,/health,200,20,95,0.5,0,10
2025-03-01,/api/orders,500,900,40,0.2,2,30
2025-04-02,/api/orders,503,700,91,0.9,1,20
`;

const read = (task: string, table = ORDERS) => readingsOf(task, { mentions: scanOf(table, task).mentions, title: "" });

describe("with no model", () => {
  it.each<[task: string, sentence: string, table?: string]>([
    ["How many orders are in North?", "count where region = North: 3."],
    ["How many orders in West aren't paid?", "count where region = West and paid != true: 1."],
    ["How many orders are unpaid?", "count where paid = false: 2."],
    ["total number of orders in North or East", "count where region = North or region = East: 4."],
    ["total qty in North and East", "sum(qty) by region where region = North or region = East: North 1212; East 7."],
    ["Total price outside the West?", "sum(price) where region != West: 1266.34."],
    ["total price by region in 2025", "sum(price) by region where date = 2025: West 12345.67; North none."],
    ["total qty in February 2024", "sum(qty) where date = 2024-02: 1212."],
    ["total qty from 2024-02-03 to 2024-03-09", "sum(qty) where date >= 2024-02-03 and date <= 2024-03-09: 1219."],
    ["count by paid with a qty of 7 or more", "count by paid where qty >= 7: true 3; false 1."],
    ["How many orders over $1.2k?", "count where price > 1.2e3: 2."],
    ["How many orders have a negative price?", "count where price < 0: 1."],
    ["How many orders have a missing price?", "count where price is empty: 1."],
    ["yearly average qty", "mean(qty) by year(date): 2024 305.5; 2025 7."],
    ["min and max qty in orders.csv", "min(qty), max(qty): 3, 1200."],
    ["How many products in North?", "distinct(product) where region = North: 3."],
    ["Top 2 regions by qty", "sum(qty) by region: North 1212; South 12 (of 4 groups)."],
    ["Which region has the most orders, and how many?", "count by region: North 3;"],
    ["total qty and number of orders from March 2024 on", "sum(qty), count where date >= 2024-03: 21, 3."],
    ["the most common region", "count by region: North 3; South 1; East 1 (of 4 groups)."],
    ["Which order has the lowest price?", "6 rows, by price asc. First: line 4, id 003, price -4.25"],
    ["List the orders with qty over 100", "1 row where qty > 100."],
    ["How many orders by C1?", "distinct(Order ID) where Customer ID = C1: 2.", LINES],
    ["How many rows have no note?", "count where Note is empty: 3.", LINES],
    ["total quantity shipped in 2025", "sum(Quantity) where Shipped = 2025: 6.", LINES],
    ["How many deaths from floods since 2010?", "sum(deaths) where kind = Flood and year >= 2010: 8.", DISASTERS],
    ["total count with origin ATL", "sum(count) where origin = ATL: 9.", ROUTES],
    ["average latency for /api/orders", "mean(latency_ms) where path = /api/orders: 800.", REQUESTS],
    ["How many rows have latency over 800ms?", "count where latency_ms > 800: 1.", REQUESTS],
    ["How many rows have cpu above 90%?", "count where cpu_pct > 90: 2.", REQUESTS],
    ["Which path has the highest latency?", "max(latency_ms), mean(latency_ms) by path: /api/orders 900", REQUESTS],
    ["When was latency highest?", "by latency_ms desc. First: line 3, time 2025-03-01", REQUESTS],
    ["How many 5xx responses?", "count where status >= 500 and status <= 599: 2.", REQUESTS],
    ["How many requests returned 500?", "count where status = 500: 1.", REQUESTS],
    ["How many rows are 5xx errors?", "count where status >= 500 and status <= 599: 2.", REQUESTS],
    ["How many errors in March?", "sum(errors) where time = 2025-03: 2.", REQUESTS],
    ["average latency per month", "mean(latency_ms) by month(time): 2025-03 460; 2025-04 700.", REQUESTS],
  ])("answers %j", (task, sentence, table = ORDERS) => {
    const plan = read(task, table).certain!;
    expect(sentenceOf(plan, outcomeOf(table, plan))).toContain(sentence);
  });

  it("filters by a value of a column that is too varied to count", () => {
    const text = `customer,amount\n${Array.from({ length: 12_000 }, (_, at) => `c${at % 6000}@example.com,2`).join("\n")}`;
    expect(outcomeOf(text, read("total amount for c4242@example.com", text).certain!).result).toEqual([[4]]);
  });
});

it.each<[why: string, task: string, table?: string]>([
  ["an unknown word may be a condition", "How many urgent orders are in North?"],
  ["an unknown noun may not be the rows", "How many complaints came from North?"],
  ["no column is like it", "average weight in North"],
  ["a month needs its year", "total price in North in March"],
  ["today is not known", "total price last year"],
  ["a plan has no ratio", "What share of the total qty is in North?"],
  ["a plan has no second place", "Which region has the second highest total qty?"],
  ["a plan has no condition on a figure", "How many regions have more than 2 orders?"],
  ["a plan has no figure of a figure", "average number of orders per region"],
  ["a plan ranks nothing within groups", "Which product has the highest total qty in each region?"],
  ["filters must all hold", "How many orders are in North or paid?"],
  ["no number may be zero or empty", "How many orders have no price?"],
  ["a row may stand for many", "How many Widgets were sold?"],
  ["a row may stand for many", "How many trips with origin ATL?", ROUTES],
  ["another row may be a Kite", "How many customers did not order a Kite?", LINES],
  ["unit prices do not add up", "total price of Kite", LINES],
  ["one row sums up the others", "total deaths in 2010", DISASTERS],
  ["a day's total is meant", "average errors per day", REQUESTS],
  ["a month's total is meant", "average monthly qty"],
  ["balances do not add up over time", "balance by month", REQUESTS],
  ["the column has another unit", "How many rows have latency over 2 s?", REQUESTS],
  ["the column may hold fractions", "How many rows have hit above 50%?", REQUESTS],
  ["a share of the rows is no value", "top 10% paths by cpu", REQUESTS],
  ["a day's total is meant", "highest daily errors", REQUESTS],
  ["either range is meant", "How many 4xx and 5xx requests?", REQUESTS],
  ["the range wraps around", "total errors from November to February", REQUESTS],
  ["nothing is computed", "What is the price of the Gadget?"],
])("has no reading where %s: %j", (_, task, table) => expect(read(task, table).plans).toEqual([]));

it.each([
  ["Which order is the oldest?", true],
  ["p95 price", true],
  ["What is the closing balance?", true],
  ["Why did the most recent order fail?", false],
  ["What does Gizmo mean?", false],
])("%j wants a figure: %s", (task, wanted) => expect(read(task).doubt !== undefined).toBe(wanted));

it("is sure of a name without its unit only if no other column has it", () => {
  expect(read("max discount", "discount_pct,qty\n5,1\n").certain).toBeDefined();
  expect(read("max discount", "discount_pct,discount_amount\n5,1\n").certain).toBeUndefined();
});

describe("a model's plan", () => {
  const where = (column: string, value: string) => [{ column, op: "=" as const, value }];
  const sum = (column: string) => [{ fn: "sum" as const, column }];
  const count = [{ fn: "count" as const }];

  /** The plan that is run, or why none is. */
  function verdictOn(task: string, parts: Partial<Draft>, table = ORDERS) {
    const { mentions } = scanOf(table, task);
    const { plans, gaps } = readingsOf(task, { mentions, title: "" });
    const brief = gaps
      ? ownPlan(
          gaps,
          mentions.map(({ column }) => column),
        )
      : amongReadings(plans);
    const written = draft(parts);
    return Schema.is(brief.schema)(written) ? brief.accept(written) : "It cannot be written.";
  }

  it.each<[task: string, Partial<Draft>, table?: string]>([
    ["total revenue per month", { group: ["month(date)"], aggregate: sum("qty * price") }],
    ["total count from ATL", { filter: where("origin", "ATL"), aggregate: sum("count") }, ROUTES],
    ["total units in 2025", { filter: where("Ordered", "2025"), aggregate: sum("Quantity") }, LINES],
    ["total qty in Atlantis", { filter: where("region", "Atlantis"), aggregate: sum("qty") }],
    ["How many orders ended up in the North?", { filter: where("region", "North"), aggregate: count }],
    [
      "How many western orders in 2025?",
      { filter: [...where("region", "West"), ...where("date", "2025")], aggregate: count },
    ],
    ["How many orders are we still owed for?", { filter: where("paid", "false"), aggregate: count }],
    [
      "Wie viele Stück gingen 2024 in den Norden?",
      { filter: [...where("date", "2024"), ...where("region", "North")], aggregate: sum("qty") },
    ],
  ])("stands for %j", (task, parts, table) => expect(verdictOn(task, parts, table)).toMatchObject(parts));

  it.each<[task: string, Partial<Draft>, why: RegExp, table?: string]>([
    ["total count from ATL", { aggregate: sum("count") }, /not one that/, ROUTES],
    ["How many orders ended up in the North?", { aggregate: count }, /ignores "North"/],
    [
      "How many urgent orders are in North?",
      { filter: where("region", "North"), aggregate: count },
      /ignores "urgent"/,
    ],
    ["average qty in transit", { aggregate: [{ fn: "mean", column: "qty" }] }, /ignores "transit"/],
    ["average qty that we dispatched", { aggregate: sum("qty") }, /ignores "average"/],
    [
      "How many orders did we dispatch?",
      { filter: [...where("region", "East"), ...where("paid", "true")], aggregate: count },
      /no reason/,
    ],
    ["How many orders did we dispatch?", { filter: where("region", "Orient"), aggregate: count }, /cannot be written/],
    [
      "How many big orders in North?",
      { filter: [...where("region", "North"), ...where("product", "Gizmo")], aggregate: count },
      /cannot be written/,
    ],
    ["How many planes flew to JFK?", { filter: where("destination", "JFK"), aggregate: count }, /not be what/, ROUTES],
  ])("falls for %j", (task, parts, why, table) => expect(verdictOn(task, parts, table)).toMatch(why));

  it.each(["What share of orders is paid?", "total qty last year", "How much more qty has North than South?"])(
    "is not asked for where none can be right: %j",
    (task) => expect(read(task)).toMatchObject({ plans: [], gaps: undefined }),
  );
});

it("reads any jumble of words as plans that can be run, and as none once an unknown word is added", () => {
  const { pick, list } = seeded(5);
  const own = "region product qty price date paid id North West Gizmo 2024 5 $5 -1 2024-02 month orders %".split(" ");
  const vocabulary = [own, own, [...keywords.keys()], [...keywords.keys()], [...LINKS]];
  let planned = 0;
  for (let run = 0; run < 1500; run++) {
    const task = [pick(["total", "how many", "which"]), ...list(4, () => pick(pick(vocabulary)))].join(" ");
    const { plans } = read(task);
    for (const plan of plans) expect(outcomeOf(ORDERS, plan).matched, task).toBeLessThanOrEqual(6);
    if (plans.length > 0) expect(read(`${task} and overdue`).certain, task).toBeUndefined();
    planned += plans.length;
  }
  expect(planned).toBeGreaterThan(50);
});
