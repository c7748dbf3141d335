import type { Part } from "../../../domain/documents/document.ts";
import { failedPage, type Glyph, pageOf, type SetLine } from "../../../domain/documents/pdf/page.ts";
import { withRaisedDigits } from "../../../domain/documents/pdf/raised-digits.ts";
import { startEngine } from "./engine.ts";
import { openEntries } from "./entries.ts";

/** FPDF_ERR_PASSWORD and FPDF_ERR_SECURITY. */
const ENCRYPTION_ERRORS = [4, 5];
const SCRATCH_BYTES = 256;
/** Beside the file itself. A few kilobytes of nested drawings can ask for gigabytes. */
const WORKING_BYTES = 300_000_000;
const BOLD_FONT = /bold|black|heavy|demi|medi|cmbx|[-,.]bd?(?:it)?$/i;

export interface OpenPdf {
  readonly pageCount: number;
  /** Pages count from 1. */
  readPage(page: number): Part;
  close(): void;
}

/** One instance of the engine. It blocks its thread, and must not be used again after it has thrown. */
export const loadPdfium = async (wasmPath: string) => {
  let fileBytes = 0;
  const engine = await startEngine(wasmPath, () => fileBytes + WORKING_BYTES);
  const { api, heap, stringOf, store } = engine;
  const scratch = api.malloc(SCRATCH_BYTES);

  const sizeOf = (textPage: number, index: number) => {
    // Many PDFs set their text at size 1 and scale it.
    api.FPDFText_GetMatrix(textPage, index, scratch);
    const scale = Math.hypot(heap().readFloatLE(scratch + 8), heap().readFloatLE(scratch + 12));
    return api.FPDFText_GetFontSize(textPage, index) * scale;
  };

  const glyphAt = (textPage: number, offset: number): Glyph => {
    const index = api.FPDFText_GetCharIndexFromTextIndex(textPage, offset);
    api.FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
    const [x, y] = [heap().readDoubleLE(scratch), heap().readDoubleLE(scratch + 8)];
    const nameBytes = api.FPDFText_GetFontInfo(textPage, index, scratch, SCRATCH_BYTES, 0);
    const font = nameBytes > SCRATCH_BYTES ? "" : heap().toString("latin1", scratch, scratch + nameBytes - 1);
    return { x, y, size: sizeOf(textPage, index), bold: BOLD_FONT.test(font) };
  };

  const linesOf = (textPage: number) => {
    const count = Math.max(0, api.FPDFText_CountChars(textPage));
    const pointer = api.malloc((count + 1) * 2);
    const units = Math.max(0, api.FPDFText_GetText(textPage, 0, count, pointer) - 1);
    const all = heap().toString("utf16le", pointer, pointer + units * 2);
    api.free(pointer);
    return Array.from(all.matchAll(/\S[^\r\n]*/g), ({ 0: line, index }): SetLine => {
      const text = line.trimEnd();
      const sizeAt = (at: number) => sizeOf(textPage, api.FPDFText_GetCharIndexFromTextIndex(textPage, index + at));
      return {
        text: withRaisedDigits(text, sizeAt),
        first: glyphAt(textPage, index),
        last: glyphAt(textPage, index + text.length - 1),
      };
    });
  };

  const readPage = (document: number, page: number, entriesOn: (handle: number) => ReadonlyArray<string>): Part => {
    const handle = api.FPDF_LoadPage(document, page - 1);
    if (handle === 0) return failedPage(page);
    const textPage = api.FPDFText_LoadPage(handle);
    const part = textPage === 0 ? failedPage(page) : pageOf(page, linesOf(textPage), entriesOn(handle));
    api.FPDFText_ClosePage(textPage);
    api.FPDF_ClosePage(handle);
    return { ...part, label: stringOf((...to) => api.FPDF_GetPageLabel(document, page - 1, ...to)) || undefined };
  };

  const open = (bytes: Uint8Array): OpenPdf | "encrypted" | "damaged" => {
    fileBytes = bytes.length;
    const pointer = store(bytes);
    const document = api.FPDF_LoadMemDocument(pointer, bytes.length, 0);
    if (document === 0) {
      api.free(pointer);
      return ENCRYPTION_ERRORS.includes(api.FPDF_GetLastError()) ? "encrypted" : "damaged";
    }
    const entries = openEntries(engine, document);
    return {
      pageCount: api.FPDF_GetPageCount(document),
      readPage: (page) => readPage(document, page, entries.on),
      close() {
        entries.close();
        api.FPDF_CloseDocument(document);
        api.free(pointer);
      },
    };
  };

  return { open };
};
