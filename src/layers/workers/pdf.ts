import { parentPort } from "node:worker_threads";
import type { Part } from "../../domain/documents/part.ts";
import { loadPdfium, type OpenPdf } from "../documents/pdfium.ts";
import { assetPath } from "../node/package-files.ts";

export interface PagesRequest {
  /** Equal for equal `bytes`, so that the document stays open from one request to the next. */
  readonly key: string;
  readonly bytes: Uint8Array;
  readonly pages: ReadonlyArray<number>;
}

export type PagesReply =
  | { readonly pageCount: number; readonly parts: ReadonlyArray<Part> }
  | { readonly problem: "encrypted" | "damaged" };

const pdfium = await loadPdfium(assetPath("pdfium.wasm"));
let current: { readonly key: string; readonly pdf: OpenPdf } | undefined;

const answer = ({ key, bytes, pages }: PagesRequest): PagesReply => {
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

// Whatever the engine throws ends this thread, and the pool starts a clean one.
parentPort?.on("message", (request: PagesRequest) => parentPort?.postMessage(answer(request)));
