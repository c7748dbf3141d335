import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { scratch } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";
import { draft, ORDERS, sheetRows, workbook } from "../../support/tables.ts";

type Files = Record<string, string | Uint8Array>;

/** A server over some files, with a model that gives these replies in turn. */
async function serve(files: Files, ...replies: object[]) {
  const backend = await scriptedBackend({ script: () => replies.shift() });
  const box = scratch({ files, env: backend.env });
  const { call } = await box.connect();
  const use_model = replies.length > 0;
  const ask = (task: string, path = Object.keys(files)[0], more = {}) =>
    call("summarize_context", { task, file_paths: [path], use_model, ...more });
  return { ask, call, chats: backend.chats, [Symbol.asyncDispose]: () => box.close().then(backend.close) };
}

const sumOfPrice = [{ fn: "sum", column: "price" }];

describe("with no model", () => {
  it("gives one profile for UTF-8, UTF-16, Windows-1252 and gzip", async () => {
    const files = {
      "a.csv": `\ufeff${ORDERS}`,
      "b.CSV": Buffer.from(`\ufeff${ORDERS.replaceAll(",", "\t").replaceAll("\n", "\r\n")}`, "utf16le"),
      "c.tsv": Buffer.from(ORDERS, "latin1"),
      "d.csv.gz": gzipSync(ORDERS),
    };
    await using server = await serve(files);
    const [first, ...others] = await Promise.all(Object.keys(files).map((path) => server.ask("Summarize this", path)));
    expect(first.table.rows).toBe(6);
    expect(first.table.columns[5]).toEqual({
      name: "price",
      type: "number",
      empty: 1,
      min: -4.25,
      max: 12_345.67,
      sum: 13_612.01,
      mean: 2722.402,
    });
    for (const other of others) expect(other.table).toEqual(first.table);
  });

  it("quotes the header and the matching rows, and expands a range", async () => {
    await using server = await serve({ "a.csv": ORDERS });
    const { evidence, _meta } = await server.ask("Who bought it?", "a.csv", { terms: ["Gadget"] });
    const lines = ORDERS.split("\n");
    expect(evidence.slice(0, 2)).toEqual(
      [1, 3].map((line) => ({ path: "a.csv", start: line, end: line, text: lines[line - 1] })),
    );
    const more = await server.call("expand", { request_id: _meta.request_id, path: "a.csv", start: 4, end: 5 });
    expect(more.evidence).toMatchObject([{ start: 4, end: 5, text: lines.slice(3, 5).join("\n") }]);
  });

  it("shows a wide table's relevant columns and cells first, and pages the rest", async () => {
    const cells = (cell: (at: number) => unknown) => Array.from({ length: 300 }, (_, at) => cell(at)).join(",");
    await using server = await serve({
      "wide.csv": `firm,${cells((at) => `m_${at}`)},churn_rate\nInitech,${cells(() => 1)},0.5\nAcme,${cells(() => 2)},0.25\n`,
    });
    const { table, omitted, _meta } = await server.ask("What is the churn rate of Acme?");
    expect(table.columns[0].name).toBe("churn_rate");
    expect(table.matches).toEqual([{ line: 3, firm: "Acme", churn_rate: 0.25 }]);
    expect(table.columns.length + omitted.columns).toBe(302);
    const next = await server.call("expand", { request_id: _meta.request_id });
    expect(next.table.columns[0].name).toBe(`m_${table.columns.length - 2}`);
  });

  it("runs a plan that the caller wrote, and names what is wrong with a bad one", async () => {
    await using server = await serve({ "a.csv": ORDERS });
    const { query } = await server.ask(
      JSON.stringify({ filter: [{ column: "qty", op: "<", value: 6 }], aggregate: sumOfPrice }),
    );
    expect(query).toMatchObject({ by: "caller", matched: 2, skipped: 0, result: [{ "sum(price)": 13_596.17 }] });
    expect(await server.ask('{"group":["colour"]}')).toMatchObject({
      status: "error",
      reason: expect.stringContaining('no column "colour"'),
    });
    expect(await server.ask('{"group":[],"having":1}')).toMatchObject({
      status: "error",
      reason: expect.stringContaining("having"),
    });
  });

  it("lets no secret out through rows, common values, results or ranges", async () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    await using server = await serve({
      "users.csv": `user,password,note\nann,hunter2,${token}\nbob,hunter2,${token}\n`,
    });
    const first = await server.ask("password and note of ann");
    const replies = [
      first,
      await server.ask('{"group":["password","note"]}'),
      await server.ask('{"filter":[{"column":"password","op":"=","value":"x"}]}'),
      await server.call("expand", { request_id: first._meta.request_id, path: "users.csv", start: 2, end: 3 }),
    ];
    for (const reply of replies) expect(JSON.stringify(reply)).toContain("[secret]");
    expect(JSON.stringify(replies)).not.toMatch(/hunter2|a1B2/);
  });

  it("answers from the sheet that the question is about, and names the others", async () => {
    const sheets = {
      _Lookup: sheetRows([
        ["code", "rate"],
        ["a", 1],
        ["b", 2],
        ["c", 3],
        ["d", 4],
      ]),
      Orders: sheetRows([
        ["region", "price"],
        ["North", 0.1],
        ["North", 0.2],
        ["South", 5],
      ]),
      Staff: sheetRows([
        ["name", "salary"],
        ["Ann", 10],
      ]),
    };
    await using server = await serve({ "book.xlsx": workbook(sheets) });
    expect((await server.ask("Summarize")).table.sheet).toBe("Orders");
    expect((await server.ask("total price in North")).query.result).toEqual([{ "sum(price)": 0.3 }]);
    const reply = await server.ask("Ann's salary");
    expect(reply).toMatchObject({
      table: { sheet: "Staff" },
      other_sheets: [{ sheet: "Orders", rows: 3 }, { sheet: "_Lookup" }],
    });
    expect(reply.evidence[1]).toEqual({ path: "book.xlsx", symbol: "Staff", start: 2, end: 2, text: "Ann,10" });
    const more = await server.call("expand", { request_id: reply._meta.request_id, path: "book.xlsx", page: 2 });
    expect(more.evidence).toMatchObject([{ symbol: "Orders", start: 1, end: 4 }]);
  });

  it("does not pass one of several like sheets off as the whole workbook", async () => {
    const costing = (cost: number) =>
      sheetRows([
        ["supplier", "cost"],
        ["Acme", cost],
      ]);
    await using server = await serve({ "book.xlsx": workbook({ "Site A1": costing(3), "Site B2": costing(4) }) });
    const unsettled = await server.ask("total cost");
    expect(unsettled.query).toBeUndefined();
    expect(unsettled.no_figure).toMatch(/^Several sheets/);
    const named = await server.ask("total cost in Site B2", "book.xlsx", { use_model: true });
    expect(named.answer).toBe("In sheet Site B2: sum(cost): 4.");
    expect((await server.ask("total cost", "book.xlsx", { terms: ["Site A1"] })).query.result).toEqual([
      { "sum(cost)": 3 },
    ]);
  });

  it("says why a column of formulas that a script wrote has no total", async () => {
    const rows = `${sheetRows([["value"]])}<row><c><f>1+1</f></c></row>`;
    await using server = await serve({ "book.xlsx": workbook({ Stock: rows }) });
    expect((await server.ask("total value")).uncertainties.join()).toContain("value has formulas with no saved value");
  });

  it("names the cause for a workbook that cannot be read", async () => {
    const encrypted = Uint8Array.from([0xd0, 0xcf, 0x11, 0xe0, 0, 0]);
    await using server = await serve({
      "a.xlsx": workbook({ A: "" }).slice(0, 200),
      "b.xlsx": encrypted,
      "c.xlsx": workbook({}),
    });
    expect((await server.ask("sum", "a.xlsx")).reason).toMatch(/^a.xlsx is damaged/);
    expect((await server.ask("sum", "b.xlsx")).reason).toMatch(/^b.xlsx is encrypted/);
    expect((await server.ask("sum", "c.xlsx")).reason).toMatch(/^c.xlsx is not an XLSX workbook/);
  });

  it("searches a .jsonl file that is not JSON lines as text", async () => {
    await using server = await serve({ "a.jsonl": JSON.stringify({ cause: "timeout" }, null, 2) });
    expect((await server.ask("timeout")).evidence[0].text).toContain("timeout");
  });
});

