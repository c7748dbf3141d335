import { readFileSync } from "node:fs";
import { PDFiumModule } from "@hyzyla/pdfium";

/** PDFium's C functions. The package's own classes give text alone, with no sizes, weights, positions or fields. */
type Api = Record<
  | "malloc"
  | "free"
  | `FPDF_${"InitLibrary" | "LoadMemDocument" | "GetLastError" | "CloseDocument" | "GetPageCount"}`
  | `FPDF_${"LoadPage" | "ClosePage" | "GetPageLabel" | "GetFormType"}`
  | `FPDFText_${"LoadPage" | "ClosePage" | "CountChars" | "GetText" | "GetCharIndexFromTextIndex"}`
  | `FPDFText_${"GetCharOrigin" | "GetLooseCharBox" | "IsGenerated" | "GetMatrix" | "GetFontSize" | "GetFontInfo"}`
  | `FPDF_${"GetPageWidthF" | "GetPageHeightF" | "RenderPageBitmap" | "FFLDraw" | "PageToDevice"}`
  | "FPDFPath_CountSegments"
  | `FPDFBitmap_${"Create" | "FillRect" | "GetBuffer" | "Destroy"}`
  | `FPDFPageObj_${"GetType" | "GetBounds"}`
  | `FPDFFormObj_${"CountObjects" | "GetObject"}`
  | `FPDFDOC_${"Init" | "Exit"}FormFillEnvironment`
  | `FPDFPage_${"GetAnnotCount" | "GetAnnot" | "CloseAnnot" | "CountObjects" | "GetObject"}`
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
