import { describe, expect, it } from "vitest";
import { seeded } from "../../support/seeded.ts";
import { layoutOf, ORDERS } from "../../support/tables.ts";

const [header = "", ...rows] = ORDERS.trimEnd().split("\n");
const clean = layoutOf(ORDERS);
const eachLine = (change: (line: string) => string) => [header, ...rows].map(change).join("\n");
const semicolons = ORDERS.replaceAll(",", ";");
const shapeOf = (text: string) => {
  const { rows: count, columns } = layoutOf(text)[0]!;
  return [count, ...Object.keys(columns).sort((a, b) => Number(/^\d+$/.test(a)) - Number(/^\d+$/.test(b)))];
};

describe("a table as users save it has the clean one's values", () => {
  it.each<[string, string]>([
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
    ["a sep= line", `sep=;\n${semicolons}`],
    ["a title", `Orders, by date\n\n${ORDERS}`],
    ["export details", `Exported,2025-12-02\nBy,Sales\n${ORDERS}`],
    ["group names", `Order,,,,Figures,,\n${ORDERS}`],
    ["a row of units", [header, ",,,,pcs,EUR,", ...rows].join("\n")],
    ["a totals row", `${ORDERS}Total,,,,1236,13612.01,\n`],
    ["a note at the end", `${ORDERS}\nSource: the shop\n`],
    ["a code fence", `\`\`\`csv\n${ORDERS}\`\`\`\n`],
    ["a repeated header", ORDERS.replace("004", `${header}\n004`)],
  ])("%s", (_, text) => {
    expect(layoutOf(text)).toEqual(clean);
  });
});

it.each([
  ["years as names", "country,2021,2022\nPeru,1,2\nChad,3,4", [2, "country", "2021", "2022"]],
  ["dates as names", "place,1/22/20,1/23/20\nPeru,1,2\nChad,3,4", [2, "place", "1/22/20", "1/23/20"]],
  ["an unnamed index", ",a\n0,5\n1,6", [2, "column_1", "a"]],
  ["no header", "ann,3,4\nbob,5,6\ncy,7,8", [3, "column_1", "column_2", "column_3"]],
  [
    "ragged semicolons among decimal commas",
    "a;b;n;;x\np;q;1,5;;y\nr;s;2,5\nt;u;3,5\nv;w;1,25",
    [4, "a", "b", "n", "x"],
  ],
  ["a count of the rows", "a,b,n\np,q,1\nr,s,5\n2 records,,", [2, "a", "b", "n"]],
  ["a count among the labels", "a,b,c,n\np,q,x,1\nr,s,x,5\nt,u,x,9\nRows,3,,", [3, "a", "b", "c", "n"]],
  [
    "units beside another table",
    "a,n,m,,k,v\n,pcs,EUR,,low,7\np,1,2,,high,9\nq,4,8,,,\nr,7,3,,,",
    [3, "a", "n", "m", "k", "v"],
  ],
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
  [
    "two rows of names",
    ",Q1,,Q2,\nshop,n,sum,n,sum\na,1,2,3,4\nb,5,6,7,9",
    [2, "shop", "Q1 n", "Q1 sum", "Q2 n", "Q2 sum"],
  ],
  ["a firm named Total", "firm,country,n\nShell,UK,1\nBP,UK,5\nTotal,France,2", [3, "firm", "country", "n"]],
])("finds the rows and names of %s", (_, text, shape) => {
  expect(shapeOf(text)).toEqual(shape);
});

const lines = (text: string) => text.replaceAll(" / ", "\n");
const sumOf = (values: unknown[] = []) => values.reduce<number>((sum, value) => sum + Number(value ?? 0), 0);

