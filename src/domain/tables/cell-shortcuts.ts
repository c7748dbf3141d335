// `readCell` is the rule for every cell, but a call from DuckDB into it is slow. A shortcut lets DuckDB read by itself
// the cells that are written like those of the sample. Any other cell still goes to `readCell`.
import { maskSecrets } from "../secrets/mask.ts";
import { NAME_HINT } from "../secrets/names.ts";
import { readNumber } from "./cells.ts";
import { type Format, readCell } from "./column-format.ts";
import { MONEY, QUANTITY } from "./question-words.ts";
import { literal } from "./sql-text.ts";

interface Shortcut {
  /** SQL that is true of the cells that `value` reads. */
  readonly when: string;
  readonly value: string;
}

const { raw } = String;

/** Up to this many comparisons are quicker than a cast to an enum. */
const FEW_MEMBERS = 6;

/** Text that masking could change has one of these: a telling word, a long run like a key's, a login in a URL or a command. */
const MAY_HOLD_SECRET = raw`${NAME_HINT}|bearer|login|identified|[A-Za-z0-9+/_=-]{20}|:[^ ]*@| -[a-z-]`;
const MAY_HOLD_SECRET_HERE = new RegExp(MAY_HOLD_SECRET, "i");
const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
/** Words of printable ASCII and composed Latin, Greek, Cyrillic or CJK letters, which `plainText` leaves as they are. */
const LETTER = raw`!-<>-~\x{a1}-\x{24f}\x{386}-\x{482}\x{4e00}-\x{9fff}`;
const PLAIN_TEXT = `[${LETTER}](?:[ =${LETTER}]*[=${LETTER}])?`;

const escaped = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, raw`\$&`);
const matches = (cell: string, pattern: string) => `regexp_full_match(${cell}, ${literal(pattern)})`;

