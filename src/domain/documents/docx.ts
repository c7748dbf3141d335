import { hex as symbolIn } from "dingbat-to-unicode";
import { type Files, mainFileOf } from "../office/package.ts";
import { type Attributes, OfficeProblem, readXml } from "../office/xml.ts";
import { readHtml } from "./html.ts";
import type { Part } from "./part.ts";

const MAX_CHARACTERS = 30_000_000;
const MAX_PARTS = 100_000;
/** Word allows no more in a table. */
const MAX_COLUMNS = 63;

/** What a tracked change replaced, a drawing's second form, the guides above Japanese, and a formula's loose letters. */
const UNSEEN = new Set(["del", "moveFrom", "pPrChange", "rPrChange", "Fallback", "rt", "tabs", "oMath"]);
const STAND_INS = new Map(
  Object.entries({ tab: " ", ptab: " ", br: "<br>", cr: "<br>", noBreakHyphen: "-", oMath: " [formula] " }),
);
const TABLE_TAGS = new Map(Object.entries({ tbl: "table", tr: "tr", tc: "td" }));
const SHIFTS: Readonly<Record<string, string>> = { superscript: "sup", subscript: "sub" };

/** Word splits a run where it likes. */
const SEAM = /<\/(\w+)><\1>/g;

const tooMuchText = () =>
  new OfficeProblem(
    `has more text than the limit of ${MAX_CHARACTERS / 1e6} million characters in ${MAX_PARTS} passages.`,
  );

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Writers differ in the prefix that they give Word's names. */
const valueOf = (attributes: Attributes, name = "val") =>
  attributes[`w:${name}`] ?? Object.entries(attributes).find(([key]) => key.endsWith(`:${name}`))?.[1] ?? "";

const symbolOf = (attributes: Attributes) => {
  const [font, code] = [valueOf(attributes, "font"), valueOf(attributes, "char")];
  return escaped((symbolIn(font, code) ?? symbolIn(font, code.replace(/^F0/i, "")))?.string ?? "\uFFFD");
};

/** The HTML that an element other than text stands for, if any. */
const textOf = (name: string, attributes: Attributes) => {
  if (name === "sym") return symbolOf(attributes);
  return name === "docPr" && attributes.descr ? ` ${escaped(attributes.descr)} ` : (STAND_INS.get(name) ?? "");
};

const isOn = (attributes: Attributes) => !/^(?:0|false|off)$/.test(valueOf(attributes));

const emptyCells = (count: number) => "<td></td>".repeat(Math.min(Math.max(count, 0), MAX_COLUMNS));

/** The HTML tag that a property of a run stands for. */
const markOf = (name: string, attributes: Attributes) => {
  if (name === "vertAlign") return SHIFTS[valueOf(attributes)];
  if (name === "rStyle") return valueOf(attributes) === "Strong" ? "b" : undefined;
  const mark = name === "b" ? "b" : name === "strike" || name === "dstrike" ? "s" : undefined;
  return mark && isOn(attributes) ? mark : undefined;
};

const headingTag = (style: string) =>
  /^heading ?([1-6])$/i.exec(style)?.[1] ?? (/^title$/i.test(style) ? "1" : undefined);

/** A style's id is in the writer's language, and its name in English. */
const styleNames = (xml: Iterable<string>) => {
  const names = new Map<string, string>();
  let id = "";
  readXml(xml, {
    open(name, attributes) {
      if (name === "style") id = valueOf(attributes, "styleId");
      else if (name === "name") names.set(id, valueOf(attributes));
    },
  });
  return names;
};

