// The tables in a file of text: delimited rows, JSON, JSON lines or a log.
import { statSync } from "node:fs";
import { Stream } from "effect";
import type { JSONVisitor } from "jsonc-parser";
import { logRows } from "../../domain/logs/log-rows.ts";
import { extensionFor } from "../../domain/logs/log-sorts.ts";
import { dateOrderFinder } from "../../domain/logs/log-time.ts";
import { OfficeProblem } from "../../domain/office/xml.ts";
import { kindOf, kindOfContent } from "../../domain/secrets/files.ts";
import { delimitedRows, dialectOf } from "../../domain/tables/delimited.ts";
import { isRecord, isTooDeep, parseJson, recordCells, recordSetsIn } from "../../domain/tables/records.ts";
import { doubt, MAX_ROW_CHARS, rowOf, rowRemarks, rowTooLong } from "../../domain/tables/row.ts";
import { extensionOf, formatOf } from "../../domain/text/formats.ts";
import { lineSplitter } from "../../domain/text/lines.ts";
import type { Source } from "../../services/fs.ts";
import { type Content, MAX_PARTS, MAX_WHOLE_BYTES, saved } from "./part.ts";

const HEAD_CHARS = 131_072;
const NOT_A_RECORD = doubt("not one JSON object, so not counted.");

const chunksOf = (source: Source) => Stream.toAsyncIterable(source.text);

const textOf = async (source: Source, most: number) => {
  let text = "";
  for await (const chunk of chunksOf(source)) if ((text += chunk).length > most) break;
  return text;
};

const encodingDoubts = (source: Source) => [source.doubt?.()].flatMap((text) => (text ? [doubt(text)] : []));

const eachLine = async (source: Source, onLine: (text: string, line: number) => void) => {
  let [text, line] = ["", 0];
  const flush = () => void (text.trim() !== "" && onLine(text, line));
  const lines = lineSplitter((piece, number) => {
    if (number !== line) flush();
    [text, line] = [number === line ? text + piece : piece, number];
    if (text.length > MAX_ROW_CHARS) throw rowTooLong(line);
  });
  for await (const chunk of chunksOf(source)) lines.push(chunk);
  lines.end();
  flush();
};

const delimited = (source: Source, absolute: string, head: string, folder: string): Content => {
  const dialect = dialectOf(head);
  const copy = async () => {
    const path = await saved(chunksOf(source), folder);
    return { absolute: path, size: statSync(path).size, dialect, remarks: encodingDoubts(source) };
  };
  return {
    mark: dialect.delimiter === ";" ? "," : undefined,
    csv: { absolute, size: source.size, dialect, remarks: [], copy },
    async read(onRow) {
      const rows = delimitedRows(dialect, onRow);
      for await (const chunk of chunksOf(source)) rows.push(chunk);
      return [...rows.end(), ...encodingDoubts(source)];
    },
  };
};

const jsonLines = (source: Source): Content => {
  const { cellsOf, ...fields } = recordCells();
  return {
    fields,
    async read(onRow) {
      const remarks = rowRemarks();
      await eachLine(source, (text, line) => {
        const record = parseJson(text);
        const cells = isRecord(record) && !isTooDeep(text) ? cellsOf(record) : [];
        if (cells.length === 0) remarks.add(line, NOT_A_RECORD);
        onRow({ cells, start: line, end: line, text });
      });
      return remarks.all();
    },
  };
};

const LOG_COLUMNS = ["line", "time", "level", "pattern", "message", "fields"];

/** A line's pattern, and the order of day and month, are known only at the end of the log, so it is read twice. */
const log = (source: Source): Content => ({
  fields: { labels: () => LOG_COLUMNS, nested: new Set([5]), declaredText: new Set([2, 3, 4]) },
  async read(onRow) {
    const [first, dates] = [logRows(() => {}), dateOrderFinder()];
    await eachLine(source, (line, number) => (first.step(line, number), dates.step(line, number)));
    const patterns = first.finish(source.size);
    const second = logRows(
      ({ line, time = "", level = "", pattern = -1, message, fields }) =>
        onRow(rowOf([String(line), time, level, patterns[pattern] ?? "", message, JSON.stringify(fields)], line)),
      dates.finish(source.size),
    );
    await eachLine(source, second.step);
    return [];
  },
});

/** Says where a text stops being JSON. The message of `JSON.parse` would quote what may be a secret. */
const refuse = async (text: string): Promise<never> => {
  const { printParseErrorCode, visit } = await import("jsonc-parser");
  const onError: JSONVisitor["onError"] = (code, _offset, _length, line) => {
    throw new OfficeProblem(`is not valid JSON at line ${line + 1}: ${printParseErrorCode(code)}.`);
  };
  visit(text, { onError }, { disallowComments: true, allowEmptyContent: true });
  throw new OfficeProblem("has no JSON array or object.");
};

const json = async (source: Source, head: string): Promise<ReadonlyArray<Content>> => {
  const [first = "", second] = head.trim().split("\n", 2);
  const saysLines = extensionOf(source.path ?? "").endsWith("l") || source.path?.includes(".ndjson");
  if (isRecord(parseJson(first)) && (second !== undefined || saysLines)) return [jsonLines(source)];
  const isTooLarge = source.size > MAX_WHOLE_BYTES;
  const text = isTooLarge ? "" : await textOf(source, MAX_WHOLE_BYTES);
  const root = parseJson(text);
  if (root === undefined && saysLines) return [jsonLines(source)];
  if (isTooLarge || text.length > MAX_WHOLE_BYTES)
    throw new OfficeProblem(`is over the limit of ${MAX_WHOLE_BYTES / 1e6} MB. JSON lines may have any size.`);
  if (root === undefined) return refuse(text);
  return recordSetsIn(root)
    .slice(0, MAX_PARTS)
    .map(({ path, records }) => {
      const { cellsOf, ...fields } = recordCells();
      const read: Content["read"] = async (onRow) => {
        records.forEach((record, at) => onRow(rowOf(cellsOf(record), at + 1)));
        return [];
      };
      return { sheet: path.join("_") || undefined, fields, read };
    });
};

export const textParts = async (source: Source, absolute: string, folder: string): Promise<ReadonlyArray<Content>> => {
  const [head, extension] = [await textOf(source, HEAD_CHARS), extensionOf(source.path ?? "")];
  if (/^(?:csv|tsv|tab)$/.test(extension)) return [delimited(source, absolute, head, folder)];
  if (extension.includes("json")) return json(source, head);
  const [format, looks] = [formatOf(source.path), extensionFor(head)];
  if (format === "log" || looks === "log") return [log(source)];
  if (/^\s*(?:\{\s*"|\[\s*\{)/.test(head)) return json(source, head);
  // Masking such a file takes whole lines and their neighbours, which cells do not have.
  const kind = kindOf(source.path ?? "") ?? kindOfContent(head);
  if (kind !== "text" || (format !== "text" && format !== "table") || looks === "diff")
    throw new OfficeProblem("is not a table. Ask about it with task, or name it .csv if it is one.");
  return [delimited(source, absolute, head, folder)];
};
