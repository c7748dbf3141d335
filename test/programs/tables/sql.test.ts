import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { tableServer } from "../../support/table-server.ts";
import { ORDERS, sheetRows, workbook, workbookParts } from "../../support/tables.ts";

const { ask, rows, box } = tableServer();
const orders = { "orders.csv": ORDERS };
const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const zipOf = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, strToU8(content)])));

function sqlite(statements: string) {
  const path = join(box.root, `${Math.random()}.db`);
  const database = new DatabaseSync(path);
  database.exec(statements);
  database.close();
  return readFileSync(path);
}

async function parquet(select: string) {
  const [path, instance] = [join(box.root, "made.parquet"), await DuckDBInstance.create()];
  const connection = await instance.connect();
  await connection.run(`COPY (${select}) TO '${path}'`);
  connection.closeSync();
  instance.closeSync();
  return readFileSync(path);
}

describe("formats", () => {
  const ods = (cells: string) =>
    zipOf({
      "content.xml": `<office:document-content><table:table table:name="One">${cells}</table:table></office:document-content>`,
    });
  const odsRow = (name: string, cell: string) =>
    `<table:table-row><table:table-cell><text:p>${name}</text:p></table:table-cell>${cell}</table:table-row>`;
  const odsNumber = (value: number) => `<table:table-cell office:value-type="float" office:value="${value}"/>`;
  const sheet = sheetRows([
    ["name", "n"],
    ["é", 1],
    ["b", 2.5],
  ]);
  const csv = "name,n\né,1\nb,2.5\n";

  it.each<[string, () => string | Uint8Array | Promise<Uint8Array>]>([
    ["a.tsv", () => Buffer.from(`\ufeff${csv.replaceAll(",", "\t")}`, "utf16le")],
    ["a.csv.gz", () => gzipSync(csv)],
    ["a.csv.zip", () => zipOf({ "data/a.csv": csv })],
    ["a.json", () => '{"meta":{"page":1},"data":[{"name":"é","n":1},{"name":"b","n":2.5}]}'],
    ["a.jsonl", () => '{"name":"é","n":1}\n{"name":"b","n":2.5,"late":NaN}\n'],
    ["a.xlsx", () => workbook({ One: sheet })],
    [
      "slashes.xlsx",
      () =>
        zipOf(
          Object.fromEntries(
            Object.entries(workbookParts({ One: sheet })).map(([name, xml]) => [name.replaceAll("/", "\\"), xml]),
          ),
        ),
    ],
    [
      "a.ods",
      () =>
        ods(
          odsRow("name", "<table:table-cell><text:p>n</text:p></table:table-cell>") +
            odsRow("é", odsNumber(1)) +
            odsRow("b", odsNumber(2.5)),
        ),
    ],
    ["a.db", () => sqlite("CREATE TABLE parts (name TEXT, n REAL); INSERT INTO parts VALUES ('é', 1), ('b', 2.5)")],
    ["a.parquet", () => parquet("FROM (VALUES ('é', 1), ('b', 2.5)) v(name, n)")],
  ])("reads %s", async (name, content) => {
    expect(await rows({ [name]: await content() }, "SELECT max(name), sum(n) FROM t")).toEqual([["é", 3.5]]);
  });

  it("joins files by their stems, sheets by stem and name, and a database's own tables", async () => {
    const files = {
      ...orders,
      "sales plan.xlsx": workbook({
        Notes: "",
        Goals: sheetRows([
          ["region", "goal"],
          ["North", 606],
        ]),
      }),
      "shop.sqlite": sqlite("CREATE TABLE staff (region TEXT, zip TEXT); INSERT INTO staff VALUES ('North', '123')"),
    };
    const sql =
      "SELECT zip, sum(qty) / max(goal) FROM orders JOIN sales_plan_goals USING (region) JOIN staff USING (region) GROUP BY 1";
    expect(await rows(files, sql)).toEqual([["123", 2]]);
  });

  it("has structs and lists for JSON's nested values, and every digit of a long integer", async () => {
    const files = { "n.json": '[{"id":9007199254740993,"user":{"tags":["a","b"],"age":3}},{"id":2,"user":{"age":5}}]' };
    expect(await rows(files, "SELECT sum(id), sum(user.age), max(len(user.tags)) FROM t")).toEqual([
      ["9007199254740995", 8, 2],
    ]);
  });

  it("reads an object of like records as a table with its keys, and no array inside them", async () => {
    const keyed = (recordOf: (n: number) => object) =>
      Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`p${n}`, recordOf(n)]));
    const parts = keyed((n) => ({ n, links: [{ url: "a" }, { url: "b" }], ...(n === 3 && { rare: true }) }));
    const sections = keyed((n) => ({ [`own${n}`]: n === 0 ? [{ x: 1 }, { x: 2 }] : n }));
    const files = { "k.json": JSON.stringify({ parts, sections, pairs: keyed((n) => ({ key: n })) }) };
    expect(await rows(files, "SELECT key, len(links) FROM t WHERE n = 11")).toEqual([["p11", 2]]);
    expect(await rows(files, "SELECT entry_key FROM k_pairs WHERE key = 4")).toEqual([["p4"]]);
    expect(await rows(files, "SELECT count(*) FROM t")).toEqual([[2]]);
    expect(await rows(files, "FROM k_parts_p0_links")).toContain("There is no table");
    const settings = { ...keyed(() => ({ text: "plain" })), db_password: { text: "hunter2" } };
    const sql = "SELECT count(*), count(*) FILTER (text LIKE 'hunter%') FROM t";
    expect(await rows({ "s.json": JSON.stringify({ settings }) }, sql)).toEqual([[13, 0]]);
  });

  it("reads a log as times, levels, patterns and fields", async () => {
    const log = [1, 2, 3]
      .map((n) => `2025-03-01 09:4${n}:00 ${n > 1 ? "ERROR" : "INFO"} request failed ms=${n}0\n`)
      .join("");
    const sql =
      "SELECT count(*), min(time), count(DISTINCT pattern), sum(fields.ms::INT) FROM app WHERE level = 'error'";
    expect(await rows({ "app.log": log }, sql)).toEqual([[2, "2025-03-01 09:42:00", 1, 50]]);
  });

  it("takes a table on stdin, and writes a reply of three rows in under 300 bytes", async () => {
    const { stdout } = await box.cli(
      ["ask", "--sql", "SELECT product, sum(qty) AS n FROM t WHERE qty < 99 GROUP BY 1 ORDER BY 1", "-"],
      { stdin: ORDERS },
    );
    expect(stdout).toMatch(
      /^computed: 3 rows from 5 matching rows of stdin, no value empty or unreadable, no duplicate rows\. id \w+\n> product \| n\n> Gadget \| 12\n> Gizmo \| 14\n> Widget \| 10\n$/,
    );
  });

  it("takes a workbook on stdin", async () => {
    const child = box.start(["ask", "--sql", "SELECT sum(n) AS n FROM t", "-"]);
    child.stdin.end(workbook({ One: sheet }));
    expect(await text(child.stdout)).toMatch(/> n\n> 3.5\n$/);
  });

  it.each([
    ["is damaged", workbook({ A: "" }).slice(0, 200)],
    ["is encrypted", Uint8Array.from([0xd0, 0xcf, 0x11, 0xe0, 0, 0])],
    ["is not an XLSX workbook", workbook({})],
    ["is damaged: one of its sheets", zipOf(Object.fromEntries(Object.entries(workbookParts({ A: "" })).slice(0, -1)))],
  ])("says that a workbook %s", async (why, content) =>
    expect(await rows({ "bad.xlsx": content }, "FROM t")).toContain(`bad.xlsx ${why}`),
  );

  it.each([
    ['[\n{"n":1},\n]', "is not valid JSON at line 3"],
    ['// orders\n[{"n":1}]', "is not valid JSON at line 1: InvalidComment"],
    ["", "has no JSON array or object"],
  ])("says what is wrong with the JSON %j", async (content, why) =>
    expect(await rows({ "bad.json": content }, "FROM t")).toContain(`bad.json ${why}`),
  );
});

