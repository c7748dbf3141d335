import type { Part } from "../../domain/documents/part.ts";
import { loadPdfium, type OpenPdf } from "./pdfium.ts";
import { assetPath } from "../node/package-files.ts";
import { serveJobs } from "../threads/serve.ts";

export interface PagesRequest {
  /** Equal for equal `bytes`, so that the document stays open from one request to the next. */
  readonly key: string;
  readonly bytes: Uint8Array;
  readonly pages: ReadonlyArray<number>;
}

type PagesReply =
  | { readonly pageCount: number; readonly parts: ReadonlyArray<Part> }
  | { readonly problem: "encrypted" | "damaged" };

const pdfium = await loadPdfium(assetPath("pdfium.wasm"));
let current: { readonly key: string; readonly pdf: OpenPdf } | undefined;

const readPages = ({ key, bytes, pages }: PagesRequest): PagesReply => {
  if (current?.key !== key) {
    current?.pdf.close();
    current = undefined;
    const pdf = pdfium.open(bytes);
    if (typeof pdf === "string") return { problem: pdf };
    current = { key, pdf };
  }
  const { pdf } = current;
  return { pageCount: pdf.pageCount, parts: pages.map((page) => pdf.readPage(page)) };
};

const jobs = { readPages };
export type PdfJobs = typeof jobs;

serveJobs(jobs);
