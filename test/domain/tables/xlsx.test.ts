import { expect, it } from "vitest";
import { xlsxSheets } from "../../../src/domain/tables/xlsx.ts";
import { seeded } from "../../support/seeded.ts";
import { workbookParts } from "../../support/tables.ts";

function textOf(rows: string, options?: Parameters<typeof workbookParts>[1]) {
  const parts = workbookParts({ One: rows }, options);
  let text = "";
  xlsxSheets((path) => parts[path]?.match(/.{1,4000}/gs) ?? [])[0]?.read((row) => (text += `${row.text}\n`));
  return text;
}

it.each<[format: number | string, stored: string, shown: string]>([
  [0, "19.989999999999998", "19.99"],
  [0, "9007199254740993", "9007199254740993"],
  [14, "45306", "2024-01-15"],
  [22, "45306.5", "2024-01-15T12:00:00"],
  [20, "0.25", "06:00:00"],
  [10, "0.07", "7%"],
  ["[$€-407]#,##0.00", "20.125", "20.125 €"],
  ['#,##0,"K"', "3000", "3000"],
  ["dd\\.mm\\.yyyy", "45306", "2024-01-15"],
  ['0.0 "days"', "3", "3 days"],
  ["[Red]#,##0", "3", "3"],
  ["[h]:mm", "1.5", "36 hours"],
  ["00000", "501", "00501"],
  ["00000\\-0000", "5011234", "00501-1234"],
])("shows format %s of %s as %s", (format, stored, shown) => {
  expect(textOf(`<row><c s="1"><v>${stored}</v></c></row>`, { formats: [format] })).toBe(`${shown}\n`);
});

it("counts days from 1904 where the workbook does", () => {
  expect(textOf('<row><c s="1"><v>43844</v></c></row>', { formats: [14], properties: 'date1904="1"' })).toBe(
    "2024-01-15\n",
  );
});

it("reads strings, booleans, errors and formulas", () => {
  const strings = "<si><r><t>A &amp; </t></r><r><t>B,_x000D_\nC</t></r><rPh><t>guide</t></rPh></si>";
  const cells =
    '<c t="s"><v>0</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><x:c><x:f>1+1</x:f><x:v>2</x:v></x:c><c><f>1+1</f><v/></c>';
  expect(textOf(`<row>${cells}</row>`, { strings })).toBe('"A & B, C",true,#N/A,2,#FORMULA\n');
});

it("keeps each cell at its row and column", () => {
  expect(textOf('<row r="2"><c r="C2"><v>1</v></c></row><row r="4"><c r="A4"><v>2</v></c></row>')).toBe(
    "\n,,1\n\n2,,\n",
  );
});

it("refuses a small file that would be vast as text, and a cell off the grid", () => {
  const strings = `<si><t>${"x".repeat(30_000)}</t></si>`;
  const parts = workbookParts({ One: '<row><c t="s"><v>0</v></c></row>'.repeat(14_000) }, { strings });
  expect(() => xlsxSheets((path) => [parts[path] ?? ""])[0]?.read(() => {})).toThrow(/more text than the limit/);
  expect(() => textOf('<row r="999999999"><c><v>1</v></c></row>')).toThrow(/outside/);
});

it("refuses XML that is nested without end", () => expect(() => textOf("<row>".repeat(1000))).toThrow(/nested/));

it("writes any jumble of cells as lines of CSV with no quote left open", () => {
  const { pick, list } = seeded(11);
  const pieces =
    `<row> <row\tr="3"> </row> <c> <c\tr="C2"\tt="s"> <c\tt="str"> <c\ts="1"> <c\tt="b"> </c> <v> </v> <t> <f/> <rPh>
    0 1e400 -1 45322 1234567890123456789.5 " , &#10; _x000A_`.split(/[ \n]+/);
  const shared = { strings: '<si><t>a,"b</t></si>', formats: [14] };
  for (let round = 0; round < 1000; round++) {
    const lines = textOf(`<row><c><v>${list(25, () => pick(pieces)).join("")}`, shared).split("\n");
    for (const line of lines) expect(line).toMatch(/^(?:(?:[^",]*|"(?:[^"]|"")*")(?:,|$))*$/);
  }
});
