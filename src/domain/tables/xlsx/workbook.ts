import { posix } from "node:path";
import { TableError } from "../row.ts";
import { csvCell, numberStyles } from "./cells.ts";
import { type Shared, writeSheet } from "./sheet.ts";
import { type Attributes, elements, type Parts, readXml, textGatherer } from "./xml.ts";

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

/** The files that a part refers to. */
const relationsOf = (parts: Parts, path: string) => {
  const { dir, base } = posix.parse(path);
  return elements(parts(posix.join(dir, "_rels", `${base}.rels`)), "Relationship").map(
    ({ Id: id, Type: type = "", Target: target = "" }) => ({
      id,
      kind: posix.basename(type),
      path: target.startsWith("/") ? target.slice(1) : posix.join(dir, target),
    }),
  );
};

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
export const readWorkbook = (parts: Parts): ReadonlyArray<SheetText> => {
  const book = relationsOf(parts, "").find(({ kind }) => kind === "officeDocument")?.path ?? "xl/workbook.xml";
  const relations = relationsOf(parts, book);
  const pathOf = (wanted: string) => relations.find(({ kind }) => kind === wanted)?.path ?? "";
  const sheets = elements(parts(book), "sheet");
  if (sheets.length === 0) throw new TableError("is not an XLSX workbook: it has no sheet.");
  if (sheets.length > MAX_SHEETS) throw new TableError(`has more sheets than the limit of ${MAX_SHEETS}.`);
  const is1904 = elements(parts(book), "workbookPr").some(({ date1904 }) => date1904 === "1" || date1904 === "true");
  const shared: Shared = {
    strings: sharedStrings(parts(pathOf("sharedStrings"))),
    styleAt: numberStyles(parts, pathOf("styles"), is1904),
  };
  let chars = 0;

  return sheets.map((sheet) => {
    const chunks: Array<string> = [];
    let lines: Array<string> = [];
    let chunkStart = chars;
    const path = relations.find(({ id }) => id === relationId(sheet))?.path ?? "";
    writeSheet(parts(path), shared, (line) => {
      chars += line.length;
      if (chars > MAX_TEXT_CHARS) throw new TableError(`has more text than the limit of ${MAX_TEXT_CHARS / 1e6} MB.`);
      lines.push(line);
      if (chars - chunkStart < CHUNK_CHARS) return;
      chunks.push(lines.join(""));
      [lines, chunkStart] = [[], chars];
    });
    return { name: sheet.name ?? "", hidden: /hidden/i.test(sheet.state ?? ""), chunks: [...chunks, lines.join("")] };
  });
};