describe("the fence", () => {
  it.each([
    "SELECT * FROM read_text('orders.csv')",
    "SELECT * FROM 'orders.csv'",
    "SELECT (SELECT count(*) FROM glob('*'))",
    "SELECT * FROM query('SELECT 1')",
    "SELECT * FROM lab.t1",
    "SELECT * FROM duckdb_views",
    "SELECT * FROM (WITH duckdb_views AS (SELECT 1) SELECT 1), duckdb_views",
    "SELECT json_serialize_plan('SELECT 1')",
    "SELECT current_setting('temp_directory')",
    "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
    "SELECT 1; SELECT 2",
    "COPY t TO 'out.csv'",
    "SET threads = 1",
    "LOAD json",
    "SHOW ALL TABLES",
  ])("refuses %s", async (sql) => {
    expect(await rows(orders, sql)).toMatch(/not allowed|must be one SELECT|There is no table/);
    expect(existsSync(join(box.project, "out.csv"))).toBe(false);
  });

  it.each<[string, () => string | Uint8Array | Promise<Uint8Array>]>([
    ["s.csv", () => `user,password,note\nann,hunter2,${TOKEN}\n`],
    ["pairs.json", () => JSON.stringify([{ name: "DB_PASSWORD", value: "hunter2" }])],
    [
      "env.json",
      () => JSON.stringify([{ token: "a1B2x9Kq7Lm3Zp0Rt5Wv8Yc4", env: [{ name: "DB_PASSWORD", value: "hunter2" }] }]),
    ],
    ["pairs.csv", () => "was,wert\nhost,example\nsmtp_password,hunter2\n"],
    ["pairs.parquet", () => parquet("SELECT 'DB_PASSWORD' AS name, 'hunter2' AS value")],
    ["s.json", () => JSON.stringify([{ password: "hunter2", more: { api_key: "hunter2", notes: [TOKEN] } }])],
    [
      "s.db",
      () =>
        sqlite(
          `CREATE TABLE u (password TEXT, note TEXT); INSERT INTO u VALUES ('hunter2', '${TOKEN}'); CREATE VIEW a AS SELECT password AS p FROM u`,
        ),
    ],
    [
      "s.parquet",
      () =>
        parquet(`SELECT 'hunter2' AS password, '${TOKEN}' AS note, {api_key: 'hunter2', notes: ['${TOKEN}']} AS more`),
    ],
  ])("shows no secret of %s through an expression or an error", async (name, content) => {
    const files = { [name]: await content() };
    const [[spaced]] = await rows(files, "SELECT array_to_string(split(list(t)::VARCHAR, ''), ' ') FROM t");
    expect(spaced.replaceAll(" ", "")).toMatch(/^(?!.*(?:hunter2|a1B2)).*\[secret\]/);
    expect(await rows(files, "SELECT password::INT FROM t")).not.toMatch(/hunter2|a1B2/);
  });

  it.each(["values.yaml", "a.diff", "a.py"])("does not split %s into cells", async (name) => {
    expect(await rows({ [name]: "password: a,b\n" }, "FROM t")).toContain("is not a table");
  });

  it("keeps the first 1,000 rows of a result and counts the others", async () => {
    const { query, omitted } = await ask(orders, {
      sql: "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) FROM r, range(1000)",
    });
    expect([query.rows, query.result.length + omitted.result]).toEqual([3000, 1000]);
  });
});

