import { describe, expect, it } from "vitest";
import { ORDERS, profileOf } from "../../support/tables.ts";

const [header = "", ...rows] = ORDERS.trimEnd().split("\n");
const clean = profileOf(ORDERS);
const eachLine = (change: (line: string) => string) => [header, ...rows].map(change).join("\n");
const semicolons = ORDERS.replaceAll(",", ";");
const shapeOf = (text: string) => {
  const { rows: count, columns } = profileOf(text);
  return [count, ...columns.map(({ name }: { name: string }) => name)];
};

describe("a table as users save it has the clean one's profile", () => {
  it.each<[string, string, RegExp?]>([
    ["CRLF", ORDERS.replaceAll("\n", "\r\n")],
    ["CR", ORDERS.replaceAll("\n", "\r")],
    ["mixed line ends", ORDERS.replace("\n", "\r\n")],
    ["semicolons", semicolons],
    ["tabs", ORDERS.replaceAll(",", "\t")],
    ["bars", ORDERS.replaceAll(",", "|")],
    ["decimal commas", semicolons.replaceAll(".", ",")],
    ["thousands points", semicolons.replaceAll(".", ",").replace("12345", "12.345").replace("1200", "1.200")],
    ["thousands commas", ORDERS.replace("12345.67", '"12,345.67"').replace("1200", '"1,200"')],
    ["every cell quoted", eachLine((line) => `"${line.replaceAll(",", '","')}"`)],
    ["spaces after separators", ORDERS.replaceAll(",", ", ")],
    ["a trailing separator", eachLine((line) => `${line},`)],
    ["an empty first column", eachLine((line) => `,${line}`)],
    ["empty rows", `\n${ORDERS.replace("\n003", "\n\n  \n,,,,,,\n003")},,,,,,\n`],
    ["decomposed accents", ORDERS.normalize("NFD")],
    ["days first", ORDERS.replace(/(\d{4})-(\d\d)-(\d\d)/g, "$3/$2/$1")],
    ["months first", ORDERS.replace(/(\d{4})-(\d\d)-(\d\d)/g, "$2/$3/$1")],
    ["upper-case booleans", ORDERS.replaceAll("true", "TRUE")],
    ["a sep= line", `sep=;\n${semicolons}`, /header is line 2/],
    ["a title", `Orders, by date\n\n${ORDERS}`, /header is line 3/],
    ["export details", `Exported,2025-12-02\nBy,Sales\n${ORDERS}`, /header is line 3/],
    ["group names", `Order,,,,Figures,,\n${ORDERS}`, /header is line 2/],
    ["a row of units", [header, ",,,,pcs,EUR,", ...rows].join("\n"), /Line 2 holds units/],
    ["a totals row", `${ORDERS}Total,,,,1236,13612.01,\n`, /Line 8: a total/],
    ["a note at the end", `${ORDERS}\nSource: the shop\n`, /Line 9: a total or a note/],
    ["a code fence", `\`\`\`csv\n${ORDERS}\`\`\`\n`, /Line 9/],
    ["a repeated header", ORDERS.replace("004", `${header}\n004`), /Line 5: a repeat/],
  ])("%s", (_, text, note) => {
    expect(profileOf(text)).toEqual({ ...clean, notes: note ? [expect.stringMatching(note)] : [] });
  });
});

