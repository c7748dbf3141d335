import { createContext, Script } from "node:vm";
import { type Band, WHOLE_PAGE } from "../../domain/documents/ink.ts";
import type { Part } from "../../domain/documents/part.ts";
import { failedPage, pageOf } from "../../domain/documents/pdf-page.ts";
import { assetPath } from "../node/package-files.ts";
import type { DocumentFile } from "./file-receiver.ts";
import { type Engine, startEngine } from "./pdf-engine.ts";
import { textReader } from "./pdf-text.ts";

/** FPDF_ERR_PASSWORD and FPDF_ERR_SECURITY. */
const ENCRYPTION_ERRORS = [4, 5];
/** Beside the file itself. A few kilobytes of nested drawings can ask for gigabytes. */
const WORKING_BYTES = 300_000_000;
/** FPDF_ANNOT_LINK, FPDF_ANNOT_FREETEXT, FPDF_ANNOT_POPUP and FPDF_ANNOT_WIDGET. */
const [LINK, TEXT_BOX, POPUP, FIELD] = [2, 3, 16, 20];
/** FPDF_FORMFLAG_TEXT_PASSWORD. */
const PASSWORD = 1 << 13;
/** An FPDF_FORMFILLINFO of version 1 with no callbacks, so that nothing in a form can act. */
const INERT_FORM = Uint8Array.from({ length: 256 }, (_, at) => Number(at === 0));
/** FPDF_PAGEOBJ_TEXT, FPDF_PAGEOBJ_PATH, FPDF_PAGEOBJ_IMAGE and FPDF_PAGEOBJ_FORM. */
const [TEXT, PATH, IMAGE, GROUP] = [1, 2, 3, 5];
/** A rule or a bar has no more. A word that is drawn as shapes has letters with many. */
const MAX_PLAIN_SEGMENTS = 5;
/** In points. A picture's caption, or the name of what it shows, may stand this far from it. */
const CAPTION_REACH = 30;
const BAND_STEPS = 1000;
/** A scan may carry this much real text, as a stamp or a page number. */
const MAX_STAMP_CHARS = 200;
/** The share of a page that pictures must cover for it to be a scan: with a stamp, and with no text at all. */
const [STAMPED_COVER, BARE_COVER] = [0.5, 0.05];
/** A page with no text and this many shapes has its letters drawn as outlines. */
const MIN_OUTLINES = 100;
/** FPDF_ANNOT and FPDF_REVERSE_BYTE_ORDER, which gives RGBA. */
const RENDER_FLAGS = 0x01 | 0x10;

/** The server ends a reader long before this. If the server was killed, nothing else would end an endless page. */
const ORPHAN_MS = 180_000;

const [timed, call] = [createContext({}), new Script("work()")];
const beforeLong = <A>(work: () => A): A => call.runInContext(Object.assign(timed, { work }), { timeout: ORPHAN_MS });

/** Four bytes for each pixel: red, green, blue and one that is unused. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

export interface OpenPdf {
  readonly pageCount: number;
  /** Pages count from 1. */
  readPage(page: number): Part;
  /** The page as a picture whose longer side has `side` pixels. Undefined if the page is damaged. */
  render(page: number, side: number): Bitmap | undefined;
  /** Where the page may show words that are not in its text. */
  pictured(page: number): ReadonlyArray<Band>;
  close(): void;
}

