import { type Files, mainFileOf, relationsOf } from "../office/package.ts";
import { type Attributes, elements, OfficeProblem, readXml } from "../office/xml.ts";
import { escaped, slideParts } from "./converted.ts";
import type { Part } from "./part.ts";

type OnLine = (html: string) => void;

const TAGS = new Map(Object.entries({ tbl: "table", tr: "tr", tc: "td" }));
/** Placeholders that every slide or page of notes repeats. */
const REPEATED = new Set(["sldNum", "dt", "ftr", "hdr", "sldImg"]);
const MAX_POINTS = 10_000;

const markOf = ({ baseline = "0", strike = "noStrike" }: Attributes) =>
  strike === "noStrike" ? (Number(baseline) > 0 ? "sup" : Number(baseline) < 0 ? "sub" : "") : "s";

/** The shapes of a slide, its notes or a diagram, in the order of the file, which is the one that screen readers use. */
const convertShapes = (xml: Iterable<string>, onLine: OnLine, lead = "") => {
  let [html, placeholder, mark] = ["", "", ""];
  let [isText, fallbacks] = [false, 0];
  readXml(xml, {
    open(name, attributes) {
      if (name === "Fallback") fallbacks++;
      if (fallbacks > 0) return;
      isText = name === "t" && !REPEATED.has(placeholder);
      if (name === "ph") placeholder = attributes.type ?? "";
      else if (name === "rPr") mark = markOf(attributes);
      else if (name === "br") html += "<br>";
      else if (name === "oMath") html += " [formula] ";
      else if (name === "cNvPr" && attributes.descr) onLine(`<p>${escaped(attributes.descr)}</p>`);
      else if (name === "pic") onLine("<p>[picture]</p>");
      else if (TAGS.has(name)) onLine(`<${TAGS.get(name)}>`);
    },
    text(text) {
      if (isText) html += mark ? `<${mark}>${escaped(text)}</${mark}>` : escaped(text);
    },
    close(name) {
      isText = false;
      if (name === "Fallback") fallbacks--;
      else if (name === "r") mark = "";
      else if (name === "sp" || name === "pic" || name === "graphicFrame") placeholder = "";
      else if (TAGS.has(name) && fallbacks === 0) onLine(`</${TAGS.get(name)}>`);
      if (name !== "p" || html === "") return;
      onLine(/title$/i.test(placeholder) ? `<h1>${html}</h1>` : `<p>${lead}${html}</p>`);
      html = "";
    },
  });
};

/** A chart's title, and the figures that it draws as a table with a column for each series. */
const convertChart = (xml: Iterable<string>, onLine: OnLine) => {
  const series: Array<Record<string, Array<string>>> = [];
  const path: Array<string> = [];
  let [point, title] = [0, ""];
  readXml(xml, {
    open(name, { idx = "0" }) {
      path.push(name);
      if (name === "ser") series.push({});
      if (name === "ser" || name === "pt") point = Math.min(Number(idx) || 0, MAX_POINTS);
    },
    text(text) {
      if (path.at(-1) === "t" && path.includes("title")) title += ` ${text}`;
      const own = series.at(-1);
      if (!own || path.at(-1) !== "v" || !path.includes("ser")) return;
      const values = (own[path[path.indexOf("ser") + 1] ?? ""] ??= []);
      values[point] = (values[point] ?? "") + text;
    },
    close: () => void path.pop(),
  });
  const row = (cells: ReadonlyArray<string | undefined>) =>
    onLine(`<tr>${cells.map((cell = "") => `<td>${escaped(cell)}</td>`).join("")}</tr>`);
  const columns = series.map(({ val, yVal }) => val ?? yVal ?? []);
  const labels = series[0]?.cat ?? series[0]?.xVal ?? [];
  onLine(`<p>[chart]${escaped(title)}</p><table>`);
  row(["", ...series.map(({ tx }) => tx?.[0])]);
  const length = columns.reduce((most, values) => Math.max(most, values.length), 0);
  for (let at = 0; at < length; at++) row([labels[at], ...columns.map((values) => values[at])]);
  onLine("</table>");
};

/** A presentation's slides in the order in which they are shown, each with its charts, diagrams and notes. */
export const readPptx = (files: Files): ReadonlyArray<Part> => {
  const { path, relations } = mainFileOf(files, "ppt/presentation.xml");
  const paths = new Map(relations.map((relation) => [relation.id, relation.path]));
  const listed = elements(files(path), "sldId", "sldIdLst").flatMap(
    (attributes) => paths.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]) ?? [],
  );
  if (listed.length === 0) throw new OfficeProblem("has no slides, or is not a PowerPoint presentation.");
  const { slides, addSlide } = slideParts();
  for (const slide of new Set(listed)) {
    const related = relationsOf(files, slide);
    const filesOf = (kind: string) =>
      [...new Set(related.flatMap((relation) => (relation.kind === kind ? relation.path : [])))].map(files);
    addSlide((onLine) => {
      for (const xml of [files(slide), ...filesOf("diagramData")]) convertShapes(xml, onLine);
      for (const xml of filesOf("chart")) convertChart(xml, onLine);
      for (const xml of filesOf("notesSlide")) convertShapes(xml, onLine, "Notes: ");
    });
  }
  return slides;
};
