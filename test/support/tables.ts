import { strToU8, zipSync } from "fflate";
import { formatOf, readCell } from "../../src/domain/tables/column-format.ts";
import { delimitedRows, dialectOf } from "../../src/domain/tables/delimited.ts";
import { columnNames } from "../../src/domain/tables/heading.ts";
import { tablesIn } from "../../src/domain/tables/layout.ts";
import type { Row } from "../../src/domain/tables/row.ts";

export const ORDERS = `id,date,region,product,qty,price,paid
001,2024-01-15,North,Widget,3,1250.5,true
002,2024-02-03,South,Gadget,12,19.99,false
003,2024-02-28,North,Café crème,1200,-4.25,true
004,2024-03-09,East,Widget,7,0.1,true
005,2025-11-30,West,Gizmo,5,12345.67,false
006,2025-12-01,North,Gizmo,9,,true
`;

/** A column with these cells: its format, its values and what is said of it. */
export function columnOf(cells: string[], name = "x", mark: "." | "," = ".") {
  const groups = Map.groupBy(cells.map((cell) => cell.trim()).filter(Boolean), (cell) => cell);
  const seen = [...groups].map(([cell, { length }]) => ({ cell, count: length }));
  const { format, remarks } = formatOf(name, seen, { mark, isProven: false });
  const values = cells
    .map((cell) => readCell(format, cell))
    .map((value) => (value && format.type === "number" ? Number(value) : value));
  return { ...format, values, doubts: remarks.filter(({ isDoubt }) => isDoubt).map(({ text }) => text), remarks };
}

/** The tables in delimited text, each with its columns' names and values, and its doubts. */
export function layoutOf(text: string) {
  const tables: Array<{ rows: number; columns: Record<string, unknown[]>; doubts: string[] }> = [];
  const dialect = dialectOf(text);
  const mark = dialect.delimiter === ";" ? "," : ".";
  const grid = tablesIn(mark, () => {
    const rows: Row[] = [];
    return {
      row: (row) => void rows.push(row),
      end({ labels, onHeading, onRows }) {
        const columns = columnNames(labels, Math.max(labels.length, ...rows.map(({ cells }) => cells.length)))
          .map(
            (name, at) =>
              [
                name,
                columnOf(
                  rows.map(({ cells }) => cells[at] ?? ""),
                  name,
                  mark,
                ).values,
              ] as const,
          )
          .filter(([, values], at) => labels[at] || values.some((value) => value !== undefined));
        const doubts = [...onHeading, ...onRows].filter(({ isDoubt }) => isDoubt).map((remark) => remark.text);
        tables.push({ rows: rows.length, columns: Object.fromEntries(columns), doubts });
      },
    };
  });
  const parser = delimitedRows(dialect, grid.push);
  parser.push(text);
  parser.end();
  grid.end();
  return tables;
}

const relations = (targets: Record<string, [kind: string, path: string]>) =>
  `<Relationships>${Object.entries(targets)
    .map(([id, [kind, path]]) => `<Relationship Id="${id}" Type="http://example.com/${kind}" Target="${path}"/>`)
    .join("")}</Relationships>`;

/** Rows of numbers and inline strings, as a sheet's XML. */
export const sheetRows = (rows: Array<Array<string | number>>) =>
  rows
    .map((row) =>
      row.map((cell) =>
        typeof cell === "number" ? `<c><v>${cell}</v></c>` : `<c t="inlineStr"><is><t>${cell}</t></is></c>`,
      ),
    )
    .map((cells) => `<row>${cells.join("")}</row>`)
    .join("");

/** A workbook's files. Each sheet is its rows' XML; `formats` are cell styles 1, 2 and so on, by number or by code. */
export function workbookParts(
  sheets: Record<string, string>,
  { strings = "", formats = [] as Array<number | string>, properties = "", settings = "", after = "" } = {},
): Record<string, string> {
  const names = Object.keys(sheets);
  const ids = formats.map((format, at) => (typeof format === "number" ? format : 164 + at));
  const codes = formats.flatMap((code, at) =>
    typeof code === "string" ? `<numFmt numFmtId="${ids[at]}" formatCode='${code}'/>` : [],
  );
  const listed = names.map(
    (name, at) => `<sheet name="${name}" r:id="s${at}"${name.startsWith("_") ? ' state="hidden"' : ""}/>`,
  );
  return {
    "_rels/.rels": relations({ book: ["officeDocument", "xl/workbook.xml"] }),
    "xl/workbook.xml": `<workbook><workbookPr ${properties}/><sheets>${listed.join("")}</sheets>${settings}</workbook>`,
    "xl/_rels/workbook.xml.rels": relations({
      strings: ["sharedStrings", "sharedStrings.xml"],
      styles: ["styles", "/xl/styles.xml"],
      ...Object.fromEntries(names.map((_, at) => [`s${at}`, ["worksheet", `sheets/${at}.xml`]])),
    }),
    "xl/sharedStrings.xml": `<sst>${strings}</sst>`,
    "xl/styles.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${[0, ...ids].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/sheets/${at}.xml`,
        `<worksheet><sheetData>${sheets[name]}</sheetData>${after}</worksheet>`,
      ]),
    ),
  };
}

export const workbook = (...args: Parameters<typeof workbookParts>) =>
  zipSync(Object.fromEntries(Object.entries(workbookParts(...args)).map(([path, xml]) => [path, strToU8(xml)])));
