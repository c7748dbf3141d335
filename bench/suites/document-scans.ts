import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Evidence } from "../../src/domain/reply/passage.ts";
import { loadPdfium, type OpenPdf } from "../../src/layers/documents/pdfium.ts";
import { assetPath } from "../../src/layers/node/package-files.ts";
import { scanOf } from "../../test/support/documents.ts";
import { scratch } from "../../test/support/scratch.ts";
import { type Case, folder, loadCases } from "../documents/cases.ts";
import { printTable } from "../support/measure.ts";

const MAX_PAGES = 110;
/** In a shorter document, three pages are too many of them to mean much. */
const MIN_PAGES = 12;
/** About 150 dots an inch. */
const SIDE = 1650;

/** The PDFs with the most questions for their length, turned into pictures and asked the same questions. */
export default async function documentScans() {
  const set = await loadCases();
  if (!set) return;
  const pdfium = await loadPdfium(assetPath("pdfium.wasm"));
  const withPdf = <A>(file: string, use: (pdf: OpenPdf) => A) => {
    const pdf = pdfium.open(readFileSync(join(folder, file))) as OpenPdf;
    const result = use(pdf);
    pdf.close();
    return result;
  };
  let left = MAX_PAGES;
  const sample = set.files
    .map((file) => ({
      file,
      pages: withPdf(file, (pdf) => pdf.pageCount),
      own: set.cases.filter((item) => item.file === file),
    }))
    .sort((a, b) => b.own.length / b.pages - a.own.length / a.pages)
    .filter(({ pages }) => pages >= MIN_PAGES && pages <= left && (left -= pages) >= 0);

  await using box = scratch();
  const server = await box.connect();
  const isFound = async (path: string, { question, terms, pages }: Case, useTerms: boolean): Promise<boolean> => {
    const args = { task: question, terms: useTerms ? terms : [], file_paths: [path], use_model: false };
    const { evidence = [] } = await server.call("summarize_context", args);
    return [...new Set<number>(evidence.map(({ page }: Evidence) => page))]
      .slice(0, 3)
      .some((page) => pages.includes(page));
  };
  const rows = ["text", "scan"].flatMap((form) => [true, false].map((terms) => ({ form, terms, found: 0 })));
  for (const { file, pages, own } of sample) {
    const name = basename(file);
    const pictures = withPdf(file, (pdf) => Array.from({ length: pages }, (_, at) => pdf.render(at + 1, SIDE)!));
    box.write({ [`text/${name}`]: readFileSync(join(folder, file)), [`scan/${name}`]: scanOf(pictures) });
    for (const form of ["text", "scan"]) {
      const args = { task: "summarize", file_paths: [`${form}/${name}`], use_model: false };
      while ((await server.call("summarize_context", args)).pdf.pending_pages);
    }
    for (const row of rows)
      for (const item of own) row.found += Number(await isFound(`${row.form}/${name}`, item, row.terms));
  }
  const questions = sample.flatMap(({ own }) => own).length;
  console.log(`${sample.length} PDFs, ${MAX_PAGES - left} pages, ${questions} questions\n`);
  printTable(rows.map(({ form, terms, found }) => ({ form, terms: terms ? "yes" : "no", "hit@3": found / questions })));
}
