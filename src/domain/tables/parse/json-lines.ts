import { Predicate } from "effect";
import { detached, lineSplitter } from "../../text/lines.ts";
import { columnNames } from "./header.ts";
import { MAX_ROW_CHARS, oddity, type RowSink, rowTooLong, type TableParser } from "../row.ts";

/** Objects keyed by id would otherwise add columns without end. */
const MAX_KEYS = 2000;
const MAX_DEPTH = 4;
const LONG_INTEGER = /[:,[]\s?-?\d{16}/;

/** Keeps the digits of an integer that a double would round. */
const keepDigits = (_key: string, value: unknown, context?: { source?: string }) =>
  typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? (context?.source ?? value) : value;

/** Python writes `NaN` and `Infinity`, which JSON lacks. Strings are matched only to be passed over. */
const withoutBareNumbers = (json: string) =>
  /NaN|Infinity/.test(json)
    ? json.replace(/"(?:[^"\\]+|\\.)*"?|NaN|-?Infinity/g, (found) => (found.startsWith('"') ? found : `"${found}"`))
    : json;

const cellOf = (value: unknown) => (typeof value === "string" ? value : value === null ? "" : JSON.stringify(value));

/** One object a line. Nested objects become columns with dotted names; a list is one cell of JSON. */
export const jsonLinesParser = (sink: RowSink): TableParser => {
  const columns = new Map<string, number>();
  const invalid = oddity((lines) => `${lines}: not one JSON object, so not counted.`);
  let hasMoreKeys = false;
  let [text, line] = ["", 0];

  const columnOf = (name: string) => {
    if (columns.size >= MAX_KEYS) return void (hasMoreKeys = true);
    columns.set(detached(name), columns.size);
    return columns.size - 1;
  };

  const flatten = (object: Record<string, unknown>, prefix: string, depth: number, cells: Array<string>) => {
    for (const key in object) {
      const value = object[key];
      if (depth < MAX_DEPTH && Predicate.isObject(value)) {
        flatten(value, `${prefix}${key}.`, depth + 1, cells);
        continue;
      }
      const column = columns.get(prefix + key) ?? columnOf(prefix + key);
      if (column === undefined) continue;
      while (cells.length < column) cells.push("");
      cells[column] = cellOf(value);
    }
    return cells;
  };

  const parseCells = () => {
    // A thrown error costs as much as a hundred parsed lines.
    if (!/^\s*\{/.test(text)) return undefined;
    try {
      const json = withoutBareNumbers(text.trimEnd().replace(/,$/, ""));
      return flatten(JSON.parse(json, LONG_INTEGER.test(json) ? keepDigits : undefined), "", 1, []);
    } catch {
      return undefined;
    }
  };

  const flush = () => {
    if (text.trim() === "") return;
    const cells = parseCells();
    if (cells) return sink.row({ cells, start: line, end: line, text });
    invalid.at(line);
    sink.aside?.({ cells: [], start: line, end: line, text });
  };

  const lines = lineSplitter((piece, number) => {
    if (number !== line) {
      flush();
      text = "";
      line = number;
    }
    text += piece;
    if (text.length > MAX_ROW_CHARS) throw rowTooLong(line);
  });

  return {
    push: lines.push,
    end() {
      lines.end();
      flush();
      const keysNote = hasMoreKeys ? [`Only the first ${MAX_KEYS} distinct keys are columns.`] : [];
      const names = columnNames([...columns.keys()], columns.size);
      return { names, header: undefined, likelyMark: ".", notes: [...invalid.notes(), ...keysNote] };
    },
  };
};
