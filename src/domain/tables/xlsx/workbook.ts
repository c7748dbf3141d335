import { type Files, mainFileOf } from "../../office/package.ts";
import { csvCell, numberStyles, textGatherer } from "./cells.ts";
import { type Shared, writeSheet } from "./sheet.ts";
import { type Attributes, elements, OfficeProblem, readXml } from "../../office/xml.ts";

export interface SheetText {
  readonly name: string;
  readonly hidden: boolean;
  /** CSV, a line for each row. */
  readonly chunks: ReadonlyArray<string>;
}

const CHUNK_CHARS = 65_536;
/** A long shared string in many cells is small in the file and vast as text. */
const MAX_TEXT_CHARS = 200_000_000;
const MAX_SHEETS = 1000;

const sharedStrings = (xml: Iterable<string>) => {
  const strings: Array<string> = [];
  const gatherer = textGatherer();
  readXml(xml, {
    ...gatherer,
    close(name) {
      gatherer.close(name);
      if (name === "si") strings.push(csvCell(gatherer.take()));
    },
  });
  return strings;
};

const relationId = (sheet: Attributes) => Object.entries(sheet).find(([name]) => name.endsWith(":id"))?.[1];

/**
 * The sheets of an XLSX file. The XLSX libraries build each sheet as a grid, at ten times the memory, and drop the
 * formats that make 501 the postcode 00501; this streams the XML instead.
 */
export const readWorkbook = (files: Files): ReadonlyArray<SheetText> => {
  const { path: book, relations, pathOf } = mainFileOf(files, "xl/workbook.xml");
  const sheets = elements(files(book), "sheet");
  if (sheets.length === 0) throw new OfficeProblem("is not an XLSX workbook: it has no sheet.");
  if (sheets.length > MAX_SHEETS) throw new OfficeProblem(`has more sheets than the limit of ${MAX_SHEETS}.`);
  const is1904 = elements(files(book), "workbookPr").some(({ date1904 }) => date1904 === "1" || date1904 === "true");
  const shared: Shared = {
    strings: sharedStrings(files(pathOf("sharedStrings"))),
    styleAt: numberStyles(files, pathOf("styles"), is1904),
  };
  let chars = 0;

  return sheets.map((sheet) => {
    const chunks: Array<string> = [];
    let lines: Array<string> = [];
    let chunkStart = chars;
    const path = relations.find(({ id }) => id === relationId(sheet))?.path ?? "";
    writeSheet(files(path), shared, (line) => {
      chars += line.length;
      if (chars > MAX_TEXT_CHARS)
        throw new OfficeProblem(`has more text than the limit of ${MAX_TEXT_CHARS / 1e6} MB.`);
      lines.push(line);
      if (chars - chunkStart < CHUNK_CHARS) return;
      chunks.push(lines.join(""));
      [lines, chunkStart] = [[], chars];
    });
    return { name: sheet.name ?? "", hidden: /hidden/i.test(sheet.state ?? ""), chunks: [...chunks, lines.join("")] };
  });
};