const numberShortcut = (cell: string, format: Format & { type: "number" }, sample: ReadonlyArray<string>) => {
  const { mark, scale, sql } = format;
  if (mark === ":") return undefined;
  const numbers = sample.filter((text) => readNumber(text, mark));
  const [, before = "", after = ""] =
    numbers.map((text) => /^([^\d(+-]*)\d(?:[\d.,' ]*\d)?([^\d).,-]*)$/.exec(text)).find(Boolean) ?? [];
  const group = numbers
    .map((text) => /\d(\D)\d{3}(?!\d)/.exec(text)?.[1])
    .find((found) => found && found !== mark && /[.,' \u00a0\u202f]/.test(found));
  // At most nine digits here and nine decimals, so that every such number fits its type.
  const digits = sql === "BIGINT" ? 17 : 8;
  const whole = raw`(?:0|[1-9]\d{0,${digits}}${group ? raw`|[1-9]\d{0,2}(?:${escaped(group)}\d{3}){1,2}` : ""})`;
  const fraction = scale > 0 ? raw`(?:${escaped(mark)}\d{1,${scale}})?` : "";
  const bare = [before, after, group].reduce(
    (text, part) => (part ? `replace(${text}, ${literal(part)}, '')` : text),
    cell,
  );
  return /[.,]/.test(before)
    ? undefined
    : {
        when: matches(cell, `-?${escaped(before)}${whole}${fraction}${escaped(after)}`),
        value: `CAST(${mark === "," && scale > 0 ? `replace(${bare}, ',', '.')` : bare} AS ${sql})`,
      };
};

const dateShortcut = (cell: string, format: Format & { type: "date" }, sample: ReadonlyArray<string>) => {
  const example = sample.find((text) => readCell(format, text)) ?? "";
  const [, separator] = /^\d\d?([-/.])\d\d?\1\d{4}$/.exec(example) ?? [];
  if (separator) {
    const order = format.order === "day_first" || separator === "." ? ["%d", "%m", "%Y"] : ["%m", "%d", "%Y"];
    const value = `CAST(try_strptime(${cell}, '${order.join(separator)}') AS ${format.sql})`;
    return {
      when: `${matches(cell, [raw`\d\d?`, raw`\d\d?`, raw`[1-9]\d{3}`].join(escaped(separator)))} AND ${value} IS NOT NULL`,
      value,
    };
  }
  if (!/^\d{4}-/.test(example)) return undefined;
  // DuckDB would move a time to UTC, so its offset is cut off.
  const [offset = ""] = /(?<=:\d\d(?:\.\d+)?)(?:Z|[+-]\d\d:\d\d)$/.exec(example) ?? [];
  const time =
    format.sql === "DATE" ? "" : raw`(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?${escaped(offset)})?`;
  const value = `TRY_CAST(${offset ? `regexp_replace(${cell}, ${literal(`(:.*)${escaped(offset)}$`)}, '\\1')` : cell} AS ${format.sql})`;
  return { when: `${matches(cell, raw`[1-9]\d{3}-\d\d-\d\d${time}`)} AND ${value} IS NOT NULL`, value };
};

export const mayHoldSecret = (text: string) => MAY_HOLD_SECRET_HERE.test(text);

export const maskedTexts = (texts: ReadonlyArray<string | undefined>) => {
  const suspects = [...new Set(texts)].filter((text) => text !== undefined && mayHoldSecret(text));
  const masked = new Map(maskSecrets(suspects).map((text, at) => [suspects[at], text]));
  return texts.map((text) => masked.get(text) ?? text);
};

/** SQL that is true of a text in which masking would change nothing. */
export const holdsNoSecret = (text: string) =>
  `(NOT regexp_matches(${text}, ${literal(MAY_HOLD_SECRET)}, 'i') OR ${matches(text, UUID)})`;

const shortcutFor = (cell: string, format: Format, sample: ReadonlyArray<string>): Shortcut | undefined => {
  if (format.type === "number") return numberShortcut(cell, format, sample);
  if (format.type === "date") return dateShortcut(cell, format, sample);
  if (format.type === "boolean") return { when: matches(cell, "(?i)true|false"), value: `CAST(${cell} AS BOOLEAN)` };
  if (format.type !== "text" || format.isUndecided) return undefined;
  return { when: `${matches(cell, PLAIN_TEXT)} AND ${holdsNoSecret(cell)}`, value: cell };
};

const nestedShortcut = (cell: string): Shortcut => ({
  when: `left(${cell}, 1) IN ('[', '{') AND json_valid(${cell}) AND NOT contains(${cell}, '\\u') AND ${holdsNoSecret(cell)}`,
  value: `${cell}::JSON`,
});

interface Known {
  /** Cells of a table that is too large for every cell to go to `readCell`. */
  readonly examples: ReadonlyArray<string> | undefined;
  /** The values of a category, and whether it may have no others. */
  readonly members: ReadonlyArray<string>;
  readonly asEnum: boolean;
}

/** SQL for the value of the text `cell`. `slowly` is SQL that calls `readCell`. */
export const cellSql = (cell: string, format: Format, slowly: string, { examples, members, asEnum }: Known) => {
  // An enum sorts as it is listed, and a text by its bytes.
  const list = members.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))).map(literal);
  const type = asEnum ? `ENUM(${list.join(", ")})` : format.type === "nested" ? "JSON" : format.sql;
  const after = (...shortcuts: ReadonlyArray<Shortcut | undefined>) => {
    const cases = [...shortcuts, { when: `${cell} <> ''`, value: `TRY_CAST(${slowly} AS ${type})` }];
    return `CASE ${cases.flatMap((each) => (each ? `WHEN ${each.when} THEN ${each.value}` : [])).join(" ")} END`;
  };
  if (format.type === "nested") return after(nestedShortcut(cell));
  if (list.length === 0) return after(examples && shortcutFor(cell, format, examples));
  if (!asEnum) return after({ when: `${cell} IN (${list.join(", ")})`, value: cell });
  return list.length <= FEW_MEMBERS
    ? after(...list.map((each) => ({ when: `${cell} = ${each}`, value: `${each}::${type}` })))
    : `coalesce(TRY_CAST(${cell} AS ${type}), ${after()})`;
};

/**
 * How DuckDB's CSV reader can parse a column by itself, which costs next to nothing. `value` fails on a cell that the
 * column's type would change. The reader drops the zeros of `007`, so it gets only amounts. It takes `0.5` for 5 where
 * points group thousands, so it gets those only if the file's own total will confirm them.
 */
export const parsingOf = (
  cell: string,
  { name, format }: { name: string; format: Format },
  sample: ReadonlyArray<string>,
  hasTotal: boolean,
) => {
  const allMatch = (form: RegExp) => sample.every((text) => form.test(text));
  const checked = (fits: string, value: string) =>
    `CASE WHEN ${fits} THEN ${value} WHEN ${cell} IS NOT NULL THEN error('') END`;
  if (format.type === "date" && allMatch(/^(?:\d{4}-\d\d-\d\d)?$/))
    return { type: "DATE", options: "", value: checked(`${cell} > '1900-01-01'`, `${cell}::${format.sql}`) };
  if (format.type !== "number" || format.mark === ":" || !/^(?:BIGINT|DOUBLE|DECIMAL\(18)/.test(format.sql))
    return undefined;
  const [group, isGrouped] = [format.mark === "." ? "," : ".", !allMatch(RegExp(`^-?[\\d${format.mark}]*$`))];
  const isAmount = format.scale > 0 || MONEY.test(name) || QUANTITY.test(name);
  if (!isAmount || !allMatch(/^(?:-?\d[\d.,]*)?$/) || (isGrouped && !hasTotal)) return undefined;
  const value = `TRY_CAST(${cell} AS ${format.sql})`;
  const largest = `1e${format.sql === "DOUBLE" ? 300 : 15 - format.scale}`;
  return {
    type: "DOUBLE",
    options: `decimal_separator = '${format.mark}', ${isGrouped ? `thousands = '${group}',` : ""}`,
    value: checked(`${value}::DOUBLE = ${cell} AND abs(${cell}) < ${largest}`, value),
  };
};
