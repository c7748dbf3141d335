import { strToU8, zipSync } from "fflate";
import { notesOf, tableFact } from "../../src/domain/tables/reply/facts.ts";
import { executor } from "../../src/domain/tables/plan/execute.ts";
import type { Plan } from "../../src/domain/tables/plan/plan.ts";
import { type Pass, passOver, scanner, type Syntax } from "../../src/domain/tables/scan.ts";

export const ORDERS = `id,date,region,product,qty,price,paid
001,2024-01-15,North,Widget,3,1250.5,true
002,2024-02-03,South,Gadget,12,19.99,false
003,2024-02-28,North,Café crème,1200,-4.25,true
004,2024-03-09,East,Widget,7,0.1,true
005,2025-11-30,West,Gizmo,5,12345.67,false
006,2025-12-01,North,Gizmo,9,,true
`;

function feed<A>(pass: Pass<A>, text: string) {
  pass.push(text);
  return pass.finish();
}

export const scanOf = (text: string, task = "", { syntax = "delimited" as Syntax, terms = [] as string[] } = {}) =>
  feed(scanner(syntax, { task, terms, limit: 10, budget: 2600 }), text);

/** A table's profile and notes as a reply has them. */
export function profileOf(text: string, syntax: Syntax = "delimited") {
  const scan = scanOf(text, "", { syntax });
  return { ...JSON.parse(JSON.stringify(tableFact(scan, undefined, Infinity))), notes: notesOf(scan) };
}

/** The profile of one column with these cells. */
export function columnOf(cells: string[], name = "x") {
  const { columns, notes } = profileOf(`key\t${name}\n${cells.map((cell) => `k\t${cell}\n`).join("")}`);
  return { ...columns[1], notes };
}

export const outcomeOf = (text: string, plan: Partial<Plan>) =>
  feed(
    passOver("delimited", executor(scanOf(text).profile.columns, { filter: [], group: [], aggregate: [], ...plan })),
    text,
  );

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
  { strings = "", formats = [] as Array<number | string>, properties = "" } = {},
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
    "xl/workbook.xml": `<workbook><workbookPr ${properties}/><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations({
      strings: ["sharedStrings", "sharedStrings.xml"],
      styles: ["styles", "/xl/styles.xml"],
      ...Object.fromEntries(names.map((_, at) => [`s${at}`, ["worksheet", `sheets/${at}.xml`]])),
    }),
    "xl/sharedStrings.xml": `<sst>${strings}</sst>`,
    "xl/styles.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${[0, ...ids].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name, at) => [`xl/sheets/${at}.xml`, `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`]),
    ),
  };
}

export const workbook = (...args: Parameters<typeof workbookParts>) =>
  zipSync(Object.fromEntries(Object.entries(workbookParts(...args)).map(([path, xml]) => [path, strToU8(xml)])));

/** A plan as a model writes it, with nothing in it but `fields`. */
export const draft = (fields: object) => ({
  action: "calculate",
  filter: [],
  group: [],
  aggregate: [],
  rank: [],
  order: "none",
  ...fields,
});
