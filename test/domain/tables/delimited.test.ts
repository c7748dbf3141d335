import { expect, it } from "@effect/vitest";
import { Schema } from "effect";
import Papa from "papaparse";
import { delimitedRows } from "../../../src/domain/tables/delimited.ts";
import { parseJson } from "../../../src/domain/tables/records.ts";
import { MAX_ROW_CHARS, type Row } from "../../../src/domain/tables/row.ts";
import { layoutOf } from "../../support/tables.ts";

function parse(text: string, chunkChars = Infinity) {
  const rows: Row[] = [];
  const parser = delimitedRows({ delimiter: ",", newline: "\n" }, (row) => rows.push(row));
  for (let at = 0; at < text.length; at += chunkChars) parser.push(text.slice(at, at + chunkChars));
  return { rows, notes: parser.end().map((remark) => remark.text) };
}

const Pieces = Schema.Array(
  Schema.Literals(["a", "é", "1", "2.5", " ", ",", ";", '"', '""', "\n", "\r\n", "\t", "Total"]),
);
const ChunkChars = Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 9 }));
const runs = { arbitrary: { runs: 1000, seed: 1 } };

it.prop(
  "reads what Papa Parse writes, wherever the chunks end",
  [Schema.Array(Schema.Tuple([Pieces, Pieces])), ChunkChars],
  ([table, size]) => {
    const cells = table.map((row) => row.map((pieces) => pieces.join("")));
    expect(parse(Papa.unparse(cells), size).rows.map((row) => row.cells)).toEqual(cells);
  },
  runs,
);

it.prop(
  "gives the same rows for any text in any chunks",
  [Pieces, Pieces, ChunkChars],
  ([a, b, size]) => {
    const text = [...a, ...b].join("");
    expect(parse(text, size)).toEqual(parse(text));
  },
  runs,
);

it.prop(
  "quotes any text at the lines that it states",
  [Schema.Array(Pieces)],
  ([pieces]) => {
    const text = pieces.flat().join("");
    const lines = text.split(/\r?\n/);
    for (const { start, end, text: quote } of parse(text).rows) {
      expect(quote.replaceAll("\r\n", "\n")).toBe(lines.slice(start - 1, end).join("\n"));
    }
  },
  runs,
);

it("counts lines through quoted breaks and through the CR CR LF of Python on Windows", () => {
  const { rows } = parse('a,"x\r\ny"\r\r\nb,z\r\r\n');
  expect(rows.filter(({ text }) => text).map(({ start, end }) => [start, end])).toEqual([
    [1, 2],
    [3, 3],
  ]);
});

it("keeps the rows after a quote that is left open, and names its line", () => {
  const { rows, notes } = parse('a,b\n1,"open\n2,"closed"\n3,"end');
  expect(rows.map(({ cells }) => cells[1])).toEqual(["b", '"open', "closed", '"end']);
  expect(notes).toEqual([expect.stringContaining("Line 2 and 1 more")]);
});

it("refuses a row past the limit", () => {
  expect(() => parse(`a\n"${"x".repeat(MAX_ROW_CHARS + 200_000)}`, 65_536)).toThrow(/line 2 is longer than/);
});

it.each([" ", '"', '",', ",", "1", "1,", "1 ", "\r", "\\", '{"a":', "(", "a-"])(
  "finishes on long runs of %j",
  (piece) => {
    const run = piece.repeat(15_000);
    expect(layoutOf(`${run}x\n{${run}NaN\n${run}`)[0]?.rows).toBeLessThanOrEqual(3);
    expect(parseJson(`{${run}NaN`)).toBeUndefined();
  },
);

it("passes a cell that only starts as a total in linear time", () => {
  expect(layoutOf(`a,b\n1,2\ntotal${" ".repeat(500_000)}x,3\n`)[0]?.rows).toBe(2);
});
