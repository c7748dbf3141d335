import { folded } from "./cells.ts";

export const literal = (text: string) => `'${text.replaceAll("'", "''").replaceAll("\0", " ")}'`;

export const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** Equal for `Unit Price`, `unit_price` and `unitPrice`. */
const squashed = (name: string) =>
  folded(name)
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "");

const withoutBrackets = (name: string) => name.replace(/[([].*/, "");

/** The one name that is surely meant: spelled otherwise, without its unit, or in the singular or the plural. */
export const nameMeant = (written: string, names: ReadonlyArray<string>) => {
  const wanted = squashed(written);
  const ways: ReadonlyArray<(name: string) => boolean> = [
    (name) => name.toLowerCase() === written.toLowerCase(),
    (name) => squashed(name) === wanted,
    (name) => squashed(withoutBrackets(name)) === wanted,
    (name) => squashed(name).replace(/s$/, "") === wanted.replace(/s$/, ""),
    (name) => name.split(/[^\p{L}\p{N}]+/u).some((word) => squashed(word) === wanted),
  ];
  const [found, rival] = ways.map((way) => names.filter(way)).find(({ length }) => length > 0) ?? [];
  return rival === undefined ? found : undefined;
};

/** A file's or a sheet's name as SQL can write it with no quotes. */
export const tableName = (name: string) =>
  name
    .normalize("NFC")
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_")
    .replace(/^_+|_+$/g, "") || "t";
