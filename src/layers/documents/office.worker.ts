import type { Files } from "../../domain/office/package.ts";
import { OfficeProblem } from "../../domain/office/xml.ts";
import { archiveProblem, filesOf } from "./archive.ts";
import { serveJobs } from "../threads/serve.ts";

const FORMATS = {
  docx: {
    maxUnpackedBytes: 300_000_000,
    read: async (files: Files) => (await import("../../domain/documents/docx.ts")).readDocx(files),
  },
};

export type OfficeFormat = keyof typeof FORMATS;

/** A problem is the end of a sentence that starts with the file's name. */
export type OfficeResult<Format extends OfficeFormat> =
  | { readonly problem: string }
  | { readonly content: Awaited<ReturnType<(typeof FORMATS)[Format]["read"]>> };

const jobs = {
  read: async ({ format, bytes }: { format: OfficeFormat; bytes: Uint8Array }): Promise<OfficeResult<OfficeFormat>> => {
    const { maxUnpackedBytes, read } = FORMATS[format];
    const problem = archiveProblem(bytes, maxUnpackedBytes);
    if (problem !== undefined) return { problem };
    try {
      return { content: await read(filesOf(bytes)) };
    } catch (error) {
      if (error instanceof OfficeProblem) return { problem: error.message };
      throw error;
    }
  },
};
export type OfficeJobs = typeof jobs;

serveJobs(jobs);
