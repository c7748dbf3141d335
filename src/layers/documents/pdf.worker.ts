import type { Part } from "../../domain/documents/part.ts";
import { serveJobs } from "../threads/serve.ts";
import { fileReceiver } from "./file-receiver.ts";
import { pdfOpener } from "./pdfium.ts";

type PagesReply =
  | { readonly pageCount: number; readonly parts: ReadonlyArray<Part> }
  | { readonly problem: "encrypted" | "damaged" };

/** Agents' models scale a larger picture down to about this, and charge by the pixel. */
const PICTURE_SIDE = 1400;
const MAX_PICTURE_BYTES = 700_000;

const { receive, current } = fileReceiver();
const open = pdfOpener();

const readPages = async (pages: ReadonlyArray<number>): Promise<PagesReply> => {
  const pdf = await open(current());
  if (typeof pdf === "string") return { problem: pdf };
  return { pageCount: pdf.pageCount, parts: pages.map((page) => pdf.readPage(page)) };
};

const withoutFourthBytes = (pixels: Uint8Array) => {
  const colours = new Uint8Array((pixels.length / 4) * 3);
  for (let from = 0, to = 0; from < pixels.length; from++) if (from % 4 !== 3) colours[to++] = pixels[from] ?? 0;
  return colours;
};

/** A page as a PNG file, and where it has pictures. A photograph, which packs badly, is drawn smaller. */
const drawPage = async (page: number) => {
  const [pdf, { encode }] = await Promise.all([open(current()), import("fast-png")]);
  if (typeof pdf === "string") return undefined;
  for (let side = PICTURE_SIDE; ;) {
    const bitmap = pdf.render(page, side);
    if (!bitmap) return undefined;
    const { width, height, pixels } = bitmap;
    const png = encode({ width, height, data: withoutFourthBytes(pixels), channels: 3 });
    if (png.length <= MAX_PICTURE_BYTES) return { png, pictured: pdf.pictured(page) };
    side = Math.floor(side * Math.min(0.9, Math.sqrt(MAX_PICTURE_BYTES / png.length)));
  }
};

const jobs = { receive, readPages, drawPage };
export type PdfJobs = typeof jobs;

serveJobs(jobs);
