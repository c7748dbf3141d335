import { hex as symbolIn } from "dingbat-to-unicode";
import { type Files, mainFileOf } from "../office/package.ts";
import { type Attributes, OfficeProblem, readXml } from "../office/xml.ts";
import { escaped, MAX_CHARACTERS, numberedParts, tooMuchText } from "./converted.ts";
import type { Part } from "./part.ts";

/** Word allows no more in a table. */
const MAX_COLUMNS = 63;

/** What a tracked change replaced, a drawing's second form, the guides above Japanese, and a formula's loose letters. */
const UNSEEN = new Set(["del", "moveFrom", "pPrChange", "rPrChange", "Fallback", "rt", "tabs", "oMath"]);
const STAND_INS = new Map(
  Object.entries({ tab: " ", ptab: " ", br: "<br>", cr: "<br>", noBreakHyphen: "-", oMath: " [formula] " }),
);
const TABLE_TAGS = new Map(Object.entries({ tbl: "table", tr: "tr", tc: "td" }));
const SHIFTS: Readonly<Record<string, string>> = { superscript: "sup", subscript: "sub" };

const BESIDE_THE_TEXT = { comments: "Comments", header: "Page header", footer: "Page footer" };

/** Word splits a run where it likes. */
const SEAM = /<\/(\w+)><\1>/g;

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
  /** `lead` goes before the next paragraph. */
  let [line, note, lead] = ["", "", ""];
  let [unseen, tables] = [0, 0];
  let [isText, isHidden] = [false, false];
  let [isTicked, choice] = [false, 0];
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

  /** The fields of an old form have their values in their properties, and no text. */
  const fillIn = (name: string, attributes: Attributes) => {
    if (name === "ffData") [isTicked, choice] = [false, 0];
    else if (name === "default" || name === "checked") isTicked = isOn(attributes);
    else if (name === "result") choice = Number(valueOf(attributes));
    else if (name === "listEntry" && choice-- === 0) write(escaped(valueOf(attributes)));
  };

  const open = (name: string, attributes: Attributes) => {
    const [paragraph, mark] = [paragraphs.at(-1), markOf(name, attributes)];
    isText = name === "t";
    if (name === "r" || name === "vanish") isHidden = name === "vanish" && isOn(attributes);
    layOut(name, attributes);
    fillIn(name, attributes);
    if (mark) marks.add(mark);
    else if (name === "r") marks.clear();
    else if (name === "p") paragraphs.push({ tag: "p", html: "" });
    else if (name === "pStyle" && paragraph) {
      const level = headingTag(styles.get(valueOf(attributes)) ?? valueOf(attributes));
      if (level) paragraph.tag = `h${level}`;
    } else if (TABLE_TAGS.has(name)) line += `<${TABLE_TAGS.get(name)}>`;
    else if (name === "footnote" || name === "endnote") note = `${name}${valueOf(attributes, "id")}`;
    else if (name === "commentReference") write(` [comment ${Number(valueOf(attributes, "id")) + 1}]`);
    else if (name === "comment")
      lead = escaped(`[comment ${Number(valueOf(attributes, "id")) + 1}] ${valueOf(attributes, "author")}: `);
    else if (name.endsWith("noteRef")) write(`[${numberOf(note)}] `);
    else if (name.endsWith("noteReference"))
      write(`[${numberOf(name.replace("Reference", valueOf(attributes, "id")))}]`);
    else write(textOf(name, attributes));
  };

  const close = (name: string) => {
    isText = false;
    if (TABLE_TAGS.has(name)) line += `</${TABLE_TAGS.get(name)}>`;
    if (name === "checkBox") write(isTicked ? "☒" : "☐");
    if (name === "tbl") tables--;
    else if (name === "tr" && !rows.pop()?.deleted) endLine();
    const paragraph = name === "p" ? paragraphs.pop() : undefined;
    if (!paragraph?.html) return;
    line += `<${paragraph.tag}>${lead}${paragraph.html.replace(SEAM, "")}</${paragraph.tag}>`;
    lead = "";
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
 * A Word file's text, and then its notes, comments, headers and footers. It has no lines or pages of its own, so its paragraphs and rows are numbered.
 * The DOCX libraries build a tree at forty times the XML's size, and a large file ends the process; this streams it.
 */
export const readDocx = (files: Files): ReadonlyArray<Part> => {
  const { path, pathOf, relations } = mainFileOf(files, "word/document.xml");
  if (files(path)[Symbol.iterator]().next().done) throw new OfficeProblem("is damaged, or is not a Word document.");
  const styles = styleNames(files(pathOf("styles")));
  const notes = new Map<string, number>();
  const numberOf = (note: string) => notes.get(note) ?? notes.set(note, notes.size + 1).size;
  const { parts, add } = numberedParts();
  const read = (file: string, onLine: (html: string) => void) => convert(files(file), styles, numberOf, onLine);
  add((onLine) => [path, pathOf("footnotes"), pathOf("endnotes")].forEach((file) => read(file, onLine)));
  for (const [kind, symbol] of Object.entries(BESIDE_THE_TEXT)) {
    // Each section has headers of its own, which mostly say the same.
    const lines = new Set<string>();
    for (const relation of relations) if (relation.kind === kind) read(relation.path, (html) => lines.add(html));
    add((onLine) => lines.forEach((html) => onLine(html)), symbol);
  }
  return parts;
};
