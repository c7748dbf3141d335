import { expect, it } from "vitest";
import { OfficeProblem } from "../../../src/domain/office/xml.ts";
import { odsSheets } from "../../../src/domain/tables/ods.ts";
import type { Row } from "../../../src/domain/tables/row.ts";
import { seeded, soupOf } from "../../support/seeded.ts";

function rowsOf(xml: string) {
  const rows: Row[] = [];
  odsSheets(() => [`<table:table table:name="One">${xml}`])[0]?.read((row) => rows.push(row));
  return rows;
}

const cell = (attributes: string, text = "") =>
  `<table:table-cell ${attributes}><text:p>${text}</text:p></table:table-cell>`;

it.each([
  ['office:value-type="percentage" office:value="0.07"', "7%"],
  ['office:value-type="currency" office:value="2.5" office:currency="EUR"', "2.5 EUR"],
  ['office:value-type="time" office:time-value="PT30H05M00S"', "30:05:00"],
  ['office:value-type="float" office:value="2" table:number-columns-repeated="2"', "2,2"],
  ['table:formula="of:=1+1"', "#FORMULA"],
])("reads the cell %s", (attributes, text) => {
  expect(rowsOf(`<table:table-row>${cell(attributes)}</table:table-row>`)[0]?.text).toBe(text);
});

it("reads any jumble of cells as rows in order, or says what is wrong with it", () => {
  const random = seeded(5);
  const counts = ["2", "3", "2", "-1", "1.5", "999999999"];
  const pieces = [
    "<table:table-row>",
    "</table:table-row>",
    "<table:covered-table-cell/>",
    "<office:annotation>",
    "<text:p>",
    "a",
    ...counts.slice(0, -1).map((count) => `</table:table-row><table:table-row table:number-rows-repeated="${count}">`),
    ...counts.flatMap((count) => [
      cell(`table:number-columns-repeated="${count}"`, random.pick(["", "a"])),
      cell(`table:number-rows-spanned="${count}"`, "b"),
      cell(`office:value-type="${random.pick(["float", "percentage", "date", "time"])}" office:value="${count}"`),
    ]),
  ];
  for (let round = 0; round < 500; round++) {
    const xml = `<table:table-row>${soupOf(random, 12, pieces)}`;
    try {
      const lines = rowsOf(xml).map(({ start }) => start);
      expect(
        lines.every((line, at) => Number.isInteger(line) && line > (lines[at - 1] ?? 0)),
        xml,
      ).toBe(true);
    } catch (error) {
      if (!(error instanceof OfficeProblem)) throw error;
    }
  }
});
