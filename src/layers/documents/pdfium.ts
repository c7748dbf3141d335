import { readFileSync } from "node:fs";
import { PDFiumModule } from "@hyzyla/pdfium";
import type { Part } from "../../domain/documents/part.ts";
import { failedPage, type Glyph, pageOf, type SetLine, withRaisedDigits } from "../../domain/documents/pdf-page.ts";

/** PDFium's C functions. The package's own classes give text alone, with no sizes, weights, positions or fields. */
type Api = Record<
  | "malloc"
  | "free"
  | `FPDF_${"InitLibrary" | "LoadMemDocument" | "GetLastError" | "CloseDocument" | "GetPageCount"}`
  | `FPDF_${"LoadPage" | "ClosePage" | "GetPageLabel" | "GetFormType"}`
  | `FPDFText_${"LoadPage" | "ClosePage" | "CountChars" | "GetText" | "GetCharIndexFromTextIndex"}`
  | `FPDFText_${"GetCharOrigin" | "GetMatrix" | "GetFontSize" | "GetFontInfo"}`
  | `FPDFDOC_${"Init" | "Exit"}FormFillEnvironment`
  | `FPDFPage_${"GetAnnotCount" | "GetAnnot" | "CloseAnnot"}`
  | `FPDFAnnot_Get${"Subtype" | "StringValue" | `FormField${"Flags" | "Name" | "AlternateName" | "Value"}`}`,
  (...numbers: Array<number>) => number
>;

export type Engine = Awaited<ReturnType<typeof startEngine>>;

/** One instance of PDFium. It throws rather than let its memory grow past `maxBytes()`. */
export const startEngine = async (wasmPath: string, maxBytes: () => number) => {
  const module = await PDFiumModule({
    locateFile: () => wasmPath,
    instantiateWasm(imports, done) {
      const grow = imports.env?.emscripten_resize_heap as (bytes: number) => boolean;
      // Merely refused, the engine may go on with a part of the page and not say so.
      const emscripten_resize_heap = (bytes: number) => {
        if (bytes >>> 0 > maxBytes()) throw new RangeError("The PDF engine reached its memory limit.");
        return grow(bytes);
      };
      const code = new WebAssembly.Module(readFileSync(wasmPath));
      done(new WebAssembly.Instance(code, { ...imports, env: { ...imports.env, emscripten_resize_heap } }), code);
    },
  });
  const api = module.wasmExports as Api;
  api.FPDF_InitLibrary();

  // The heap is replaced whenever the engine's memory grows.
  let view: Buffer = Buffer.alloc(0);
  const heap = () => (view.length === module.HEAPU8.length ? view : (view = Buffer.from(module.HEAPU8.buffer)));

  /** The string of a function that writes UTF-16 to a buffer and returns the bytes that it needs. */
  const stringOf = (write: (pointer: number, bytes: number) => number) => {
    const bytes = write(0, 0);
    if (bytes <= 2) return "";
    const pointer = api.malloc(bytes);
    write(pointer, bytes);
    const text = heap().toString("utf16le", pointer, pointer + bytes - 2);
    api.free(pointer);
    return text;
  };

  /** Copies bytes into the engine's memory. The caller frees them. */
  const store = (bytes: Uint8Array) => {
    const pointer = api.malloc(bytes.length);
    heap().set(bytes, pointer);
    return pointer;
  };

  return { api, heap, stringOf, store };
};

/** FPDF_ANNOT_FREETEXT and FPDF_ANNOT_WIDGET. */
const [TEXT_BOX, FIELD] = [3, 20];
/** FPDF_FORMFLAG_TEXT_PASSWORD. */
const PASSWORD = 1 << 13;
/** An FPDF_FORMFILLINFO of version 1 with no callbacks, so that nothing in a form can act. */
const INERT_FORM = Uint8Array.from({ length: 256 }, (_, at) => Number(at === 0));

/** What was filled in or typed onto a document's pages. A viewer shows it, but it is no part of a page's own text. */
export const openEntries = ({ api, stringOf, store }: Engine, document: number) => {
  const [info, contents] = [store(INERT_FORM), store(Buffer.from("Contents\0"))];
  const form = api.FPDF_GetFormType(document) === 0 ? 0 : api.FPDFDOC_InitFormFillEnvironment(document, info);

  const entryOf = (annotation: number) => {
    const kind = api.FPDFAnnot_GetSubtype(annotation);
    if (kind === TEXT_BOX) return stringOf((...to) => api.FPDFAnnot_GetStringValue(annotation, contents, ...to));
    if (kind !== FIELD || form === 0 || api.FPDFAnnot_GetFormFieldFlags(form, annotation) & PASSWORD) return "";
    const field = (part: "Name" | "AlternateName" | "Value") =>
      stringOf((...to) => api[`FPDFAnnot_GetFormField${part}`](form, annotation, ...to));
    const value = field("Value");
    return value && `${field("AlternateName") || field("Name")}: ${value}`;
  };

  return {
    /** Each once: every button of a group gives the group's value. */
    on: (page: number) => {
      const entries = Array.from({ length: api.FPDFPage_GetAnnotCount(page) }, (_, at) => {
        const annotation = api.FPDFPage_GetAnnot(page, at);
        const entry = entryOf(annotation);
        api.FPDFPage_CloseAnnot(annotation);
        return entry;
      });
      return [...new Set(entries)];
    },
    close() {
      api.FPDFDOC_ExitFormFillEnvironment(form);
      api.free(info);
      api.free(contents);
    },
  };
};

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
