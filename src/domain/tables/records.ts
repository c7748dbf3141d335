// JSON as a table: each record is a row, and each of its keys a column.
import { maskSecrets } from "../secrets/mask.ts";
import { certaintyOf, isSecretColumn, MASK } from "../secrets/names.ts";
import { mayHoldSecret } from "./cell-shortcuts.ts";
import { TableError } from "./row.ts";

type Fields = Readonly<Record<string, unknown>>;

/** Objects keyed by id would otherwise add columns without end. */
const MAX_KEYS = 2000;
/** How deep in a file its main array may lie. */
const MAX_DEPTH = 6;
/** An object with fewer values is more likely the sections of a document. */
const MIN_KEYED_RECORDS = 10;
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

export const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** So many closing brackets in a row end a value too deep to write out again. */
export const isTooDeep = (json: string) => json.length > 1000 && /[^\]}][\]}]{500}/.test(json);

/** Keeps the digits of an integer that a double would round. */
const keepDigits = (_key: string, value: unknown, context?: { source?: string }) =>
  typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? (context?.source ?? value) : value;

/** Python writes `NaN` and `Infinity`, which JSON lacks. Strings are matched only to be passed over. */
const withoutBareNumbers = (json: string) =>
  /NaN|Infinity/.test(json)
    ? json.replace(/"(?:[^"\\]+|\\.)*"?|NaN|-?Infinity/g, (found) => (found.startsWith('"') ? found : "null"))
    : json;

/** Undefined if the text is not JSON. */
export const parseJson = (text: string): unknown => {
  // A thrown error costs as much as a hundred parsed lines.
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(
      withoutBareNumbers(text.trimEnd().replace(/,$/, "")),
      LONG_INTEGER.test(text) ? keepDigits : undefined,
    );
  } catch {
    return undefined;
  }
};

/** Under a name such as `token`, only the value's looks can say that it is a secret. */
const isSecretUnder = (key: string, value: unknown) => {
  if (typeof value !== "string" || !mayHoldSecret(key) || certaintyOf(key) === undefined) return false;
  const pair = JSON.stringify({ [key]: value });
  return maskSecrets(pair) !== pair;
};

/** A text of JSON with the values of secret keys masked, and the secrets in its strings. */
const maskedJson = (json: string) => {
  if (!mayHoldSecret(json) && !json.includes("\\u")) return json;
  const byName = (key: string, value: unknown) => {
    if ((value !== null && isSecretColumn(key)) || isSecretUnder(key, value)) return MASK;
    const isSetting =
      isRecord(value) &&
      "value" in value &&
      [value["name"], value["key"]].some((name) => typeof name === "string" && isSecretColumn(name));
    return isSetting ? { ...value, value: MASK } : value;
  };
  return JSON.stringify(maskSecrets(JSON.parse(JSON.stringify(parseJson(json) ?? null, byName))));
};

export const maskedNested = (cells: ReadonlyArray<string>) =>
  cells.map((cell) => (parseJson(cell) === undefined ? JSON.stringify(maskSecrets(cell)) : maskedJson(cell)));

/** Many records, most of whose cells are under keys that most of them have. */
const areAlike = (values: ReadonlyArray<unknown>) => {
  if (values.length < MIN_KEYED_RECORDS || !values.every(isRecord)) return false;
  const keys = values.flatMap((record) => Object.keys(record));
  const columns = [...Map.groupBy(keys, String).values()];
  const shared = columns.filter(({ length }) => length * 2 > values.length).flat();
  return columns.length < MAX_KEYS && shared.length * 2 > keys.length;
};

/** The records that are an object's values, each with its key. All that stands under a secret's name is masked. */
const keyedRecords = (object: Fields): ReadonlyArray<Fields> => {
  const entries = Object.entries(object as Readonly<Record<string, Fields>>);
  const label = entries.some(([, record]) => "key" in record) ? "entry_key" : "key";
  return entries.map(([key, record]) => ({
    [label]: key,
    ...(isSecretColumn(key) ? Object.fromEntries(Object.keys(record).map((name) => [name, MASK])) : record),
  }));
};

/** The tables in a JSON file, each with the keys that lead to it: arrays, then objects of records, the longest first. */
export const recordSetsIn = (root: unknown) => {
  type Found = Array<{ path: ReadonlyArray<string>; records: ReadonlyArray<Fields> }>;
  const [arrays, objects]: [Found, Found] = [[], []];
  const visit = (value: unknown, path: ReadonlyArray<string>) => {
    if (path.some(isSecretColumn) || path.length > MAX_DEPTH) return;
    if (Array.isArray(value) && (path.length === 0 || value.some(isRecord)))
      arrays.push({ path, records: value.map((item: unknown) => (isRecord(item) ? item : { value: item })) });
    if (!isRecord(value)) return;
    if (areAlike(Object.values(value))) objects.push({ path, records: keyedRecords(value) });
    else for (const [key, inner] of Object.entries(value)) visit(inner, [...path, key]);
  };
  visit(root, []);
  const found = [arrays, objects].flatMap((sets) => sets.sort((a, b) => b.records.length - a.records.length));
  if (found.length > 0 || !isRecord(root)) return found;
  const entries = Object.entries(root);
  const isKeyed = entries.length > 1 && entries.every(([key, value]) => isRecord(value) && !isSecretColumn(key));
  return [{ path: [], records: isKeyed ? keyedRecords(root) : [root] }];
};

/** Turns records into cells. An object or a list is one cell of JSON, and its column is `nested`. */
export const recordCells = () => {
  const columns = new Map<string, number>();
  const nested = new Set<number>();
  const cellsOf = (record: Fields) => {
    const cells = [""];
    for (const key in record) {
      const [value, index = columns.size] = [isSecretUnder(key, record[key]) ? MASK : record[key], columns.get(key)];
      if (index >= MAX_KEYS)
        throw new TableError(`The records have more than the limit of ${MAX_KEYS} different keys.`);
      columns.set(key, index);
      while (cells.length < index) cells.push("");
      if (typeof value === "object" && value !== null) nested.add(index);
      cells[index] =
        typeof value === "string" ? value : value === null || value === undefined ? "" : JSON.stringify(value);
    }
    return cells;
  };
  return { cellsOf, nested, labels: () => [...columns.keys()] };
};
