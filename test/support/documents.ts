import { deflateSync } from "node:zlib";
import type { Bitmap } from "../../src/layers/documents/pdfium.ts";
import { strToU8, zipSync } from "fflate";
import type { Part } from "../../src/domain/documents/part.ts";
import type { PartReader } from "../../src/domain/documents/part-builder.ts";
import { lineSplitter } from "../../src/domain/text/lines.ts";

const escaped = (text: string) => text.replace(/[\\()]/g, "\\$&");

/** A line that starts with "# " is a heading, set large and bold. Tabs part the cells of a row. */
const drawn = (lines: ReadonlyArray<string>) =>
  lines
    .flatMap((line, row) => {
      const font = line.startsWith("# ") ? "/Bold 14" : "/Plain 9";
      const cells = line.replace(/^# /, "").split("\t");
      const x = (column: number) => (column === 0 ? 40 : 220 + column * 80);
      return cells.map((cell, column) => `BT ${font} Tf ${x(column)} ${760 - row * 16} Td (${escaped(cell)}) Tj ET`);
    })
    .join("\n");

/** A PDF of the given pages, each a list of lines. A page that is null points at an object that does not exist. */
export function pdfOf(pages: ReadonlyArray<ReadonlyArray<string> | null>, { password = false, padding = 0 } = {}) {
  const font = (name: string) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;
  const kids = pages.map((lines, at) => `${lines ? 4 + at * 2 : 999_999} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${kids}] >>`,
    `<< /Font << /Plain ${font("Helvetica")} /Bold ${font("Helvetica-Bold")} >> >>`,
    ...pages.flatMap((lines, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources 3 0 R /Contents ${5 + at * 2} 0 R >>`,
      `<< /Length ${drawn(lines ?? []).length} >>\nstream\n${drawn(lines ?? [])}\nendstream`,
    ]),
  ];
  const unused = padding > 0 ? [`<< /Length ${padding} >>\nstream\n${"0".repeat(padding)}\nendstream`] : [];
  return pdfFile([...objects, ...unused], password);
}

/** A PDF of the given objects, numbered from 1. The first is its catalog. */
export function pdfFile(objects: ReadonlyArray<string>, password = false) {
  let file = "%PDF-1.4\n";
  const entries = objects.map((object, at) => {
    const entry = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const key = `<${"ab".repeat(32)}>`;
  const lock = password
    ? `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >> /ID [${key} ${key}]`
    : "";
  const table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${entries.join("")}`;
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${lock} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}

export const pdfStream = (keys: string, content: string) =>
  `<< ${keys} /Length ${content.length} >>\nstream\n${content}\nendstream`;

/** Each page has a picture across its foot, and some real text. */
function picturePdf(pictures: ReadonlyArray<Bitmap>, text: string, pageHeight?: number) {
  const font = "/Font << /Plain << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>";
  return pdfFile([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pictures.length} /Kids [${pictures.map((_, at) => `${3 + at * 3} 0 R`).join(" ")}] >>`,
    ...pictures.flatMap(({ width, height, pixels }, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 ${pageHeight ?? (612 * height) / width}] /Contents ${4 + at * 3} 0 R /Resources << ${font} /XObject << /P ${5 + at * 3} 0 R >> >> >>`,
      pdfStream("", `q 612 0 0 ${(612 * height) / width} 0 0 cm /P Do Q ${text}`),
      pdfStream(
        `/Subtype /Image /Width ${width} /Height ${height} /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /FlateDecode`,
        deflateSync(greyOf(pixels)).toString("latin1"),
      ),
    ]),
  ]);
}

/** A PDF whose pages are pictures, each with a one-line stamp of real text. */
export const scanOf = (pictures: ReadonlyArray<Bitmap>) =>
  picturePdf(pictures, "BT /Plain 8 Tf 20 10 Td (Scanned at reception) Tj ET");

/** One page of text with a picture below it. */
export const illustratedPdf = (lines: ReadonlyArray<string>, picture: Bitmap) =>
  picturePdf([picture], drawn(lines), 792);

export function greyOf(pixels: Uint8Array) {
  const grey = new Uint8Array(pixels.length / 4);
  for (let at = 0; at < grey.length; at++) grey[at] = pixels[at * 4 + 1]!;
  return grey;
}

const paragraph = (line: string) => {
  const style = line.startsWith("# ") ? '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' : "";
  const text = line.replace(/^# /, "").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<w:p>${style}<w:r><w:t>${text}</w:t></w:r></w:p>`;
};

const table = (rows: string[][]) =>
  `<w:tbl>${rows.map((cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`).join("")}</w:tbl>`;

/** A Word file of paragraphs (a heading starts with "# ") and tables. */
export function docxOf(blocks: ReadonlyArray<string | string[][]>) {
  const body = blocks.map((block) => (typeof block === "string" ? paragraph(block) : table(block))).join("");
  const namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  return zipSync({
    "word/document.xml": strToU8(`<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`),
  });
}

/** Lines of prose that match no question, and differ for each seed. */
export const filler = (seed: number, count = 12) =>
  Array.from(
    { length: count },
    (_, at) => `Lorem ipsum dolor sit amet, consectetur s${seed}x${at} adipiscing elit sed eiusmod tempor.`,
  );

export function partsOf(read: PartReader, text: string) {
  const parts: Part[] = [];
  const reader = read((part) => parts.push(part));
  const lines = lineSplitter(reader.step);
  lines.push(text);
  lines.end();
  reader.end();
  return parts;
}
