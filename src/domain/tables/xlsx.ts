// The rows of an XLSX file. The libraries build each sheet as a grid, at ten times the memory, so this streams the XML.
import { getFormatFromId, getFormatInfo, isValidFormat, tokenize } from "numfmt";
import { type Files, mainFileOf } from "../office/package.ts";
import { type Attributes, elements, OfficeProblem, readXml } from "../office/xml.ts";
import { readNumber, UNCOMPUTED } from "./cells.ts";
import { serialDate } from "./dates.ts";
import { gridWriter, type Merge, plainNumber, type Sheet, sumsOwnColumn } from "./sheet.ts";

/** Turns the number that a cell stores into its text. */
type NumberStyle = (stored: string) => string;

const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_SERIAL_DAY = 2_958_465;
/** The numbered date formats of East Asia, whose codes depend on the locale. */
const LOCAL_DATES = /^(?:2[7-9]|3[0-6]|5[0-8])$/;

const date =
  (is1904: boolean): NumberStyle =>
  (stored) => {
    const days = Number(stored);
    if (!(days >= 0 && days <= LAST_SERIAL_DAY)) return plainNumber(stored);
    if (days < 1) return serialDate(days).slice(11) || "00:00:00";
    // Spreadsheets count a 29 February 1900, which never was.
    return serialDate(days + (is1904 ? DAYS_FROM_1900_TO_1904 : days < 60 ? 1 : 0));
  };

/** `00000` shows the postcode 501 as 00501. */
const padded =
  (pattern: string): NumberStyle =>
  (stored) => {
    const width = pattern.replaceAll("-", "").length;
    if (!/^\d+$/.test(stored) || stored.length > width) return plainNumber(stored);
    const digits = stored.padStart(width, "0");
    let at = 0;
    return pattern.replaceAll("0", () => digits.charAt(at++));
  };

