import { stripVTControlCharacters } from "node:util";
import { type JsonPlace, jsonScanner, keysOf } from "./json.ts";
import { type PartBuilder, partBuilder, type PartReader } from "./part-builder.ts";

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const HASHES = /^ {0,3}(#{1,6})[ \t]/;
const UNDERLINE = /^ {0,3}(?:={2,}|-{2,})$/;
const TABLE_RULE = /^[ |:-]+$/;
const FRONT_MATTER = "---";
const KEY = /^[^\s:#][^:]{0,80}:/;
const MAX_HEADING_CHARS = 300;

const titleOf = (line: string) =>
  line
    .replace(/^[ #]+|[*`]+/g, "")
    .replace(/ #+$/, "")
    .trim();

/** Feeds Markdown to a builder as it stands, one line late: the next line may make a heading or a header of it. */
export const markdownLines = (builder: PartBuilder) => {
  let held: { text: string; number: number; plain: boolean } | undefined;
  /** What ends the code block or the front matter that is open. */
  let closer: string | undefined;
  let count = 0;

  const release = () => {
    if (held) builder.add(held.text, held.number);
    held = undefined;
  };

  const step = (text: string, number: number) => {
    const line = text.trimEnd();
    count++;
    // A rule on the first line opens front matter only if a key follows it.
    if (closer === FRONT_MATTER && count === 2 && !KEY.test(line)) closer = undefined;
    const before = held?.plain ? held : undefined;
    if (before && UNDERLINE.test(line)) {
      builder.heading(line.endsWith("=") ? 1 : 2, titleOf(before.text), before.text, before.number);
      return void (held = { text, number, plain: false });
    }
    release();
    const opener = count === 1 && line === FRONT_MATTER ? line : FENCE.exec(line)?.[1];
    if (closer !== undefined || opener !== undefined) {
      closer = closer === undefined ? opener : line.trim().startsWith(closer) && !/\w/.test(line) ? undefined : closer;
      return builder.add(text, number);
    }
    if (!line.includes("|")) builder.table(undefined);
    else if (before && line.includes("-") && TABLE_RULE.test(line)) builder.table(before.text.trim());
    const short = line.length <= MAX_HEADING_CHARS;
    const level = short ? HASHES.exec(line)?.[1]?.length : undefined;
    if (level) builder.heading(level, titleOf(line), text, number);
    else held = { text, number, plain: line !== "" && short && !/^\s*[-*>] /.test(line) };
  };

  const end = () => {
    release();
    closer = undefined;
    count = 0;
  };

  return { step, end };
};

export const readMarkdown: PartReader = (onPart) => {
  const builder = partBuilder(onPart);
  const { step, end } = markdownLines(builder);
  return {
    step,
    end() {
      end();
      builder.flush();
    },
  };
};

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
