// Office files and mail are converted to HTML, so that one reader knows how headings, tables and marks are quoted.
import { OfficeProblem } from "../office/xml.ts";
import { readHtml } from "./html.ts";
import type { Heading, Part, Table } from "./part.ts";

export const MAX_CHARACTERS = 30_000_000;
const MAX_PARTS = 100_000;

export const tooMuchText = () =>
  new OfficeProblem(
    `has more text than the limit of ${MAX_CHARACTERS / 1e6} million characters in ${MAX_PARTS} passages.`,
  );

export const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Hands on HTML, a paragraph or a row at a time. */
type Conversion = (onLine: (html: string) => void) => void;

/** Collects the parts of a document that has no lines of its own. Its paragraphs and rows are numbered instead. */
export const numberedParts = () => {
  const parts: Array<Part> = [];
  let [lines, characters] = [0, 0];
  /** `symbol` names what is not the document's main text. */
  const add = (convert: Conversion, symbol?: string) => {
    const reader = readHtml((part) => {
      const count = parts.push(symbol ? { ...part, symbol } : part);
      if ((characters += part.text.length) > MAX_CHARACTERS || count > MAX_PARTS) throw tooMuchText();
    });
    convert((html) => reader.step(html, ++lines));
    reader.end();
  };
  return { parts, add };
};

/** Collects the slides of a presentation, each as a page. */
export const slideParts = () => {
  const { parts, add } = numberedParts();
  const slides: Array<Part> = [];
  const addSlide = (convert: Conversion) => {
    const first = parts.length;
    add(convert);
    const lines: Array<string> = [];
    const headings: Array<Heading> = [];
    for (const part of parts.slice(first)) {
      for (const { line, weight } of part.headings) headings.push({ line: line + lines.length, weight });
      lines.push(...part.text.split("\n"));
    }
    const isRow = (at: number) => /(?:^| )\|(?: |$)/.test(lines[at] ?? "");
    const tables: Array<Table> = [];
    for (let head = 0, to = 0; head < lines.length; head = ++to) {
      while (isRow(head) && isRow(to + 1)) to++;
      if (to > head) tables.push({ from: head, head, body: head + 1, to, columns: [] });
    }
    const page = { page: slides.length + 1, text: lines.join("\n"), headings, tables };
    if (slides.push({ ...page, problem: lines.length === 0 ? "empty" : undefined }) > MAX_PARTS) throw tooMuchText();
  };
  return { slides, addSlide };
};