it.each<[what: string, text: string, sum: number, isInDoubt?: boolean]>([
  ["a total with no label", "item,n / pen,10 / ink,20 / pad,30 / cup,45 / ,105", 105],
  ["a total in another language", "item;n / a;100 / b;200 / c;300 / Gesamtergebnis;600", 600, true],
  ["a total that no accident explains", "item;n / a;131,5 / b;227,25 / c;340 / Yhteensä;698,75", 698.75],
  [
    "subtotals",
    "region,item,n / North,a,10 / North,b,50 / North Total,,60 / South,a,300 / South Total,,300 / Grand Total,,360",
    360,
  ],
  [
    "subtotals with no known word",
    "g,item,n / Nord,a,12 / Nord,b,57 / Nord Ergebnis,,69 / Süd,a,5 / Süd,b,6 / Süd Ergebnis,,11 / Ergebnis,,80",
    80,
  ],
  ["a total and an average", "item,unit,n / a,x,10 / b,x,25 / c,x,40 / Total,,75 / Average,,25", 75],
  ["a total of rounded figures", "item,n / a,333 / b,333 / c,333 / Total,1000", 999],
  ["a total above its rows", "country,n / World,1234 / Peru,1000 / Chad,200 / Fiji,34", 1234],
  ["totals above their groups", "label,n / North,69 / a,12 / b,57 / South,112 / a,51 / b,61 / Grand Total,181", 181],
  ["row numbers and a product named sum", ",item,n / 0,a,7 / 1,b,8 / 2,c,9 / 3,sum kit,5 / 4,d,1", 30],
  ["titles of sections", "item,kind,n / Site A / a,x,7 / b,x,8 / Site B / c,y,9 / d,y,1", 25],
  ["a figure set apart below it", "item,kind,n / a,x,7 / b,x,8 /  / Budget,,5000", 15, true],
  ["a total on top and subtotals", "g,item,n / All,,81 / N,a,12 / N,b,57 / ,,69 / S,a,5 / S,b,7 / ,,12", 81],
  ["a firm named Total", "firm,country,n / Shell,UK,1 / Total,France,7 / BP,UK,5", 13],
  ["a row that is a sum by chance", "item,n / a,10 / b,20 / c,30 / d,45", 105],
  ["a last row that may be a total", "item,n / a,10 / b,20 / c,30", 60, true],
  ["a total that does not add up", "item,kind,n / a,x,10 / b,x,20 / Total,,99", 30, true],
  ["a total and an average that do not add up", "a,b,c,n / p,x,y,10 / q,x,y,25 / 総計,,,99 / Ø,,,33", 167, true],
  ["a row with too many cells", "item,n / a,1 / b,2,3 / c,4", 7, true],
])("adds up a table with %s", (_, text, sum, isInDoubt = false) => {
  const [table] = layoutOf(lines(text));
  expect([sumOf(table?.columns["n"]), table!.doubts.length > 0]).toEqual([sum, isInDoubt]);
});

it.each([
  ["other columns", "item,n / a,10 / b,10 /  / person,age / Ann,41 / Bo,35", ["item,n", "person,age"]],
  [
    "a wider table",
    "item,n / a,10 / b,11 /  / Staff / person,team,town,pay,age / Ann,x,Rome,1,41 / Bo,y,Oslo,2,35",
    ["item,n", "person,team,town,pay,age"],
  ],
  [
    "the same columns under another title",
    "Actual / item,n / a,1 / b,5 /  / Budget / item,n / a,3 / b,4",
    ["item,n", "item,n"],
  ],
])("keeps apart a table below with %s", (_, text, names) => {
  expect(layoutOf(lines(text)).map(({ rows: count, columns }) => [count, Object.keys(columns).join()])).toEqual(
    names.map((each) => [2, each]),
  );
});

it("reads any jumble of rows without losing count of them", () => {
  const { pick, list } = seeded(3);
  const cells = ["", "", "a", "Total", "b c", "1", "2", "3", "2024", "1,5", "2024-01-02", '"'];
  for (let round = 0; round < 500; round++) {
    const text = list(12, () => list(4, () => pick(cells)).join(";")).join("\n");
    expect(sumOf(layoutOf(text).map((table) => table.rows)), text).toBeLessThanOrEqual(12);
  }
});

it("leaves out a report's footer below two columns, but not a row that lacks its second value", () => {
  expect(shapeOf("name,amount\nA,1\nB,2\n\nSales by name\nGenerated By: J Doe\n")).toEqual([2, "name", "amount"]);
  expect(shapeOf("name,amount\nA,1\nB,2\nJane Doe\n")).toEqual([3, "name", "amount"]);
});