describe("a caller who has not seen the table", () => {
  it("may spell names and values a little otherwise, and is told", async () => {
    const files = { "Q1 Sales.csv": "Région,Unit Price (EUR)\nNorth,2\nSouth,5\n" };
    const { query, uncertainties } = await ask(files, {
      sql: "SELECT sum(s.unit_price) AS n FROM q1sales s WHERE 'é' = 'é' AND region = 'north'",
    });
    expect([query.result, uncertainties.length]).toEqual([[{ n: 2 }], 3]);
  });

  const shipments = {
    "ship.csv": "shipped_on,depot_id,status,charge_eur\n2025-03-01,D1,Lost,5\n2025-04-01,D1,Cancelled,7\n",
    "depots.csv": "depot_id,region\nD1,North\n",
  };
  it.each([
    ["sum(amount) FROM t WHERE state = 'lost' AND month(ship_date) = 3", 5],
    ["sum(charged) FROM t WHERE date LIKE '2025-04%' AND shipment_status = 'canceled'", 7],
    ["sum(cost) FROM t WHERE status LIKE '%lost%'", 5],
    ["max(d.region_name) FROM t s JOIN depot d ON s.depot = d.id", "North"],
  ])("may guess %s", async (select, value) => expect(await rows(shipments, `SELECT ${select}`)).toEqual([[value]]));

  it.each(["count(*) FILTER (reopened > 0)", "count(*) FILTER (reopened = 1)", "sum(reopened)"])(
    "may guess the keys of a join, and ask for %s of a yes or no",
    async (figure) => {
      const files = { "cases.csv": "buyer_no,reopened\n7,yes\n7,no\n8,yes\n", "buyers.csv": "buyer_no,plan\n7,Team\n" };
      const { query, uncertainties } = await ask(files, {
        sql: `SELECT ${figure} AS n FROM t JOIN buyers b ON b.id = t.buyer_id`,
      });
      expect(query.result).toEqual([{ n: 1 }]);
      expect(uncertainties.join()).toMatch(/b.id was read as b.buyer_no[^]*1 for yes/);
    },
  );

  it("gets every table's columns, and no rows, for a question that needs a join", async () => {
    const { no_figure: why, table, other_sheets: others } = await ask(shipments, { task: "lost shipments by region" });
    expect([why, table.columns.length + others[0].columns.length]).toEqual([
      expect.stringMatching(/several tables/),
      6,
    ]);
  });

  it("gets the columns, types and examples with an error, and the nearest values with no match", async () => {
    expect(await rows(orders, "SELECT sum(weight) FROM t")).toMatch(
      /"weight" not found[^]*region VARCHAR: North \| South[^]*price DECIMAL, some empty: 1250.5/,
    );
    expect((await ask(orders, { sql: "SELECT count(*) FROM t WHERE region = 'Nord'" })).uncertainties[0]).toContain(
      "The nearest: 'North'",
    );
  });
});

