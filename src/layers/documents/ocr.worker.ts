import { imageSize } from "image-size";
import type { Part } from "../../domain/documents/part.ts";
import { failedPage } from "../../domain/documents/pdf-page.ts";
import { scannedPageOf } from "../../domain/documents/scanned-page.ts";
import { serveJobs } from "../threads/serve.ts";
import { type Bitmap, type PdfFile, pdfOpener } from "./pdfium.ts";
import { loadTesseract } from "./tesseract.ts";

/** About 220 dots an inch on a letter page. Small print is misread below 200. */
const PAGE_SIDE = 2400;
/** The longer side of a letter page. Only the proportions of a page's layout matter. */
const PAGE_POINTS = 792;
const MAX_MEGAPIXELS = 60;

const open = pdfOpener();
let engine: ReturnType<typeof loadTesseract> | undefined;

/** As a PGM file, which takes no time to write or to read. */
const inGrey = ({ width, height, pixels }: Bitmap) => {
  const header = Buffer.from(`P5 ${width} ${height} 255\n`);
  const file = Buffer.concat([header], header.length + width * height);
  for (let at = 0; at < width * height; at++) {
    file[header.length + at] = ((pixels[at * 4] ?? 0) + 2 * (pixels[at * 4 + 1] ?? 0) + (pixels[at * 4 + 2] ?? 0)) >> 2;
  }
  return file;
};

export interface OcrRequest extends PdfFile {
  /** Absent for a PNG or JPEG file. */
  readonly page: number | undefined;
  readonly languageFiles: ReadonlyArray<string>;
}

const readPicture = (read: Awaited<ReturnType<typeof loadTesseract>>, picture: Uint8Array) => {
  try {
    const { width, height, orientation } = imageSize(picture);
    if (width * height > MAX_MEGAPIXELS * 1e6)
      return { problem: `has more than the limit of ${MAX_MEGAPIXELS} million pixels.` };
    return { part: scannedPageOf(1, read(picture, orientation), PAGE_POINTS / Math.max(width, height)) };
  } catch {
    return { problem: "is damaged, or is not a PNG or JPEG picture." };
  }
};

/** A problem is the end of a sentence that starts with the file's name. */
const recognise = async ({
  page,
  languageFiles,
  ...file
}: OcrRequest): Promise<{ part: Part } | { problem: string }> => {
  const read = await (engine ??= loadTesseract(languageFiles)).catch((error: Error) => error.message);
  if (typeof read === "string") {
    engine = undefined;
    return { problem: `needs OCR, which could not start: ${read}. See documents.ocr_languages in the configuration.` };
  }
  if (page === undefined) return readPicture(read, Uint8Array.from(file.bytes));
  const pdf = await open(file);
  const bitmap = typeof pdf === "string" ? undefined : pdf.render(page, PAGE_SIDE);
  return { part: bitmap ? scannedPageOf(page, read(inGrey(bitmap)), PAGE_POINTS / PAGE_SIDE) : failedPage(page) };
};

const jobs = { recognise };
export type OcrJobs = typeof jobs;

serveJobs(jobs);