/** What was filled in, typed onto or noted on a document's pages. A viewer shows it, but it is no part of a page's text. */
const openAnnotations = ({ api, stringOf, store }: Engine, document: number) => {
  const [info, contents] = [store(INERT_FORM), store(Buffer.from("Contents\0"))];
  const form = api.FPDF_GetFormType(document) === 0 ? 0 : api.FPDFDOC_InitFormFillEnvironment(document, info);

  const textOf = (annotation: number) => {
    const kind = api.FPDFAnnot_GetSubtype(annotation);
    if (kind === LINK || kind === POPUP) return "";
    if (kind !== FIELD) {
      const text = stringOf((...to) => api.FPDFAnnot_GetStringValue(annotation, contents, ...to));
      return text && kind !== TEXT_BOX ? `Comment: ${text}` : text;
    }
    if (form === 0 || api.FPDFAnnot_GetFormFieldFlags(form, annotation) & PASSWORD) return "";
    const field = (part: "Name" | "AlternateName" | "Value") =>
      stringOf((...to) => api[`FPDFAnnot_GetFormField${part}`](form, annotation, ...to));
    const value = field("Value");
    return value && `${field("AlternateName") || field("Name")}: ${value}`;
  };

  return {
    form,
    /** Each text once, because every button of a group gives the group's value. */
    on: (page: number) => {
      const texts = Array.from({ length: api.FPDFPage_GetAnnotCount(page) }, (_, at) => {
        const annotation = api.FPDFPage_GetAnnot(page, at);
        const text = textOf(annotation);
        api.FPDFPage_CloseAnnot(annotation);
        return text;
      });
      return [...new Set(texts)];
    },
    close() {
      api.FPDFDOC_ExitFormFillEnvironment(form);
      api.free(info);
      api.free(contents);
    },
  };
};

const objectsOf = (api: Engine["api"], page: number) =>
  Array.from({ length: api.FPDFPage_CountObjects(page) }, (_, at) => api.FPDFPage_GetObject(page, at));

/** Whether a page with little or no text shows its content as a picture. */
const isScan = ({ api, heap }: Engine, page: number, hasText: boolean) => {
  const holdsImage = (object: number): boolean => {
    const type = api.FPDFPageObj_GetType(object);
    const length = type === GROUP ? api.FPDFFormObj_CountObjects(object) : 0;
    return type === IMAGE || Array.from({ length }, (_, at) => api.FPDFFormObj_GetObject(object, at)).some(holdsImage);
  };
  const objects = objectsOf(api, page);
  if (!hasText && objects.length >= MIN_OUTLINES) return true;
  const box = api.malloc(16);
  const edge = (at: number) => heap().readFloatLE(box + at * 4);
  const covered = objects.filter(holdsImage).reduce((sum, image) => {
    api.FPDFPageObj_GetBounds(image, box, box + 4, box + 8, box + 12);
    return sum + (edge(2) - edge(0)) * (edge(3) - edge(1));
  }, 0);
  api.free(box);
  return (
    covered > api.FPDF_GetPageWidthF(page) * api.FPDF_GetPageHeightF(page) * (hasText ? STAMPED_COVER : BARE_COVER)
  );
};

/** The bands with a picture or an intricate shape. An annotation can draw anything anywhere. */
const picturedBands = ({ api, heap }: Engine, page: number): ReadonlyArray<Band> => {
  for (let at = 0; at < api.FPDFPage_GetAnnotCount(page); at++) {
    const annotation = api.FPDFPage_GetAnnot(page, at);
    const kind = api.FPDFAnnot_GetSubtype(annotation);
    api.FPDFPage_CloseAnnot(annotation);
    if (kind !== LINK) return [WHOLE_PAGE];
  }
  const box = api.malloc(24);
  /** How far down the page as it is shown, which may be turned or cropped, a corner of `box` lies. */
  const depthOf = (corner: number, reach: number) => {
    const [x = 0, y = 0] = [0, 4].map((at) => heap().readFloatLE(box + corner * 8 + at) + reach);
    api.FPDF_PageToDevice(page, 0, 0, BAND_STEPS, BAND_STEPS, 0, x, y, box + 16, box + 20);
    return heap().readInt32LE(box + 20) / BAND_STEPS;
  };
  const bands = objectsOf(api, page).flatMap((object): ReadonlyArray<Band> => {
    const type = api.FPDFPageObj_GetType(object);
    if (type === TEXT || (type === PATH && api.FPDFPath_CountSegments(object) <= MAX_PLAIN_SEGMENTS)) return [];
    if (!api.FPDFPageObj_GetBounds(object, box, box + 4, box + 8, box + 12)) return [WHOLE_PAGE];
    const depths = [depthOf(0, -CAPTION_REACH), depthOf(1, CAPTION_REACH)];
    return [{ top: Math.min(...depths), bottom: Math.max(...depths) }];
  });
  api.free(box);
  return bands;
};

