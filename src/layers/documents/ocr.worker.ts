import { imageSize } from "image-size";
import { type Band, type GreyPicture, inkOf, rowsIn } from "../../domain/documents/ink.ts";
import type { Part } from "../../domain/documents/part.ts";
import { failedPage } from "../../domain/documents/pdf-page.ts";
import { scannedPageOf } from "../../domain/documents/scanned-page.ts";
import { serveJobs } from "../threads/serve.ts";
import { fileReceiver } from "./file-receiver.ts";
import { type Bitmap, pdfOpener } from "./pdfium.ts";
import { loadTesseract } from "./tesseract.ts";

/** About 220 dots an inch on a letter page. Small print is misread below 200. */
const PAGE_SIDE = 2400;
/** The longer side of a letter page. Only the proportions of a page's layout matter. */
const PAGE_POINTS = 792;
const MAX_MEGAPIXELS = 60;

const { receive, current } = fileReceiver();
const open = pdfOpener();
let engine: ReturnType<typeof loadTesseract> | undefined;

const inGrey = ({ width, height, pixels }: Bitmap): GreyPicture => {
  const grey = new Uint8Array(width * height);
  for (let at = 0; at < grey.length; at++) {
    grey[at] = ((pixels[at * 4] ?? 0) + 2 * (pixels[at * 4 + 1] ?? 0) + (pixels[at * 4 + 2] ?? 0)) >> 2;
  }
  return { width, height, grey };
};

/** A PGM file takes no time to write or to read. */
const asFile = ({ width, height, grey }: GreyPicture) =>
  Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), grey]);

const drawn = async (page: number) => {
  const pdf = await open(current());
  const bitmap = typeof pdf === "string" ? undefined : pdf.render(page, PAGE_SIDE);
  return bitmap && inGrey(bitmap);
};

/** A problem is the end of a sentence that starts with the file's name. */
const started = (languageFiles: ReadonlyArray<string>) =>
  (engine ??= loadTesseract(languageFiles)).catch((error: Error) => {
    engine = undefined;
    return {
      problem: `needs OCR, which could not start: ${error.message}. See documents.ocr_languages in the configuration.`,
    };
  });

interface OcrRequest {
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

const recognise = async ({ page, languageFiles }: OcrRequest): Promise<{ part: Part } | { problem: string }> => {
  const read = await started(languageFiles);
  if ("problem" in read) return read;
  if (page === undefined) return readPicture(read, current().bytes);
  const picture = await drawn(page);
  return { part: picture ? scannedPageOf(page, read(asFile(picture)), PAGE_POINTS / PAGE_SIDE) : failedPage(page) };
};

/** Every line that can be made out in some bands of a page, however doubtful, and on whatever ground. */
const allText = async ({ page = 1, languageFiles, bands }: OcrRequest & { readonly bands: ReadonlyArray<Band> }) => {
  const [read, picture] = [await started(languageFiles), await drawn(page)];
  if ("problem" in read || !picture) return undefined;
  const rows = rowsIn(picture, bands);
  const lines = rows.height === 0 ? [] : read(asFile(inkOf(rows))).flat();
  return lines.map(({ words }) => words.map(({ text }) => text).join(" ")).join("\n");
};

const jobs = { receive, recognise, allText };
export type OcrJobs = typeof jobs;

serveJobs(jobs);
