// What a caller who has not seen a table means by a name or a value that the table lacks.
import { distance } from "fastest-levenshtein";
import { folded } from "./cells.ts";
import { MONEY, QUANTITY, stemsOf } from "./question-words.ts";
import type { Doubted } from "./result.ts";
import type { Inspected } from "./sql-fence.ts";

/** Among more values than this, one that is spelled nearly alike is another name. */
export const MAX_GUESSED_VALUES = 18;

type Way = (name: string) => boolean;

/** Equal for `Unit Price`, `unit_price` and `unitPrice`. */
const squashed = (name: string) =>
  folded(name)
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The match of the first way that has any, if it has only one. */
const onlyMatch = (names: ReadonlyArray<string>, ways: ReadonlyArray<Way>) => {
  const [found, rival] =
    ways
      .values()
      .map((way) => names.filter(way))
      .find(({ length }) => length > 0) ?? [];
  return rival === undefined ? found : undefined;
};

const sureWays = (written: string): ReadonlyArray<Way> => {
  const [wanted, stems] = [squashed(written), stemsOf(written)];
  return [
    (name) => name.toLowerCase() === written.toLowerCase(),
    (name) => squashed(name) === wanted,
    (name) => squashed(name.replace(/[([].*/, "")) === wanted,
    (name) => stemsOf(name).join() === stems.join(),
    (name) => stems.length > 0 && stems.every((stem) => stemsOf(name).includes(stem)),
  ];
};

/** `canceled` for `cancelled`, but never `week_1` for `week_2`. */
const isMisspelling = (written: string, real: string) =>
  written.length > 5 &&
  written.replace(/\D/g, "") === real.replace(/\D/g, "") &&
  distance(squashed(written), squashed(real)) <= (written.length > 9 ? 2 : 1);

/** The one name that is the same but for its spelling, its unit or further words. */
export const nameMeant = (written: string, names: ReadonlyArray<string>) => onlyMatch(names, sureWays(written));

/** Failing that, the one column that has the values it is compared with, or a word or the kind of the name. */
export const columnGuessed = (written: string, columns: ReadonlyArray<Doubted>, query?: Inspected) => {
  const values = query?.comparisons.filter(({ column }) => column === written).map(({ text }) => text) ?? [];
  // A name that is only shown or grouped by may be the one column of categories that the query has no other use for.
  const isLeftOver = ({ name, format, seen }: Doubted) =>
    query?.onlyShown.has(written.toLowerCase()) === true &&
    !query.names.has(name.toLowerCase()) &&
    format.type === "text" &&
    seen.size > 1 &&
    seen.size < MAX_GUESSED_VALUES &&
    seen.values().every(({ count }) => count > 1);
  const stems = stemsOf(written);
  const whose = (test: (column: Doubted) => boolean) => (name: string) =>
    columns.some((column) => column.name === name && test(column));
  const holds = ({ seen, format }: Doubted) =>
    format.type === "text" && [...seen.keys()].some((cell) => values.some((value) => folded(value) === folded(cell)));
  const isLike = (kind: RegExp) =>
    whose(({ name, format }) => format.type === "number" && kind.test(written) && kind.test(name));
  return onlyMatch(
    [...new Set(columns.map(({ name }) => name))],
    [
      ...sureWays(written),
      whose(holds),
      (name) => isMisspelling(written, name),
      (name) => stemsOf(name).length > 0 && stemsOf(name).every((stem) => stems.includes(stem)),
      (name) => written.length > 3 && squashed(name).includes(squashed(written)),
      whose(({ format }) => format.type === "date" && /date|time|_(?:at|on)$/i.test(written)),
      isLike(MONEY),
      isLike(QUANTITY),
      (name) =>
        !/id$/i.test(written) &&
        stems.some((stem) => stem.length > 3 && stem !== "name" && stemsOf(name).includes(stem)),
      whose(isLeftOver),
    ],
  );
};

/** The one value that differs only in letter case, in its ending or by a slip. */
export const valueGuessed = (written: string, values: ReadonlyArray<string>) =>
  onlyMatch(values, [
    (value) => folded(value) === folded(written),
    (value) => /^[\p{L} _-]+$/u.test(written) && stemsOf(value).join() === stemsOf(written).join(),
    (value) => values.length < MAX_GUESSED_VALUES && isMisspelling(written, value),
  ]);
