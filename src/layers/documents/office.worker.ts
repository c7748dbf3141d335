import { unzipSync } from "fflate";
import type { Files } from "../../domain/office/package.ts";
import { OfficeProblem } from "../../domain/office/xml.ts";
import { archiveProblem } from "./archive.ts";
import { streamDecoder } from "../node/decode.ts";
import { serveJobs } from "../threads/serve.ts";

const PIECE_BYTES = 65_536;

const FORMATS = {
  docx: {
    maxUnpackedBytes: 300_000_000,
    read: async (files: Files) => (await import("../../domain/documents/docx.ts")).readDocx(files),
  },
  xlsx: {
    /** A million rows of eight cells. */
    maxUnpackedBytes: 400_000_000,
    read: async (files: Files) => (await import("../../domain/tables/xlsx/workbook.ts")).readWorkbook(files),
  },
};

export type OfficeFormat = keyof typeof FORMATS;

/** A problem is the end of a sentence that starts with the file's name. */
export type OfficeResult<Format extends OfficeFormat> =
  | { readonly problem: string }
  | { readonly content: Awaited<ReturnType<(typeof FORMATS)[Format]["read"]>> };

function* fileOf(archive: Uint8Array, path: string) {
  const [bytes] = Object.values(
    unzipSync(archive, { filter: ({ name }) => name.toLowerCase() === path.toLowerCase() }),
  );
  if (!bytes) return;
  const decode = streamDecoder(bytes);
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield decode(bytes.subarray(at, at + PIECE_BYTES));
  yield decode();
}

const jobs = {
  read: async ({ format, bytes }: { format: OfficeFormat; bytes: Uint8Array }): Promise<OfficeResult<OfficeFormat>> => {
    const { maxUnpackedBytes, read } = FORMATS[format];
    const problem = archiveProblem(bytes, maxUnpackedBytes);
    if (problem !== undefined) return { problem };
    try {
      return { content: await read((path) => fileOf(bytes, path)) };
    } catch (error) {
      if (error instanceof OfficeProblem) return { problem: error.message };
      throw error;
    }
  },
};
export type OfficeJobs = typeof jobs;

serveJobs(jobs);
