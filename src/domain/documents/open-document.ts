import type { Files } from "../office/package.ts";
import { type Attributes, OfficeProblem, readXml } from "../office/xml.ts";
import { escaped, MAX_CHARACTERS, numberedParts, slideParts, tooMuchText } from "./converted.ts";
import type { Part } from "./part.ts";

/** Deleted text, a comment's date and initials, embedded files, and the page's number. */
const UNSEEN = new Set(["tracked-changes", "date", "creator-initials", "binary-data", "page-number"]);
const TAGS = new Map(
  Object.entries({ table: "table", "table-row": "tr", "table-cell": "td", "covered-table-cell": "td" }),
);
const STAND_INS = new Map(
  Object.entries({ s: " ", tab: " ", "line-break": "<br>", object: " [object] ", image: " [picture] " }),
);
/** What stands within a paragraph, and has paragraphs of its own. */
const ASIDES = new Map(Object.entries({ "note-body": "note", annotation: "comment" }));
const MAX_REPEATS = 63;

const markOf = ({
  "style:text-position": position = "",
  "style:text-line-through-style": strike = "none",
}: Attributes) => {
  if (strike !== "none") return "s";
  return /^(?:super|[1-9])/.test(position) ? "sup" : /^(?:sub|-)/.test(position) ? "sub" : undefined;
};

interface Output {
  /** A paragraph or a table's row. */
  line(html: string): void;
  endOfSlide?(): void;
}

/** Turns OpenDocument's XML into HTML. Only what is inside the element `within` is read. */
const convert = (xml: Iterable<string>, within: RegExp, output: Output) => {
  const marks = new Map<string, string | undefined>();
  const closers: Array<string> = [];
  let [html, style, lead, isTitle] = ["", "", "", false];
  let [inside, unseen, paragraphs, rows] = [0, 0, 0, 0];

  /** The HTML that opens an element, and the HTML that will close it. */
  const tagsOf = (name: string, attributes: Attributes): readonly [string, string] => {
    const level = name === "h" ? Math.min(6, Number(attributes["text:outline-level"]) || 1) : Number(isTitle);
    if (name === "p" || name === "h") {
      if (paragraphs++ > 0) return [" ", " "];
      return level > 0 ? [`<h${level}>`, `</h${level}>`] : [`<p>${lead}`, "</p>"];
    }
    if (ASIDES.has(name)) return [` [${ASIDES.get(name)}: `, "]"];
    if (name === "creator") return ["", ":"];
    if (name === "note-citation") return ["[", "]"];
    const tag = name === "span" ? marks.get(attributes["text:style-name"] ?? "") : TAGS.get(name);
    const repeats = Math.min(MAX_REPEATS, Math.max(1, Number(attributes["table:number-columns-repeated"]) || 1));
    if (tag) return [`<${tag}>`, `</${tag}>${tag === "td" ? "<td></td>".repeat(repeats - 1) : ""}`];
    return [STAND_INS.get(name) ?? "", ""];
  };

  readXml(xml, {
    open(name, attributes) {
      if (name === "style") style = attributes["style:name"] ?? "";
      if (name === "text-properties") marks.set(style, markOf(attributes));
      if (inside > 0 || within.test(name)) inside++;
      // A field for a date is text, but the date of a comment is not.
      const isUnseen = UNSEEN.has(name) && (name !== "date" || closers.at(-1) === "]");
      if (unseen > 0 || isUnseen) unseen++;
      if (inside === 0 || unseen > 0) return;
      if (name === "frame") isTitle = attributes["presentation:class"] === "title";
      if (name === "notes") lead = "Notes: ";
      if (name === "table-row") rows++;
      const [opener, closer] = tagsOf(name, attributes);
      html += opener;
      closers.push(closer);
    },
    text(text) {
      if (inside > 0 && unseen === 0 && paragraphs > 0) html += escaped(text);
    },
    close(name) {
      const isRead = inside > 0 && unseen === 0;
      [inside, unseen] = [Math.max(0, inside - 1), Math.max(0, unseen - 1)];
      if (!isRead) return;
      html += closers.pop();
      if (html.length > MAX_CHARACTERS) throw tooMuchText();
      if (name === "p" || name === "h") paragraphs--;
      if (name === "table-row") rows--;
      if (name === "frame") isTitle = false;
      if (name === "notes") lead = "";
      const endsLine = /^(?:p|h|table-row|page)$/.test(name) && paragraphs + rows === 0;
      if (!endsLine) return;
      if (/>[^<]|^[^<]/.test(html.replace("<p>Notes: </p>", "")) || html.includes("table>")) output.line(html);
      html = "";
      if (name === "page") output.endOfSlide?.();
    },
  });
};

const contentOf = (files: Files) => {
  if (files("content.xml")[Symbol.iterator]().next().done)
    throw new OfficeProblem("is damaged, or is not an OpenDocument file.");
  for (const piece of files("META-INF/manifest.xml")) {
    if (piece.includes("encryption-data")) throw new OfficeProblem("is encrypted. Save a copy without a password.");
  }
  return files("content.xml");
};

/** A text document, with its notes and comments in place, and then its headers and footers. */
export const readOdt = (files: Files): ReadonlyArray<Part> => {
  const { parts, add } = numberedParts();
  add((line) => convert(contentOf(files), /^body$/, { line }));
  add((line) => convert(files("styles.xml"), /^header(?:-left|-first)?$/, { line }), "Page header");
  add((line) => convert(files("styles.xml"), /^footer(?:-left|-first)?$/, { line }), "Page footer");
  return parts;
};

export const readOdp = (files: Files): ReadonlyArray<Part> => {
  const { slides, addSlide } = slideParts();
  const lines: Array<string> = [];
  convert(contentOf(files), /^page$/, {
    line: (html) => void lines.push(html),
    endOfSlide: () => addSlide((onLine) => lines.splice(0).forEach((html) => onLine(html))),
  });
  return slides;
};