it.each([
  ["years as names", "country,2021,2022\nPeru,1,2\nChad,3,4", [2, "country", "2021", "2022"]],
  ["dates as names", "place,1/22/20,1/23/20\nPeru,1,2\nChad,3,4", [2, "place", "1/22/20", "1/23/20"]],
  ["an unnamed index", ",a\n0,5\n1,6", [2, "column_1", "a"]],
  ["no header", "ann,3,4\nbob,5,6\ncy,7,8", [3, "column_1", "column_2", "column_3"]],
  ["text alone", "name,city\nann,Oslo\nbob,Rome", [2, "name", "city"]],
  ["text alone under a title", "Staff\nname,city,team\nann,Oslo,a\nbob,Rome,b", [2, "name", "city", "team"]],
  ["repeated names", "a,a,a_2\n1,2,3", [1, "a", "a_2", "a_2_2"]],
  ["one column", "name\nSmith, Ann\nLee\nKim\nRay", [4, "name"]],
  ["one column of decimal commas", "amount\n1,5\n2,25", [2, "amount"]],
  ["semicolons between decimal commas", "id;amount\n1;1,5\n2;2,5", [2, "id", "amount"]],
  ["a sparse first row", "name,a,b,c\nann,,,\nbob,1,2,3\ncy,4,5,6", [3, "name", "a", "b", "c"]],
  ["a first row of placeholders", "name,a,b\nann,n/a,n/a\nbob,1,2\ncy,3,4\ndi,5,6", [4, "name", "a", "b"]],
  ["a bad first cell", "a,b\noops,1\n2,2\n3,3\n4,4", [4, "a", "b"]],
  ["a bad first cell in one column", "a\noops\n2\n3\n4", [4, "a"]],
  ["a bad first cell beside an empty one", "name,a\n,oops\nx,2\ny,3\nz,4", [4, "name", "a"]],
  ["details above two columns", "Report,Sales\n\nname,amount\nann,1\nbob,2", [2, "name", "amount"]],
  ["a last row that is mostly empty", "id,a,b\n1,2,3\n4,,", [2, "id", "a", "b"]],
  ["a last row that is cut short", "id,a,b\n1,2,3\n4", [2, "id", "a", "b"]],
  ["Total as a category", "sex,n\nMale,1\nTotal,1\nMale,2\nTotal,2", [4, "sex", "n"]],
  ["a firm named Total", "firm,country,n\nShell,UK,1\nBP,UK,5\nTotal,France,2", [3, "firm", "country", "n"]],
])("finds the rows and names of %s", (_, text, shape) => {
  expect(shapeOf(text)).toEqual(shape);
});

it("says so when rows are ragged, or subtotals are counted", () => {
  expect(profileOf("a,b,c\n1,2,3\nSubtotal,2,3\n1,2,3,4\n1,2\n5,6,7").notes).toEqual(
    expect.arrayContaining(
      [/Line 4: more cells/, /Line 3: labelled as a total/, /Line 5: fewer cells/].map((note) =>
        expect.stringMatching(note),
      ),
    ),
  );
});

it("says when there are no rows", () => {
  expect(profileOf("")).toEqual({ rows: 0, columns: [], notes: ["The table is empty."] });
  expect(profileOf("a,b\n").notes).toEqual(["The table has a header and no rows."]);
});

describe("JSON lines", () => {
  it("has a column for every key, nested and late ones too", () => {
    const {
      rows: count,
      columns,
      notes,
    } = profileOf('{"a":1,"u":{"id":"007"}}\nnot json\n{"a":NaN,"late":"NaN"}\n{"a":2}', "json_lines");
    expect(count).toBe(3);
    expect(columns).toMatchObject([
      { name: "a", sum: 3, invalid: 1 },
      { name: "u.id", type: "text", empty: 2 },
      { name: "late", empty: 2 },
    ]);
    expect(notes[0]).toMatch(/Line 2: not one JSON object/);
  });

  it("keeps every digit of a long integer, and joins a very long line", () => {
    const text = `{"n": 9007199254740993, "pad":"${"x".repeat(200_000)}"}\n{"n":2}`;
    expect(profileOf(text, "json_lines").columns[0].sum).toBe("9007199254740995");
  });
});

it("leaves out a report's footer below two columns, but not a row that lacks its second value", () => {
  expect(shapeOf("name,amount\nA,1\nB,2\n\nSales by name\nGenerated By: J Doe\n")).toEqual([2, "name", "amount"]);
  expect(shapeOf("name,amount\nA,1\nB,2\nJane Doe\n")).toEqual([3, "name", "amount"]);
});
