import { UNCOMPUTED } from "../cells/values.ts";
import { csvCell, type NumberStyle, textGatherer } from "./cells.ts";
import { type Attributes, OfficeProblem, readXml } from "../../office/xml.ts";

/** What the cells of every sheet refer to. */
export interface Shared {
  readonly strings: ReadonlyArray<string>;
  styleAt(index: string | undefined): NumberStyle;
}

const [MAX_ROWS, MAX_COLUMNS] = [1_048_576, 16_384];
/** `AB12` is in the 28th column. */
const columnOf = (reference: string) => {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column;
};

const cellText = ({ t: type = "n", s: style }: Attributes, stored: string, hasFormula: boolean, shared: Shared) => {
  if (stored === "") return hasFormula && type !== "str" ? UNCOMPUTED : "";
  // Some writers put text, such as `1,5`, where a number belongs.
  if (type === "n" && !Number.isNaN(Number(stored))) return shared.styleAt(style)(stored.trim());
  if (type === "s") return shared.strings[Number(stored)] ?? "";
  return type === "b" ? String(stored === "1") : csvCell(stored);
};

/** Writes a sheet as CSV. Rows are as wide as the widest before them, since a sheet leaves out empty cells. */
export const writeSheet = (xml: Iterable<string>, shared: Shared, write: (text: string) => void) => {
  const gatherer = textGatherer();
  let cells: Array<string> = [];
  let cell: Attributes = {};
  let hasFormula = false;
  let [row, column, written, width] = [0, 0, 0, 0];

  const endCell = () => {
    const text = cellText(cell, gatherer.take(), hasFormula, shared);
    if (text === "") return;
    if (column > MAX_COLUMNS || row > MAX_ROWS) throw new OfficeProblem("has a cell outside of any sheet's grid.");
    cells[column - 1] = text;
  };

  const endRow = () => {
    if (cells.length === 0) return;
    cells.length = width = Math.max(width, cells.length);
    write(`${"\n".repeat(Math.max(0, row - written - 1))}${cells.join(",")}\n`);
    [cells, written] = [[], row];
  };

  readXml(xml, {
    open(name, attributes) {
      gatherer.open(name);
      if (name === "f") hasFormula = true;
      else if (name === "row") [row, column] = [Number(attributes.r) || row + 1, 0];
      else if (name === "c")
        [cell, column, hasFormula] = [attributes, columnOf(attributes.r ?? "") || column + 1, false];
    },
    text: gatherer.text,
    close(name) {
      gatherer.close(name);
      if (name === "c") endCell();
      else if (name === "row") endRow();
    },
  });
};