describe("a figure", () => {
  const cell = (value: number, style = 0, formula = "") =>
    `<c s="${style}">${formula && `<f>${formula}</f>`}<v>${value}</v></c>`;
  const column = (cells: string[], options = {}) =>
    workbook({ One: sheetRows([["n"]]) + cells.map((each) => `<row>${each}</row>`).join("") }, options);
  const merged = sheetRows([
    ["region", "fee", "n"],
    ["North", 7, 10],
    ["", "", 20],
    ["South", 4, 5],
  ]);

  it.each<[what: string, file: string | Uint8Array, select: string, value: unknown, said?: RegExp]>([
    [
      "leaves out a formula's total",
      column([cell(100), cell(200), cell(300), cell(600, 0, "SUM(A2:A4)")]),
      "sum(n) FROM t",
      600,
      /Line 5: a total/,
    ],
    [
      "has a merged label in each of its rows",
      workbook({ One: merged }, { after: '<mergeCell ref="A2:A3"/>' }),
      "sum(n) FROM t WHERE region = 'North'",
      30,
    ],
    [
      "doubts a merged amount",
      workbook({ One: merged }, { after: '<mergeCell ref="A2:A3"/><mergeCell ref="B2:B3"/>' }),
      "sum(fee) FROM t",
      18,
      /merged cells/,
    ],
    [
      "is in hours",
      column([cell(1.25, 1), cell(2.5 / 24, 1)], { formats: ["[hh]:mm:ss"] }),
      "sum(n) FROM t",
      32.5,
      /n is in hours/,
    ],
    [
      "is in percent",
      column([cell(0.05, 1), cell(0.15, 1)], { formats: [9] }),
      "count(*) FROM t WHERE n > 10",
      1,
      /percent/,
    ],
    [
      "is not of two currencies",
      column([cell(1, 1), cell(2, 2)], { formats: ['"$"0', "[$€-407]0"] }),
      "sum(n) FROM t",
      undefined,
      /mixes units/,
    ],
    [
      "is not of formulas never computed",
      column([cell(0, 0, "1+1")], { settings: '<calcPr fullCalcOnLoad="1"/>' }),
      "sum(n) FROM t",
      undefined,
      /no saved value/,
    ],
    ["tells 1.1 from 1.10", "version\n1.1\n1.10\n", "count(*) FROM t WHERE version = 1.10", 1, /as text/],
    ["keeps a time in its own day", "at,n\n2024-01-31T20:00-08:00,5\n", 'sum(n) FROM t WHERE month("at") = 1', 5],
    ["doubts a sum over currencies", "n,cur\n1,USD\n500,JPY\n", "sum(n) FROM t", 501, /differ in cur/],
    ["doubts a name that two columns have", "n,n\n1,2\n", "sum(n) FROM t", 1, /2 columns are named n/],
  ])("%s", async (_, file, select, value, said = /^$/) => {
    const {
      query,
      uncertainties = [],
      reason = "",
    } = await ask({ [typeof file === "string" ? "f.csv" : "f.xlsx"]: file }, { sql: `SELECT ${select}` });
    expect([Object.values(query?.result[0] ?? {})[0], uncertainties.join() + reason]).toEqual([
      value,
      expect.stringMatching(said),
    ]);
  });
});

