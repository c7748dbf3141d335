import type { Query } from "../reply/selection.ts";
import { focusWords } from "../text/words.ts";
import type { Scan } from "./scan.ts";

const SIGNIFICANT_DIGITS = 15;

/** As the spreadsheet shows it: it stores 19.99 as 19.989999999999998. */
const numberText = (number: number) =>
  Number.isInteger(number) ? String(number) : String(Number(number.toPrecision(SIGNIFICANT_DIGITS)));

/** A time with no date is stored on the last days of 1899. */
const dateText = (date: Date) => {
  if (Number.isNaN(date.getTime())) return "";
  const iso = new Date(Math.round(date.getTime() / 1000) * 1000).toISOString().replace(".000Z", "");
  return iso.startsWith("1899-12-3") ? iso.slice(11) : iso.replace(/T00:00:00$/, "");
};

const cellText = (cell: unknown) => {
  if (typeof cell === "number") return numberText(cell);
  if (typeof cell === "boolean") return String(cell);
  if (cell instanceof Date) return dateText(cell);
  const text = typeof cell === "string" ? cell.replace(/[\r\n]+/g, " ") : "";
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
};

/** A sheet's row as one line of CSV, so that line numbers are row numbers. */
export const sheetLine = (cells: ReadonlyArray<unknown>) => `${cells.map(cellText).join(",")}\n`;

/** The sheet that a query is about comes first: by its name, then its columns and values, its matching rows, its size. */
export const byRelevance = <A extends { readonly sheet: string | undefined; readonly scan: Scan }>(
  tables: ReadonlyArray<A>,
  { task, terms }: Query,
) => {
  const asked = new Set(focusWords([task, ...terms].join(" ")));
  const signals = ({ sheet = "", scan: { mentions, ranked, profile } }: A) => {
    const name = focusWords(sheet);
    const isNamed = terms.includes(sheet) ? 100 : name.length > 0 && name.every((word) => asked.has(word)) ? 1.5 : 0;
    const columns = mentions.filter(({ inFull, values }) => inFull || values.length > 0).length;
    return [isNamed + columns, Math.sign(ranked[0]?.score ?? 0), profile.rows];
  };
  return tables
    .map((table) => ({ table, own: signals(table) }))
    .sort((a, b) => b.own.map((signal, at) => signal - (a.own[at] ?? 0)).find((gap) => gap !== 0) ?? 0)
    .map(({ table }) => table);
};