describe("with a model", () => {
  const revenue = [{ fn: "sum", column: "qty * price" }];

  it("is not asked where code can read every word", async () => {
    await using server = await serve({ "a.csv": ORDERS }, draft({}));
    expect(await server.ask("Total price outside the West?")).toMatchObject({
      status: "ok",
      answer: "sum(price) where region != West: 1266.34.",
      query: { by: "keywords", matched: 5, skipped: 1 },
    });
    expect(server.chats).toHaveLength(0);
  });

  it("is not asked to guess a figure that no plan gives", async () => {
    await using server = await serve({ "a.csv": ORDERS }, { answer: "It is North." });
    const reply = await server.ask("Which region has the second most orders?");
    expect([reply.answer, reply.query, server.chats]).toEqual([expect.stringMatching(/^No figure/), undefined, []]);
  });

  it("runs its plan in one call, and words the answer itself", async () => {
    const filter = [{ column: "region", op: "=", value: "South" }];
    await using server = await serve({ "a.csv": ORDERS }, draft({ filter, aggregate: revenue }));
    const reply = await server.ask("Total revenue in the South?");
    expect(reply).toMatchObject({
      status: "ok",
      answer: "sum(qty * price) where region = South: 239.88.",
      query: { by: "model", matched: 1 },
      table: { rows: 6 },
    });
    expect(reply.evidence.map(({ start }: { start: number }) => start)).toEqual([1, 3]);
    expect([reply.no_figure, reply.uncertainties]).toEqual([undefined, [expect.stringContaining('"revenue"')]]);
    expect(server.chats).toHaveLength(1);
  });

  it("lists the real values, and no figure, when its filter matches nothing", async () => {
    const filter = [{ column: "region", op: "=", value: "Northern" }];
    await using server = await serve({ "a.csv": ORDERS }, draft({ filter, aggregate: [{ fn: "count" }] }));
    const { answer, query } = await server.ask("How many orders in the Northern region?");
    expect(answer).toBe("No row where region = Northern.");
    expect(query).toMatchObject({ result: [], unmatched: [{ values: ["North", "South", "East", "West"] }] });
  });

  it("hands off a plan for another question, with no figure", async () => {
    await using server = await serve({ "a.csv": ORDERS }, draft({ aggregate: revenue }));
    const reply = await server.ask("Total revenue in North?");
    expect([reply.status, reply.answer, reply.query]).toEqual(["handoff", undefined, undefined]);
    expect(reply.no_figure).toMatch(/called "revenue".*pass a plan/);
  });

  it("reads every row under its header when thorough, where no plan fits", async () => {
    const rows = Array.from({ length: 150 }, (_, at) => `${at},comment number ${at} about the late parcel\n`);
    const batches = Array.from({ length: 10 }, () => ({}));
    await using server = await serve({ "a.csv": `id,comment\n${rows.join("")}` }, ...batches);
    const reply = await server.ask("What are the complaints?", "a.csv", { thorough: true });
    const prompts = server.chats.map(({ messages }) => messages[1]!.content);
    expect(prompts.every((prompt) => prompt.includes("id,comment"))).toBe(true);
    expect(rows.every((row) => prompts.some((prompt) => prompt.includes(`\n${row}`)))).toBe(true);
    expect(reply._meta.model_saw).toBe("151 of 151 passages");
  });

  it("asks for no plan to classify every row", async () => {
    await using server = await serve({ "a.csv": "id,comment\n1,late parcel\n2,fine\n" }, {});
    await server.ask("Classify each comment", "a.csv", { thorough: true });
    expect(server.chats[0]?.messages[1]?.content).toContain("1,late parcel");
  });

  it("explains rows where no plan fits, without figures of its own", async () => {
    const log = '{"level":"info","msg":"started"}\n{"level":"error","msg":"disk 7 is full"}\n';
    const said = { ids: ["B"], answer: "Disk 7 is full.", findings: [{ id: "B", claim: "It failed 12 times." }] };
    await using server = await serve({ "app.jsonl": log }, said);
    const reply = await server.ask("Why did it fail?");
    expect(reply).toMatchObject({ status: "ok", answer: "Disk 7 is full." });
    expect(JSON.stringify(reply)).not.toContain("12 times");
  });
});

