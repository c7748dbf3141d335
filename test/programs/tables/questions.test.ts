import { describe, expect, it } from "vitest";
import { scratch } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";
import { tableServer } from "../../support/table-server.ts";
import { ORDERS, sheetRows, workbook } from "../../support/tables.ts";

const server = tableServer();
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

const ask = (task: string, table = ORDERS, more = {}) => server.ask({ "a.csv": table }, { task, ...more });
const lines = (length: number, line: (at: number) => string) =>
  Array.from({ length }, (_, at) => `${line(at)}\n`).join("");

it.each<[task: string, rows: unknown[][], table?: string]>([
  ["How many orders are in North?", [[3]]],
  ["How many orders in West aren't paid?", [[1]]],
  ["How many orders are unpaid?", [[2]]],
  ["total number of orders in North or East", [[4]]],
  [
    "total qty in North and East",
    [
      ["North", 1212],
      ["East", 7],
    ],
  ],
  ["Total price outside the West?", [[1266.34]]],
  [
    "total price by region in 2025",
    [
      ["West", 12345.67],
      ["North", null],
    ],
  ],
  ["total qty in February 2024", [[1212]]],
  ["total qty from 2024-02-03 to 2024-03-09", [[1219]]],
  [
    "count by paid with a qty of 7 or more",
    [
      [true, 3],
      [false, 1],
    ],
  ],
  ["How many orders over $1.2k?", [[2]]],
  ["How many orders have a negative price?", [[1]]],
  ["How many orders have a missing price?", [[1]]],
  [
    "yearly average qty",
    [
      ["2024", 305.5],
      ["2025", 7],
    ],
  ],
  ["min and max qty in orders.csv", [[3, 1200]]],
  ["How many products in North?", [[3]]],
  [
    "Top 2 regions by qty",
    [
      ["North", 1212],
      ["South", 12],
    ],
  ],
  [
    "Which region has the most orders, and how many?",
    [
      ["North", 3],
      ["East", 1],
      ["South", 1],
    ],
  ],
  ["total qty and number of orders from March 2024 on", [[21, 3]]],
  ["average qty per order", [[206]]],
  ["List the orders with qty over 100", [["003", "2024-02-28", "North", "Café crème", 1200, -4.25, true]]],
  ["How many orders by C1?", [[2]], LINES],
  ["How many rows have no note?", [[3]], LINES],
  ["total quantity shipped in 2025", [[6]], LINES],
  ["How many deaths from floods since 2010?", [[8]], DISASTERS],
  ["total count with origin ATL", [[9]], ROUTES],
  ["average latency for /api/orders", [[800]], REQUESTS],
  ["How many rows have latency over 800ms?", [[1]], REQUESTS],
  ["How many rows have cpu above 90%?", [[2]], REQUESTS],
  [
    "Which path has the highest latency?",
    [
      ["/api/orders", 900, 800],
      ["/health", 20, 20],
    ],
    REQUESTS,
  ],
  ["How many 5xx responses?", [[2]], REQUESTS],
  ["How many requests returned 500?", [[1]], REQUESTS],
  ["How many errors in March?", [[2]], REQUESTS],
  [
    "average latency per month",
    [
      ["2025-03", 460],
      ["2025-04", 700],
    ],
    REQUESTS,
  ],
])("answers %j", async (task, rows, table) => {
  const { query } = await ask(task, table);
  expect([query.by, query.result.map(Object.values)]).toEqual(["keywords", rows]);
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
  ["an order's total is meant", "average quantity per order", LINES],
  [
    "the total and the extreme have different leaders",
    "Which region has the highest amount?",
    "region,amount\nN,6\nN,6\nS,9\n",
  ],
])("gives no figure where %s: %j", async (_, task, table) => expect((await ask(task, table)).query).toBeUndefined());

it.each([
  ["Which order is the oldest?", true],
  ["Which regions have more than 100 orders?", true],
  ["p95 price", true],
  ["Why did the most recent order fail?", false],
  ["What does Gizmo mean?", false],
])("says why %j has no figure: %s", async (task, isSaid) => {
  const { no_figure: why, table } = await ask(task);
  expect([why !== undefined, table.columns.length]).toEqual([isSaid, 7]);
});

it("has the table's profile beside a result in JSON", async () => {
  const { query, table } = await ask("total price");
  expect(query).toEqual({
    sql: 'SELECT sum("price") AS "sum(price)" FROM "a"',
    by: "keywords",
    matched: 6,
    skipped: 1,
    result: [{ "sum(price)": 13_612.01 }],
  });
  expect(table.columns[5]).toEqual({
    name: "price",
    type: "number",
    empty: 1,
    min: -4.25,
    max: 12_345.67,
    sum: 13_612.01,
    mean: 2722.402,
  });
});

it("names sql as the way to run a plan of JSON", async () =>
  expect((await ask('{"group":["region"]}')).reason).toContain("Pass sql"));

