import { gzipSync } from "node:zlib";
import { docxOf, filler, pdfFile, pdfOf, pdfStream } from "../../../test/support/documents.ts";
import { many, ofOneFile, zipped } from "../inputs.ts";

const NEEDLE = "The needle is in the barn.";
const pages = (count: number, lines: (page: number) => string[]) => () =>
  pdfOf(Array.from({ length: count }, (_, at) => (at === count - 1 ? [NEEDLE] : lines(at))));
const short = (page: number) => [`Page ${page} of hay`];
const padded = (bytes: number) => () => pdfOf([[NEEDLE]], { padding: bytes });
const paragraphs = (count: number, wrap: (text: string) => string) => () =>
  many(count, (at) => wrap(filler(at, 5).join(" "))) + wrap(NEEDLE);
const markdown = (count: number) => paragraphs(count, (text) => `${text}\n\n`);
const word = (count: number) => () =>
  docxOf([...Array.from({ length: count }, (_, at) => filler(at, 1).join()), NEEDLE]);
const notebook = (cell: () => object) => () =>
  JSON.stringify({ cells: [cell(), { cell_type: "code", source: NEEDLE }] });

/** A page with the needle, and then pages that each draw a form that draws another ten times, nine deep. */
const endlessPages = (count: number) => () => {
  const page = (contents: number) =>
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${contents} 0 R /Resources << /Font << /F 3 0 R >> /XObject << /X 6 0 R >> >> >>`;
  const forms = Array.from({ length: 9 }, (_, at) =>
    pdfStream(
      `/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /X ${7 + at} 0 R >> >>`,
      at < 8 ? "/X Do\n".repeat(10) : "0 0 m 1 1 l S",
    ),
  );
  return pdfFile([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${count + 1} /Kids [${many(count + 1, (at) => `${15 + at} 0 R`, " ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    pdfStream("", `BT /F 12 Tf 50 700 Td (${NEEDLE}) Tj ET`),
    pdfStream("", "/X Do"),
    ...forms,
    page(4),
    ...Array.from({ length: count }, () => page(5)),
  ]);
};

const [pdf, docx, html, json] = [{ file: "a.pdf" }, { file: "a.docx" }, { file: "a.html" }, { file: "a.json" }];
const [FOUND, AS_LINES] = [/in the barn(?!.*plain lines)/, /in the barn.*plain lines/];

export default [
  { ...pdf, name: "a PDF of 249 MB", content: padded(249e6), expect: FOUND },
  {
    ...pdf,
    name: "a PDF of 250 MB and a byte",
    content: pages(1, short),
    bytes: 250_000_001,
    expect: /limit of 250 MB/,
  },
  {
    file: "a.pdf.gz",
    name: "a PDF that gunzips to 251 MB",
    content: () => gzipSync(Buffer.alloc(251e6), { level: 1 }),
    expect: /limit of 250 MB/,
  },
  { ...pdf, name: "20,000 pages", content: pages(20_000, short), expect: /"page":20000/, seconds: 60 },
  { ...pdf, name: "20,001 pages", content: pages(20_001, short), expect: /limit is 20000/ },
  {
    ...pdf,
    name: "a PDF of 10 million characters",
    content: pages(3000, (page) => filler(page, 40)),
    expect: FOUND,
    seconds: 60,
  },
  {
    ...pdf,
    name: "a PDF of over 50 million characters",
    content: pages(17_000, (page) => filler(page, 40)),
    expect: /limit of 50000000/,
    seconds: 120,
  },
  {
    ...pdf,
    name: "a page with no end",
    content: endlessPages(1),
    expect: /^(?=.*in the barn).*"failed_pages":\[2\]/,
    seconds: 40,
  },
  {
    ...pdf,
    name: "2,000 pages with no end",
    content: endlessPages(2000),
    expect: /^(?=.*in the barn).*failed_pages/,
    seconds: 140,
  },
  {
    ...pdf,
    name: "a question of 100,000 characters",
    content: pages(100, short),
    task: "needle ".repeat(14_000),
    expect: FOUND,
  },
  { ...docx, name: "a DOCX of 29 million characters", content: word(350_000), expect: FOUND, seconds: 60 },
  { ...docx, name: "a DOCX of 31 million", content: word(380_000), expect: /limit of 30 million/ },
  {
    ...docx,
    name: "a DOCX of four million empty elements",
    content: () => zipped({ "word/document.xml": `<d>${"<p/>".repeat(4e6)}</d>` }),
    expect: /no text/,
    seconds: 60,
  },
  {
    ...docx,
    name: "a DOCX that unpacks to 301 MB",
    content: () => zipped({ "word/media/a.bmp": "0".repeat(301e6) }),
    expect: /limit of 300 MB/,
  },
  {
    ...docx,
    name: "a DOCX 100,000 deep",
    content: () => zipped({ "word/document.xml": `<d>${"<p>".repeat(1e5)}${"</p>".repeat(1e5)}</d>` }),
    expect: /is damaged/,
  },
  { file: "a.md", name: "Markdown of 9.7 million characters", content: markdown(23_000), expect: FOUND },
  { file: "a.md", name: "Markdown of 10.6 million", content: markdown(25_000), expect: AS_LINES },
  { file: "a.md", name: "99,000 sections", content: () => `${"# a\nb\n".repeat(99_000)}${NEEDLE}`, expect: FOUND },
  { file: "a.md", name: "101,000 sections", content: () => `${"# a\nb\n".repeat(101_000)}${NEEDLE}`, expect: AS_LINES },
  {
    ...html,
    name: "HTML of 9.7 million characters",
    content: paragraphs(23_000, (text) => `<p>${text}</p>\n`),
    expect: FOUND,
  },
  {
    ...html,
    name: "HTML with one paragraph of 200 MB",
    content: () => `<p>${"hay ".repeat(5e7)}${NEEDLE}`,
    expect: AS_LINES,
  },
  {
    ...html,
    name: "HTML with an image of 100 MB",
    content: () => `<img src="data:${"A".repeat(1e8)}"><p>${NEEDLE}`,
    expect: /in the barn/,
  },
  { ...html, name: "HTML a million deep", content: () => `${"<div>".repeat(1e6)}${NEEDLE}`, expect: FOUND },
  {
    ...json,
    name: "JSON of 9.5 million characters on one line",
    content: () => `[${many(200_000, (at) => `{"id":"${at.toString(16)}f00d","name":"hay","n":${at}},`)}"${NEEDLE}"]`,
    expect: /200000\].*barn/,
  },
  {
    ...json,
    name: "JSON a million deep",
    content: () => `${"[".repeat(1e6)}"${NEEDLE}"${"]".repeat(1e6)}`,
    expect: /The needle/,
  },
  {
    file: "a.ipynb",
    name: "a notebook with an image of 200 MB",
    content: notebook(() => ({ outputs: [{ data: { "image/png": "A".repeat(2e8) } }] })),
    expect: FOUND,
  },
  {
    file: "a.ipynb",
    name: "a notebook with one output of 6 MB",
    content: notebook(() => ({ outputs: [{ text: `${"hay\n".repeat(15e5)}a thimble` }] })),
    task: "thimble",
    expect: /a thimble/,
  },
].map(ofOneFile);