it("takes a name for the field of the only struct that has it", async () => {
  const files = { "jobs.jsonl": '{"project":{"team":"a","label":"x"},"runner":{"os":"mac","label":"y"},"n":2}\n' };
  const reply = await ask(files, { sql: "SELECT os, sum(n) AS n FROM t WHERE t.team = 'a' GROUP BY os" });
  expect(reply.query.result).toEqual([{ os: "mac", n: 2 }]);
  expect(reply.uncertainties).toContain("t.team was read as t.project.team.");
  expect(await rows(files, "SELECT label FROM t")).toContain('"label" not found');
});

it("says whether the NULLs of a column of numbers are all empty cells", async () => {
  const notes = async (cell: string) =>
    (await ask({ "kg.csv": `id,kg\na,1\nb,2\nc,${cell}\nd,4\n` }, { sql: "SELECT count(*) FROM t WHERE kg IS NULL" }))
      .uncertainties;
  expect(await notes("")).toEqual([expect.stringContaining("none is unreadable")]);
  expect(await notes("n/a")).toEqual([expect.stringContaining("1 not read")]);
});

it("resolves several wrong guesses at once, and says how it read a number that stands for a condition", async () => {
  const jobs = ["ok", "ok", "lost", "lost"].map((result, days_late) => ({
    project: { team_name: "a" },
    result,
    days_late,
  }));
  const { query, uncertainties } = await ask(
    { "runs.json": JSON.stringify(jobs) },
    { sql: "SELECT team, status, count(*) FROM t WHERE late GROUP BY ALL ORDER BY 3" },
  );
  expect(query.result.map(Object.values)).toEqual([
    ["a", "ok", 1],
    ["a", "lost", 2],
  ]);
  expect(uncertainties).toEqual([
    "late was read as days_late, team as project.team_name, status as result.",
    "Other columns: none.",
    "days_late alone was read as days_late <> 0; it runs from 0 to 3.",
  ]);
});

it("says which rows a figure leaves out, what their cells held, and which rows it counts twice", async () => {
  const stdin = "id,kg\na,1\na,1\nb,\nc,n/a\nd,n/a\ne,5\n";
  const { stdout } = await box.cli(["ask", "--sql", "SELECT sum(kg) FROM t", "-"], { stdin });
  expect(stdout).toMatch(/3 with an empty or unreadable kg left out[^]*"n\/a" 2 times[^]*1 duplicate row /);
});