/** A number keeps all its digits, whatever the format rounds, and takes the format's unit. */
const styleOf = (code: string, is1904: boolean): NumberStyle => {
  if (code.length > 255 || !isValidFormat(code)) return plainNumber;
  const pattern = code.replaceAll("\\-", "-");
  if (/^0[0-]+$/.test(pattern)) return padded(pattern);
  const all = tokenize(code);
  const end = all.findIndex(({ type }) => type === "BREAK");
  const tokens = end === -1 ? all : all.slice(0, end);
  const { isDate, isPercent, scale } = getFormatInfo(code);
  if (tokens.some(({ type }) => type === "DURATION")) return (stored) => `${plainNumber(Number(stored) * 24)} hours`;
  if (isDate) return date(is1904);
  if (isPercent) return (stored) => `${plainNumber(Number(stored) * 100)}%`;
  const unit = tokens
    .filter(({ type }) => ["CURRENCY", "STRING", "ESCAPED", "CHAR", "LOCALE"].includes(type))
    .map(({ raw }) => raw.replace(/^\[\$([^\]-]*).*|^\\|"/g, "$1"))
    .join("")
    .trim();
  // The "K" of a format that shows thousands is not the unit of the stored number.
  const isUnit = unit !== "" && scale === 1 && readNumber(`1 ${unit}`, ".")?.unit !== undefined;
  return isUnit ? (stored) => `${plainNumber(stored)} ${unit}` : plainNumber;
};

const numberStyles = (files: Files, path: string, is1904: boolean) => {
  const codes = new Map(
    elements(files(path), "numFmt", "numFmts").map(({ numFmtId, formatCode }) => [numFmtId, formatCode]),
  );
  return elements(files(path), "xf", "cellXfs").map(({ numFmtId: id = "0" }) =>
    styleOf(codes.get(id) ?? (LOCAL_DATES.test(id) ? "yyyy-mm-dd" : getFormatFromId(Number(id))) ?? "General", is1904),
  );
};

/** Gathers a cell's or a shared string's text: its value and its runs, without the phonetic guides of Japanese. */
const textGatherer = () => {
  let text = "";
  let [isText, isGuide] = [false, false];
  return {
    open(name: string) {
      isText = name === "t" || name === "v";
      isGuide ||= name === "rPh";
    },
    text: (piece: string) => void (isText && !isGuide && (text += piece)),
    close(name: string) {
      isText = false;
      isGuide &&= name !== "rPh";
    },
    take() {
      const whole = text;
      text = "";
      return whole;
    },
  };
};

const unescaped = (text: string) =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

const sharedStrings = (xml: Iterable<string>) => {
  const strings: Array<string> = [];
  const gatherer = textGatherer();
  readXml(xml, {
    ...gatherer,
    close(name) {
      gatherer.close(name);
      if (name === "si") strings.push(unescaped(gatherer.take()));
    },
  });
  return strings;
};

/** `AB12` is in the 28th column. */
const columnOf = (reference: string) => {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column;
};

/** The merged ranges are listed after the last row. A search for them is much faster than parsing the sheet twice. */
const mergesIn = (xml: Iterable<string>) => {
  const merges: Array<Merge> = [];
  let rest: string | undefined;
  for (const piece of xml) {
    const text = (rest ?? "") + piece;
    for (const [, from = "", top, bottom] of text.matchAll(/mergeCell ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']/g))
      merges.push({ column: columnOf(from), top: Number(top), bottom: Number(bottom) });
    rest = text.slice(-50);
  }
  if (rest === undefined) throw new OfficeProblem("is damaged: one of its sheets is missing from it.");
  return merges;
};

const isOn = (flag: string | undefined) => flag === "1" || flag === "true";

export const xlsxSheets = (files: Files): ReadonlyArray<Sheet> => {
  const { path: book, relations, pathOf } = mainFileOf(files, "xl/workbook.xml");
  const sheets = elements(files(book), "sheet");
  if (sheets.length === 0) throw new OfficeProblem("is not an XLSX workbook: it has no sheet.");
  const is1904 = elements(files(book), "workbookPr").some(({ date1904 }) => isOn(date1904));
  // A script that cannot compute formulas saves a 0 for each, and asks the spreadsheet to compute them all.
  const isUncomputed = elements(files(book), "calcPr").some(({ fullCalcOnLoad }) => isOn(fullCalcOnLoad));
  const strings = sharedStrings(files(pathOf("sharedStrings")));
  const styles = numberStyles(files, pathOf("styles"), is1904);

  const cellText = ({ t: type = "n", s: style }: Attributes, stored: string, hasFormula: boolean) => {
    if (hasFormula && (stored === "" ? type !== "str" : stored === "0" && isUncomputed)) return UNCOMPUTED;
    // Some writers put text, such as `1,5`, where a number belongs.
    if (type === "n" && stored !== "" && !Number.isNaN(Number(stored)))
      return (styles[Number(style)] ?? plainNumber)(stored.trim());
    if (type === "s") return strings[Number(stored || NaN)] ?? "";
    return type === "b" ? String(stored === "1") : unescaped(stored);
  };

  const read = (path: string, onRow: Parameters<Sheet["read"]>[0]) => {
    const grid = gridWriter(onRow, mergesIn(files(path)));
    const gatherer = textGatherer();
    let cell: Attributes = {};
    let formula: string | undefined;
    let [row, column, isFormula, isHidden] = [0, 0, false, false];
    readXml(files(path), {
      open(name, attributes) {
        gatherer.open(name);
        isFormula = name === "f";
        if (isFormula) formula = "";
        else if (name === "row")
          [row, column, isHidden] = [Number(attributes.r) || row + 1, 0, isOn(attributes.hidden)];
        else if (name === "c")
          [cell, column, formula] = [attributes, columnOf(attributes.r ?? "") || column + 1, undefined];
      },
      text: (text) => (isFormula ? void (formula += text) : gatherer.text(text)),
      close(name) {
        gatherer.close(name);
        isFormula = false;
        if (name === "row") grid.endRow(row, isHidden);
        if (name !== "c") return;
        grid.cell(column, cellText(cell, gatherer.take(), formula !== undefined), sumsOwnColumn(formula, column, row));
      },
    });
    return grid.remarks();
  };

  return sheets.map((sheet) => {
    const id = Object.entries(sheet).find(([name]) => name.endsWith(":id"))?.[1];
    const path = relations.find((relation) => relation.id === id)?.path ?? "";
    return { name: sheet.name ?? "", hidden: /hidden/i.test(sheet.state ?? ""), read: (onRow) => read(path, onRow) };
  });
};
