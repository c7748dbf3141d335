// The rows of an OpenDocument spreadsheet. Each cell names its own type, so no number format need be read.
import type { Files } from "../office/package.ts";
import { type Attributes, OfficeProblem, readXml } from "../office/xml.ts";
import { readNumber, UNCOMPUTED } from "./cells.ts";
import type { Row } from "./row.ts";
import { gridWriter, MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, plainNumber, type Sheet, sumsOwnColumn } from "./sheet.ts";

const MAX_CELLS = 10_000_000;

const countIn = (attribute = "1") => {
  if (!/^[1-9]\d{0,8}$/.test(attribute)) throw new OfficeProblem("is damaged: a count of rows or cells is not valid.");
  return Number(attribute);
};

/** `shown` is the text that the spreadsheet showed for the cell. */
const cellText = (cell: Attributes, shown: string) => {
  const value = cell["office:value"] ?? "";
  switch (cell["office:value-type"]) {
    case "percentage":
      return `${plainNumber(Number(value) * 100)}%`;
    case "currency":
      return `${plainNumber(value)} ${cell["office:currency"] ?? ""}`.trim();
    case "float": {
      const unit = (readNumber(shown, ".") ?? readNumber(shown, ","))?.unit ?? "";
      return /^0\d+$/.test(shown) ? shown : `${plainNumber(value)} ${unit}`.trim();
    }
    case "date":
      return cell["office:date-value"] ?? shown;
    case "time":
      return (cell["office:time-value"] ?? shown).replace(/^(-?)PT(\d+)H(\d\d)M([\d.]+)S$/, "$1$2:$3:$4");
    case "boolean":
      return cell["office:boolean-value"] ?? shown;
    default:
      return shown === "" && cell["table:formula"] && !cell["office:value-type"] ? UNCOMPUTED : shown;
  }
};

export const odsSheets = (files: Files): ReadonlyArray<Sheet> => {
  const sheets: Array<Sheet> = [];
  const hiddenStyles = new Set<string | undefined>();
  let grid: ReturnType<typeof gridWriter> | undefined;
  let cells: Array<readonly [column: number, text: string, isSum: boolean]> = [];
  let [style, rowAttributes, cell]: [Attributes, Attributes, Attributes] = [{}, {}, {}];
  let [row, column, total, shown, isShown, isComment] = [1, 1, 0, "", false, false];

  const startSheet = (attributes: Attributes) => {
    const rows: Array<Row> = [];
    const own = gridWriter((each) => {
      total += each.cells.length;
      if (total > MAX_CELLS) throw new OfficeProblem(`has more cells than the limit of ${MAX_CELLS / 1e6} million.`);
      rows.push(each);
    });
    [grid, row] = [own, 1];
    sheets.push({
      name: attributes["table:name"] ?? "",
      hidden: hiddenStyles.has(attributes["table:style-name"]),
      read: (onRow) => (rows.forEach((each) => onRow(each)), own.remarks()),
    });
  };

  const endCell = () => {
    const [text, times] = [cellText(cell, shown.trim()), countIn(cell["table:number-columns-repeated"])];
    const spanned = countIn(cell["table:number-rows-spanned"]);
    if (spanned > 1) grid?.merge({ column, top: row, bottom: row + spanned - 1 });
    for (let at = 0; text !== "" && at < times && cells.length <= MAX_SHEET_COLUMNS; at++)
      cells.push([column + at, text, sumsOwnColumn(cell["table:formula"], column, row)]);
    column += times;
  };

  const endRow = () => {
    const times = countIn(rowAttributes["table:number-rows-repeated"]);
    for (let at = 0; cells.length > 0 && at < Math.min(times, MAX_SHEET_ROWS + 1); at++) {
      for (const each of cells) grid?.cell(...each);
      grid?.endRow(row + at, rowAttributes["table:visibility"] !== undefined);
    }
    row += times;
  };

  readXml(files("content.xml"), {
    open(name, attributes) {
      if (name === "style") style = attributes;
      else if (name === "table-properties" && attributes["table:display"] === "false")
        hiddenStyles.add(style["style:name"]);
      else if (name === "table") startSheet(attributes);
      else if (name === "table-row") [rowAttributes, cells, column] = [attributes, [], 1];
      else if (name === "table-cell" || name === "covered-table-cell") [cell, shown] = [attributes, ""];
      else if (name === "annotation") isComment = true;
      else if ((name === "p" || name === "s") && !isComment) [isShown, shown] = [true, `${shown} `];
    },
    text: (text) => void (isShown && (shown += text)),
    close(name) {
      if (name === "p") isShown = false;
      else if (name === "annotation") isComment = false;
      else if (name === "table-cell" || name === "covered-table-cell") endCell();
      else if (name === "table-row") endRow();
    },
  });
  if (sheets.length === 0) throw new OfficeProblem("is not an OpenDocument spreadsheet: it has no sheet.");
  return sheets;
};
