import type { Part } from "../../domain/documents/part.ts";
import type { Files } from "../../domain/office/package.ts";
import { OfficeProblem } from "../../domain/office/xml.ts";
import { archiveProblem, filesOf } from "./archive.ts";
import { fileReceiver } from "./file-receiver.ts";
import { serveJobs } from "../threads/serve.ts";

const MAX_UNPACKED_BYTES = 300_000_000;
/** The parser holds a mail several times over. */
const MAX_MAIL_BYTES = 60_000_000;

/** A reader of the files inside a ZIP archive. */
const zipped = (load: () => Promise<(files: Files) => ReadonlyArray<Part>>) => async (bytes: Uint8Array) => {
  const problem = archiveProblem(bytes, MAX_UNPACKED_BYTES);
  if (problem !== undefined) throw new OfficeProblem(problem);
  return (await load())(filesOf(bytes));
};

const FORMATS = {
  docx: zipped(async () => (await import("../../domain/documents/docx.ts")).readDocx),
  pptx: zipped(async () => (await import("../../domain/documents/pptx.ts")).readPptx),
  odt: zipped(async () => (await import("../../domain/documents/open-document.ts")).readOdt),
  odp: zipped(async () => (await import("../../domain/documents/open-document.ts")).readOdp),
  async eml(bytes: Uint8Array) {
    if (bytes.length > MAX_MAIL_BYTES)
      throw new OfficeProblem(`is larger than the limit of ${MAX_MAIL_BYTES / 1e6} MB.`);
    return (await import("../../domain/documents/mail.ts")).readMail(bytes);
  },
};

export type OfficeFormat = keyof typeof FORMATS;

/** A problem is the end of a sentence that starts with the file's name. */
type OfficeResult = { readonly problem: string } | { readonly parts: ReadonlyArray<Part> };

const { receive, current } = fileReceiver();

const jobs = {
  receive,
  read: async (format: OfficeFormat): Promise<OfficeResult> => {
    try {
      return { parts: await FORMATS[format](current().bytes) };
    } catch (error) {
      if (error instanceof OfficeProblem) return { problem: error.message };
      throw error;
    }
  },
};
export type OfficeJobs = typeof jobs;

serveJobs(jobs);