const render = ({ api, heap }: Engine, page: number, form: number, side: number): Bitmap => {
  const [across, down] = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
  const scaled = (length: number) => Math.max(1, Math.round((length * side) / Math.max(across, down)));
  const [width, height] = [scaled(across), scaled(down)];
  const bitmap = api.FPDFBitmap_Create(width, height, 0);
  api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xff_ff_ff_ff);
  api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, RENDER_FLAGS);
  if (form !== 0) api.FPDF_FFLDraw(form, bitmap, page, 0, 0, width, height, 0, RENDER_FLAGS);
  const start = api.FPDFBitmap_GetBuffer(bitmap);
  const pixels = new Uint8Array(heap().subarray(start, start + width * height * 4));
  api.FPDFBitmap_Destroy(bitmap);
  return { width, height, pixels };
};

/** One instance of the engine. It blocks its thread, and must not be used again after it has thrown. */
export const loadPdfium = async (wasmPath: string) => {
  let fileBytes = 0;
  const engine = await startEngine(wasmPath, () => fileBytes + WORKING_BYTES);
  const { api, stringOf, store } = engine;
  const readText = textReader(engine);

  const readPage = (handle: number, page: number, annotations: ReadonlyArray<string>): Part => {
    const textPage = api.FPDFText_LoadPage(handle);
    if (textPage === 0) return failedPage(page);
    const { runs, angled } = readText(handle, textPage);
    api.FPDFText_ClosePage(textPage);
    const part = pageOf(page, runs, [...angled, ...annotations]);
    const characters = runs.reduce((sum, { text }) => sum + text.length, 0);
    return characters <= MAX_STAMP_CHARS && isScan(engine, handle, characters > 0)
      ? { ...part, problem: "scan" }
      : part;
  };

  const open = (bytes: Uint8Array): OpenPdf | "encrypted" | "damaged" => {
    fileBytes = bytes.length;
    const pointer = store(bytes);
    const document = beforeLong(() => api.FPDF_LoadMemDocument(pointer, bytes.length, 0));
    if (document === 0) {
      api.free(pointer);
      return ENCRYPTION_ERRORS.includes(api.FPDF_GetLastError()) ? "encrypted" : "damaged";
    }
    const annotations = openAnnotations(engine, document);
    const withPage = <A>(page: number, use: (handle: number) => A) =>
      beforeLong(() => {
        const handle = api.FPDF_LoadPage(document, page - 1);
        if (handle === 0) return undefined;
        const result = use(handle);
        api.FPDF_ClosePage(handle);
        return result;
      });
    return {
      pageCount: api.FPDF_GetPageCount(document),
      readPage: (page) => ({
        ...(withPage(page, (handle) => readPage(handle, page, annotations.on(handle))) ?? failedPage(page)),
        label: stringOf((...to) => api.FPDF_GetPageLabel(document, page - 1, ...to)) || undefined,
      }),
      render: (page, side) => withPage(page, (handle) => render(engine, handle, annotations.form, side)),
      pictured: (page) => withPage(page, (handle) => picturedBands(engine, handle)) ?? [WHOLE_PAGE],
      close() {
        annotations.close();
        api.FPDF_CloseDocument(document);
        api.free(pointer);
      },
    };
  };

  return { open };
};

/** Opens PDFs for a worker. The latest stays open from one request to the next. */
export const pdfOpener = () => {
  let pdfium: ReturnType<typeof loadPdfium> | undefined;
  let current: { readonly key: string; readonly pdf: OpenPdf } | undefined;
  return async ({ key, bytes }: DocumentFile) => {
    const { open } = await (pdfium ??= loadPdfium(assetPath("pdfium.wasm")));
    if (current?.key === key) return current.pdf;
    current?.pdf.close();
    current = undefined;
    const pdf = open(bytes);
    if (typeof pdf !== "string") current = { key, pdf };
    return pdf;
  };
};