it("filters by a value of a column that is too varied to count, and by a nested field", async () => {
  const text = `customer,amount\n${lines(12_000, (at) => `c${at % 6000}@example.com,2`)}`;
  expect((await ask("total amount for c4242@example.com", text)).query.result).toEqual([{ "sum(amount)": 4 }]);
  const records = { "a.jsonl": '{"n":1,"user":{"city":"Oslo"}}\n{"n":5,"user":{"city":"Rome"}}\n' };
  expect((await server.ask(records, { task: "total n in Rome" })).query.result).toEqual([{ "sum(n)": 5 }]);
});

describe("rows", () => {
  it("come under their header, and by range", async () => {
    const { evidence, _meta } = await ask("Who bought it?", ORDERS, { terms: ["Gadget"] });
    const own = ORDERS.split("\n");
    expect(evidence.slice(0, 2)).toEqual(
      [1, 3].map((line) => ({ path: "a.csv", start: line, end: line, text: own[line - 1] })),
    );
    const more = await server.call("expand", { request_id: _meta.request_id, path: "a.csv", start: 4, end: 5 });
    expect(more.evidence).toMatchObject([{ start: 4, end: 5, text: own.slice(3, 5).join("\n") }]);
  });

  it.each([
    ["Where does John Smith live?", lines(3000, (at) => (at % 2 ? "John,Lee" : "Ann,Smith")), "John,Smith"],
    ["Find ORD-7-12", lines(500, () => "12 7 ORD,x"), "ORD-7-12,x"],
  ])("are ranked for %j", async (task, others, wanted) => {
    expect((await ask(task, `first,last\n${others}${wanted}\n`)).evidence[1].text).toBe(wanted);
  });

  it("show no secret", async () => {
    const first = await ask("password of ann", "user,password\nann,hunter2\nbob,hunter2\n");
    const range = await server.call("expand", { request_id: first._meta.request_id, path: "a.csv", start: 2, end: 3 });
    for (const reply of [first, range]) expect(JSON.stringify(reply)).toMatch(/^(?!.*hunter2).*\[secret\]/);
  });
});

it("answers from the visible sheet that the question is about, and never from one of several alike", async () => {
  const amounts = (name: string, amount: number) =>
    sheetRows([
      ["item", name],
      ["pen", amount],
    ]);
  const hidden = { "a.xlsx": workbook({ Summary: amounts("amount eur", 3), _Old: amounts("amount", 300) }) };
  expect(await server.ask(hidden, { task: "total amount" })).toMatchObject({
    query: { result: [{ "sum(amount eur)": 3 }] },
    other_sheets: [{ sheet: "_Old" }],
  });
  const sites = { "b.xlsx": workbook({ "Site A1": amounts("cost", 3), "Site B2": amounts("cost", 4) }) };
  expect((await server.ask(sites, { task: "total cost" })).no_figure).toMatch(/^Several tables/);
  expect((await server.ask(sites, { task: "total cost in Site B2" })).query.result).toEqual([{ "sum(cost)": 4 }]);
});

it("lets a model write the SQL that code cannot, behind the same fence", async () => {
  const sql = "SELECT sum(qty * price) AS revenue FROM a WHERE region = 'South'";
  const replies: object[] = [
    { missing: "Price", sql },
    { sql: "SELECT 'South', sum(price * qty) FROM a WHERE region = 'South'" },
    { missing: "", sql: "SELECT * FROM read_text('a.csv')" },
    { missing: "", sql },
    { sql: "SELECT sum(price) FROM a WHERE region = 'South'" },
    { missing: "couriers", sql },
    { missing: "", sql: "SELECT sum(qty) FROM a WHERE region = 'South'" },
    { ids: ["B"], answer: "It sold 99 times." },
    {},
  ];
  const backend = await scriptedBackend({ script: () => replies.shift() });
  await using box = scratch({ files: { "a.csv": ORDERS }, env: backend.env });
  const { call } = await box.connect();
  const asked = (task: string, more = {}) =>
    call("summarize_context", { task, file_paths: ["a.csv"], use_model: true, ...more });
  expect((await asked("total qty")).query.by).toBe("keywords");
  expect(backend.chats).toHaveLength(0);
  expect(await asked("Total revenue in the South?")).toMatchObject({
    status: "ok",
    query: { sql, by: "model", result: [{ revenue: 239.88 }] },
  });
  // Outside the fence, contradicted by the second query, and twice about something that no column holds.
  for (const what of ["revenue in the North", "takings in the South", "couriers in the South", "weight in the South"]) {
    const refused = await asked(`Total ${what}?`);
    expect([refused.status, refused.query]).toEqual(["handoff", undefined]);
  }
  expect(replies).toHaveLength(2);
  expect(JSON.stringify(await asked("Why was the Gadget bought?"))).not.toContain("99 times");
  await asked("Classify each product", { thorough: true });
  for (const line of ORDERS.trim().split("\n")) expect(backend.chats.at(-1)?.messages[1]?.content).toContain(line);
  await backend.close();
});
