import { stripVTControlCharacters } from "node:util";
import { partBuilder, type PartReader } from "./builder.ts";
import { type JsonPlace, jsonScanner, keysOf } from "./json-scanner.ts";
import { markdownLines } from "./markdown.ts";

const OUTPUT_FIELDS = new Set<unknown>(["text", "text/plain", "text/markdown", "ename", "evalue", "traceback"]);

/** What a string of a notebook is. Images, HTML and metadata are none of these. */
const roleOf = (place: JsonPlace) => {
  const [top, cell, field, ...within] = keysOf(place);
  if (top !== "cells" || typeof cell !== "number") return undefined;
  if (field === "source" || field === "cell_type") return { cell: cell + 1, field };
  const isOutput = field === "outputs" && OUTPUT_FIELDS.has(within[within[1] === "data" ? 2 : 1]);
  return isOutput ? { cell: cell + 1, field } : undefined;
};

/** A Jupyter notebook's cells and their text output, named by cell and heading, at the file's own lines. */
export const readNotebook: PartReader = (onPart) => {
  const builder = partBuilder(onPart);
  const markdown = markdownLines(builder);
  let [line, name, markdownCell] = [1, "", 0];

  const string = (place: JsonPlace, value: string) => {
    const { cell = 0, field } = roleOf(place) ?? {};
    if (field === "cell_type") return void (markdownCell = value === "markdown" ? cell : 0);
    const own = `cell ${cell}${field === "outputs" ? " output" : ""}`;
    if (own !== name) markdown.end();
    builder.enter((name = own));
    const add = cell === markdownCell ? markdown.step : builder.add;
    for (const text of stripVTControlCharacters(value)
      .replace(/(?:\r?\n|\r)$/, "")
      .split(/\r\n?|\n/))
      add(text, line);
  };

  const scanner = jsonScanner({ wants: (place) => roleOf(place) !== undefined, string });
  return {
    step(text, number) {
      if (number !== line) scanner.endLine();
      line = number;
      scanner.push(text);
    },
    end() {
      scanner.endLine();
      markdown.end();
      builder.flush();
    },
  };
};
