// The cells of a column of secrets, in a table that is quoted as text: delimited, HTML or SQL.
import { isPlaceholder } from "./literals.ts";
import { isSecretColumn, NAME_HINT } from "./names.ts";

/** Told of a line and of the parts of it that are secret. */
export type Report = (line: string, secrets: ReadonlyArray<string>) => void;

/** Follows one structure through a text's lines. While it is not `inside`, only a line that opens one matters to it. */
export interface Follower {
  step(line: string): void;
  inside(): boolean;
}

export interface Header {
  readonly separator: string;
  readonly width: number;
  readonly secret: ReadonlyArray<number>;
  /** In a table of settings, the column `value`. A cell of it is secret if one before it is a secret's name. */
  readonly value: number;
}

const HINT = new RegExp(`${NAME_HINT}|value`, "i");
const SEPARATORS = [",", "\t", ";", "|"];
const COLUMN_NAME = /^[-+#\uFEFF ]*"?(?:\p{L}[\p{L}\d _./()#-]{0,40}|_\w+)?"?\s*$/u;

/** The cells of a row as they are written, so that each can be found in its line again. */
const cellsOf = (line: string, separator: string) => {
  const cells = [""];
  for (const [at, part] of line.split('"').entries()) {
    const [first, ...others] = at % 2 === 0 ? part.split(separator) : [part];
    cells.push(`${cells.pop()}${at > 0 ? '"' : ""}${first}`);
    for (const other of others) cells.push(other);
  }
  return cells;
};

/** The header that a line is, if it has a column of secrets. */
const headerOf = (line: string): Header | undefined => {
  for (const separator of SEPARATORS.filter((each) => line.includes(each))) {
    const names = cellsOf(line, separator);
    if (names.filter((name) => name.trim() !== "").length < 2 || !names.every((name) => COLUMN_NAME.test(name)))
      continue;
    const secret = names.flatMap((name, at) => (isSecretColumn(name) ? [at] : []));
    const value = names.findIndex((name) => /^\W*value\W*$/i.test(name));
    if (secret.length > 0 || value > 0) return { separator, width: names.length, secret, value };
  }
  return undefined;
};

/** A row that merely mentions a password is no header: it has a row of the same width above it. */
export const headerUnder = (previous: string, line: string) => {
  const header = HINT.test(line) ? headerOf(line) : undefined;
  const above = header ? cellsOf(previous, header.separator) : [];
  // A spreadsheet pads a title with empty cells.
  const isRow = above.length === header?.width && above.filter((cell) => cell.trim() !== "").length > 1;
  return isRow ? undefined : header;
};

/** The secret cells of a row, or nothing if the line is no row of this table. A row may have been cut at one end. */
export const secretCells = (line: string, { separator, width, secret, value }: Header) => {
  if (line.startsWith("@@ ")) return undefined;
  const cells = cellsOf(line.replace(/^[-+]/, ""), separator);
  if (cells.length !== width && (cells.length === 1 || !line.includes("…"))) return undefined;
  const lost = /^[-+ ]?…/.test(line) ? width - cells.length : 0;
  const isNamed = value > 0 && cells.slice(0, value).some(isSecretColumn);
  return (isNamed ? [...secret, value] : secret)
    .map((at) => (cells[at - lost] ?? "").trim().replace(/^"(.*)"$/, "$1"))
    .filter((cell) => /[^-:=]/.test(cell) && !isSecretColumn(cell));
};

/** The cells under a header such as `user,password`. */
export const delimitedColumns = (report: Report): Follower => {
  let header: Header | undefined;
  let previous = "";
  return {
    inside: () => header !== undefined,
    step(line) {
      const cells = header && secretCells(line, header);
      if (cells) report(line, cells);
      else if (!/^(?:[-+=| :]*|@@.*|\[\d.*|…)\r?$/.test(line)) header = headerUnder(previous, line);
      previous = line.startsWith("@@ ") ? "" : line;
    },
  };
};

const HTML_PART =
  /<(\/?table|tr|t[hd])\b[^<>]{0,500}>(?:\s{0,80}<(?:code|b|strong|span|p)\b[^<>]{0,200}>){0,3}([^<]*)/gi;

/** The cells of an HTML table whose first row names a column of secrets. */
export const htmlColumns = (report: Report): Follower => {
  let table: { readonly secret: Set<number>; row: number; column: number } | undefined;
  return {
    inside: () => table !== undefined && (table.row <= 1 || table.secret.size > 0),
    step(line) {
      if (!line.includes("<")) return;
      const found: Array<string> = [];
      for (const [, name = "", content = ""] of line.matchAll(HTML_PART)) {
        const [tag, cell] = [name.toLowerCase(), content.trim()];
        if (tag.endsWith("table")) table = tag === "table" ? { secret: new Set(), row: 0, column: 0 } : undefined;
        else if (table && tag === "tr") [table.row, table.column] = [table.row + 1, 0];
        else if (table) {
          if (table.row > 1 && table.secret.has(table.column)) found.push(cell);
          if (table.row <= 1 && isSecretColumn(cell)) table.secret.add(table.column);
          table.column++;
        }
      }
      if (found.length > 0) report(line, found);
    },
  };
};

const INSERT = /\bINSERT INTO [^\s(]{1,200} ?\(([^()]{1,4000})\)/i;
const TUPLE = /\(((?:'(?:[^'\\]|\\.){0,4096}'|\([^()]{0,200}\)|[^'()]){1,2000})\)/g;
const SQL_VALUE = /(?:'(?:[^'\\]|\\.)*'|\([^()]*\)|[^',])+/g;

/** The literals that an `INSERT` gives for a column of secrets. */
export const insertedColumns = (report: Report): Follower => {
  let secret: ReadonlyArray<number> = [];
  return {
    inside: () => secret.length > 0,
    step(line) {
      const names = INSERT.exec(line)?.[1]?.split(",");
      if (names) secret = names.flatMap((name, at) => (isSecretColumn(name) ? [at] : []));
      else if (!/^[-+\s]*(?:VALUES|\(|$)/i.test(line)) secret = [];
      if (secret.length === 0) return;
      const literals = [...line.matchAll(TUPLE)].flatMap(([, tuple = ""]) => {
        const values = tuple.match(SQL_VALUE) ?? [];
        return secret.flatMap((at) => /'(.{3,})'/.exec(values[at] ?? "")?.[1] ?? []);
      });
      report(
        line,
        literals.filter((literal) => !isPlaceholder(literal)),
      );
    },
  };
};
