// One column on its way from text to typed and masked values. A sample gives it a format, and each load reviews that.
import { isSecretColumn } from "../../domain/secrets/names.ts";
import { cellSql, maskedTexts } from "../../domain/tables/cell-shortcuts.ts";
import { EMPTY_TEXT } from "../../domain/tables/cells.ts";
import { cellCounts, hasValue, type Sample, type SampledColumn } from "../../domain/tables/column-cells.ts";
import { formatOf, readCell, type Seen, type Typed } from "../../domain/tables/column-format.ts";
import { maskedNested } from "../../domain/tables/records.ts";
import type { Doubted } from "../../domain/tables/result.ts";
import type { CellReader, Database } from "./database.ts";
import type { Fields } from "./part.ts";

export interface TableColumn extends Doubted {
  /** Its place in a row of the file. */
  readonly index: number;
}

/** A column's format is reviewed after this many unusual cells, and again whenever they have doubled. */
const FIRST_REVIEW = 4096;
const MAX_REMEMBERED_CELLS = 4096;
const [MAX_MEMBERS, MAX_MEMBER_CHARS, MIN_REPEATS] = [1000, 200, 5];

/** The sample seems to have all of the column's values. */
const isClosedSet = (seen: ReadonlyMap<string, Seen>, rows: number) =>
  seen.size <= Math.min(MAX_MEMBERS, rows / MIN_REPEATS) &&
  seen.keys().every(({ length }) => length <= MAX_MEMBER_CHARS) &&
  [...seen.values()].filter(({ count }) => count === 1).length * 50 <= seen.size;

export const typedColumn = (sampled: SampledColumn, { rows, sample }: Sample, fields: Fields | undefined) => {
  const { name, index, hasCopies, hasGaps } = sampled;
  const [isSampled, isDeclaredText] = [rows > sample.length, fields?.declaredText?.has(index)];
  const typed = (seen: ReadonlyMap<string, Seen>) => {
    const { format, remarks }: Typed =
      fields?.nested?.has(index) && !isSecretColumn(name)
        ? { format: { type: "nested", sql: "JSON" }, remarks: [] }
        : formatOf(name, [...seen.values()], { ...sampled, isDeclaredText });
    return { format, seen, remarks: [...sampled.doubts, ...remarks] };
  };
  const column = { name, index, hasCopies, hasGaps, invalid: 0, ...typed(sampled.seen) };
  /** Every cell has been seen, so the format is final. */
  let isSettled = !isSampled || column.format.type === "secret";
  /** As an enum, a text takes a sixteenth of the memory. */
  let isEnum = isClosedSet(sampled.seen, sample.length);

  /** One load of the column. The cells that no shortcut reads are counted, since they may change its format. */
  const pass = (database: Database, cell: string, restart: () => never) => {
    const { format, seen } = column;
    const [odd, remembered] = [cellCounts(), new Map<string, string | undefined>()];
    let [calls, invalid, nextReview] = [0, 0, FIRST_REVIEW];
    const isListed = isSampled && format.type === "text" && !format.isUndecided && (isEnum || format.isCategory);
    const listed = isListed ? maskedTexts([...seen.keys()].map((each) => readCell(format, each))) : [];
    const members = new Set(listed.filter((value) => value !== undefined));
    const asEnum = isEnum && members.size > 0;

    /** Whether the format changed. Each cell of the sample stands for its share of the table. */
    const review = () => {
      if (isSettled || (odd.seen.size === 0 && seen === sampled.seen)) return false;
      const weight = Math.max(1, Math.round((rows - calls) / sample.length));
      const usual = [...sampled.seen].map(([text, each]) => [text, { ...each, count: each.count * weight }] as const);
      // A cell that changed the format in an earlier pass may now be read by a shortcut.
      const earlier = [...seen].filter(([text]) => readCell(format, text) !== undefined);
      Object.assign(column, typed(new Map([...earlier, ...usual, ...odd.seen])));
      return JSON.stringify(column.format) !== JSON.stringify(format);
    };

    const valueOf = (text: string) => {
      if (isDeclaredText && format.type === "text") return text === EMPTY_TEXT ? "" : text || undefined;
      if (remembered.has(text)) return remembered.get(text);
      const value = text === EMPTY_TEXT ? undefined : readCell(format, text);
      if (remembered.size < MAX_REMEMBERED_CELLS) remembered.set(text, value);
      return value;
    };

    const read: CellReader = (cells) => {
      const values = format.sql === "VARCHAR" ? maskedTexts(cells.map(valueOf)) : cells.map(valueOf);
      for (const [at, written] of cells.entries()) {
        const text = written.trim();
        if (!hasValue(text)) continue;
        if (values[at] === undefined) invalid++;
        if (!isSettled) odd.add(text, sampled.seen.get(text)?.line);
      }
      if ((calls += cells.length) >= nextReview) {
        nextReview = calls * 2;
        if (review()) restart();
      }
      if (asEnum && values.some((value) => value !== undefined && !members.has(value))) {
        isEnum = false;
        restart();
      }
      return values;
    };

    const slowly = database.through(format.type === "nested" ? maskedNested : read, cell);
    const known = { examples: isSampled ? [...seen.keys()] : undefined, members: [...members], asEnum };
    return {
      sql: `${cellSql(cell, format, slowly, known)} AS c${index}`,
      review,
      settle: () => void ([column.invalid, isSettled] = [invalid, true]),
    };
  };

  const isCompact = () => /^(?:number|date|time|boolean)$/.test(column.format.type) || isEnum;
  return Object.assign(column, { pass, isCompact });
};
