import { readFileSync } from "node:fs";
import { PDFiumModule } from "@hyzyla/pdfium";
import type { Part } from "../../domain/documents/document.ts";
import { failedPage, type Glyph, pageOf, type SetLine } from "../../domain/documents/pdf/page.ts";

/** PDFium's C functions. The package's own classes give text alone, with no sizes, weights or positions. */
type Api = Record<
  | "malloc"
  | "free"
  | `FPDF_${"InitLibrary" | "LoadMemDocument" | "GetLastError" | "CloseDocument" | "GetPageCount"}`
  | `FPDF_${"LoadPage" | "ClosePage" | "GetPageLabel"}`
  | `FPDFText_${"LoadPage" | "ClosePage" | "CountChars" | "GetText" | "GetCharIndexFromTextIndex"}`
  | `FPDFText_${"GetCharOrigin" | "GetMatrix" | "GetFontSize" | "GetFontInfo"}`,
  (...numbers: Array<number>) => number
>;

/** FPDF_ERR_PASSWORD and FPDF_ERR_SECURITY. */
const ENCRYPTION_ERRORS = [4, 5];
const SCRATCH_BYTES = 256;
const BOLD_FONT = /bold|black|heavy|demi|medi|cmbx|[-,.]bd?(?:it)?$/i;

export interface OpenPdf {
  readonly pageCount: number;
  /** Pages count from 1. */
  readPage(page: number): Part;
  close(): void;
}

/** One instance of the engine. It blocks its thread, and must not be used again after it has thrown. */
export const loadPdfium = async (wasmPath: string) => {
  const module = await PDFiumModule({ wasmBinary: readFileSync(wasmPath), locateFile: () => wasmPath });
  const api = module.wasmExports as Api;
  api.FPDF_InitLibrary();
  const scratch = api.malloc(SCRATCH_BYTES);

  // The heap is replaced whenever the engine's memory grows.
  let view: Buffer = Buffer.alloc(0);
  const heap = () => (view.length === module.HEAPU8.length ? view : (view = Buffer.from(module.HEAPU8.buffer)));
  const utf16At = (pointer: number, units: number) => heap().toString("utf16le", pointer, pointer + units * 2);

  const glyphAt = (textPage: number, offset: number): Glyph => {
    const index = api.FPDFText_GetCharIndexFromTextIndex(textPage, offset);
    api.FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
    const [x, y] = [heap().readDoubleLE(scratch), heap().readDoubleLE(scratch + 8)];
    // Many PDFs set their text at size 1 and scale it.
    api.FPDFText_GetMatrix(textPage, index, scratch);
    const scale = Math.hypot(heap().readFloatLE(scratch + 8), heap().readFloatLE(scratch + 12));
    const nameBytes = api.FPDFText_GetFontInfo(textPage, index, scratch, SCRATCH_BYTES, 0);
    const font = nameBytes > SCRATCH_BYTES ? "" : heap().toString("latin1", scratch, scratch + nameBytes - 1);
    return { x, y, size: api.FPDFText_GetFontSize(textPage, index) * scale, bold: BOLD_FONT.test(font) };
  };

  const linesOf = (textPage: number) => {
    const count = Math.max(0, api.FPDFText_CountChars(textPage));
    const pointer = api.malloc((count + 1) * 2);
    const all = utf16At(pointer, Math.max(0, api.FPDFText_GetText(textPage, 0, count, pointer) - 1));
    api.free(pointer);
    return Array.from(all.matchAll(/\S[^\r\n]*/g), ({ 0: line, index }): SetLine => {
      const text = line.trimEnd();
      return { text, first: glyphAt(textPage, index), last: glyphAt(textPage, index + text.length - 1) };
    });
  };

  const labelOf = (document: number, page: number) => {
    const bytes = api.FPDF_GetPageLabel(document, page - 1, scratch, SCRATCH_BYTES);
    return bytes > 2 && bytes <= SCRATCH_BYTES ? utf16At(scratch, bytes / 2 - 1) : undefined;
  };

  const readPage = (document: number, page: number): Part => {
    const handle = api.FPDF_LoadPage(document, page - 1);
    if (handle === 0) return failedPage(page);
    const textPage = api.FPDFText_LoadPage(handle);
    const part = textPage === 0 ? failedPage(page) : pageOf(page, linesOf(textPage));
    api.FPDFText_ClosePage(textPage);
    api.FPDF_ClosePage(handle);
    return { ...part, label: labelOf(document, page) };
  };

  const open = (bytes: Uint8Array): OpenPdf | "encrypted" | "damaged" => {
    const pointer = api.malloc(bytes.length);
    heap().set(bytes, pointer);
    const document = api.FPDF_LoadMemDocument(pointer, bytes.length, 0);
    if (document === 0) {
      api.free(pointer);
      return ENCRYPTION_ERRORS.includes(api.FPDF_GetLastError()) ? "encrypted" : "damaged";
    }
    return {
      pageCount: api.FPDF_GetPageCount(document),
      readPage: (page) => readPage(document, page),
      close() {
        api.FPDF_CloseDocument(document);
        api.free(pointer);
      },
    };
  };

  return { open };
};