describe("a result", () => {
  const birds = Array.from({ length: 400 }, (_, at) => `bird ${"abcdefghijklmnop"[at % 16]}x,${at},${at + 1}\n`);

  it("comes with the leaders and every column, its own first", async () => {
    await using server = await serve({ "a.csv": `Species,Cost Repair,Cost Total\n${birds.join("")}` });
    const { query, table, evidence } = await server.ask("Which species has the highest total repair cost?");
    expect(query.plan.aggregate).toEqual([{ fn: "sum", column: "Cost Repair" }]);
    expect([query.groups, query.result.length, evidence.length]).toEqual([16, 3, 1]);
    expect(table.columns).toMatchObject([
      { name: "Species" },
      { name: "Cost Repair" },
      { name: "Cost Total", sum: 80_200 },
    ]);
    expect((await server.ask("max cost total")).table.columns[0].name).toBe("Cost Total");
  });

  it("is withheld where the total and the extreme have different leaders", async () => {
    await using server = await serve({ "a.csv": "region,amount\nNorth,6\nNorth,6\nSouth,9\n" });
    const reply = await server.ask("Which region has the highest amount?");
    expect([reply.query, reply.no_figure]).toEqual([undefined, expect.stringMatching(/depends on whether/)]);
  });

  it.each([
    ["bear out the first", "North;1,000", 120_001],
    ["change the decimal mark", "North;0.5", 120_000_000.5],
  ])("of a large table is exact when its last rows %s", async (_, last, sum) => {
    const text = `region;amount\n${"North;1,000\n".repeat(120_000)}${last}\n`;
    await using server = await serve({ "a.csv": text });
    expect((await server.ask("total amount by region")).query.result).toEqual([
      { region: "North", "sum(amount)": sum },
    ]);
  });
});