/** Turns Word's XML into HTML, a line for each paragraph with text and each table row. */
const convert = (
  xml: Iterable<string>,
  styles: ReadonlyMap<string, string>,
  numberOf: (note: string) => number,
  onLine: (html: string) => void,
) => {
  /** A text box has paragraphs within a paragraph. */
  const paragraphs: Array<{ tag: string; html: string }> = [];
  const marks = new Set<string>();
  let [line, note] = ["", ""];
  let [unseen, tables] = [0, 0];
  let [isText, isHidden] = [false, false];
  /** For each open row: the columns that its next cell must skip to stay under its header, and whether it was deleted. */
  const rows: Array<{ skipped: number; deleted: boolean }> = [];

  const write = (html: string) => {
    const paragraph = paragraphs.at(-1);
    if (!paragraph || html === "" || isHidden || rows.at(-1)?.deleted) return;
    paragraph.html += marks.values().reduce((inner, mark) => `<${mark}>${inner}</${mark}>`, html);
    if (paragraph.html.length + line.length > MAX_CHARACTERS) throw tooMuchText();
  };

  const endLine = () => {
    onLine(line);
    line = "";
  };

  const layOut = (name: string, attributes: Attributes) => {
    const row = rows.at(-1);
    if (name === "tbl") tables++;
    if (name === "tr") rows.push({ skipped: 0, deleted: row?.deleted ?? false });
    if (!row) return;
    if (name === "del" && line.endsWith("<tr>")) row.deleted = true;
    if (name === "gridBefore") row.skipped = Number(valueOf(attributes));
    if (name === "gridSpan") row.skipped = Number(valueOf(attributes)) - 1;
    if (name !== "tc") return;
    line += emptyCells(row.skipped);
    row.skipped = 0;
    if (line.length > MAX_CHARACTERS) throw tooMuchText();
  };

  const open = (name: string, attributes: Attributes) => {
    const [paragraph, mark] = [paragraphs.at(-1), markOf(name, attributes)];
    isText = name === "t";
    if (name === "r" || name === "vanish") isHidden = name === "vanish" && isOn(attributes);
    layOut(name, attributes);
    if (mark) marks.add(mark);
    else if (name === "r") marks.clear();
    else if (name === "p") paragraphs.push({ tag: "p", html: "" });
    else if (name === "pStyle" && paragraph) {
      const level = headingTag(styles.get(valueOf(attributes)) ?? valueOf(attributes));
      if (level) paragraph.tag = `h${level}`;
    } else if (TABLE_TAGS.has(name)) line += `<${TABLE_TAGS.get(name)}>`;
    else if (name === "footnote" || name === "endnote") note = `${name}${valueOf(attributes, "id")}`;
    else if (name.endsWith("noteRef")) write(`[${numberOf(note)}] `);
    else if (name.endsWith("noteReference"))
      write(`[${numberOf(name.replace("Reference", valueOf(attributes, "id")))}]`);
    else write(textOf(name, attributes));
  };

  const close = (name: string) => {
    isText = false;
    if (TABLE_TAGS.has(name)) line += `</${TABLE_TAGS.get(name)}>`;
    if (name === "tbl") tables--;
    else if (name === "tr" && !rows.pop()?.deleted) endLine();
    const paragraph = name === "p" ? paragraphs.pop() : undefined;
    if (!paragraph?.html) return;
    line += `<${paragraph.tag}>${paragraph.html.replace(SEAM, "")}</${paragraph.tag}>`;
    if (tables === 0) endLine();
  };

  readXml(xml, {
    open(name, attributes) {
      if (unseen === 0) open(name, attributes);
      if (unseen > 0 || UNSEEN.has(name)) unseen++;
    },
    text: (text) => void (isText && write(escaped(text))),
    close: (name) => void (unseen > 0 ? unseen-- : close(name)),
  });
  if (line !== "") endLine();
};

/**
 * A Word file's text and then its notes. It has no lines or pages of its own, so its paragraphs and rows are numbered.
 * The DOCX libraries build a tree at forty times the XML's size, and a large file ends the process; this streams it.
 */
export const readDocx = (files: Files): ReadonlyArray<Part> => {
  const { path, pathOf } = mainFileOf(files, "word/document.xml");
  if (files(path)[Symbol.iterator]().next().done) throw new OfficeProblem("is damaged, or is not a Word document.");
  const styles = styleNames(files(pathOf("styles")));
  const notes = new Map<string, number>();
  const numberOf = (note: string) => notes.get(note) ?? notes.set(note, notes.size + 1).size;
  const parts: Array<Part> = [];
  let [lines, characters] = [0, 0];
  const reader = readHtml((part) => {
    if ((characters += part.text.length) > MAX_CHARACTERS || parts.push(part) > MAX_PARTS) throw tooMuchText();
  });
  for (const file of [path, pathOf("footnotes"), pathOf("endnotes")]) {
    convert(files(file), styles, numberOf, (html) => reader.step(html, ++lines));
  }
  reader.end();
  return parts;
};
