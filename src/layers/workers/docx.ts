import mammoth from "mammoth";
import type { Part } from "../../domain/documents/document.ts";
import { readHtml } from "../../domain/documents/formats/html.ts";
import { archiveProblem, declaredBytes } from "../documents/archive.ts";
import { workerJob } from "../node/worker-job.ts";

export type DocxResult = { readonly parts: ReadonlyArray<Part> } | { readonly problem: string };

const MAX_UNPACKED_BYTES = 300_000_000;
/** The converter builds a tree of the text's XML, at thirty times its size. */
const MAX_TEXT_XML_BYTES = 25_000_000;
const TEXT_XML = /(?:document|notes)\d*\.xml$/i;
const BLOCK_END = /<\/(?:p|h[1-6]|li|tr)>|<\/?table>/g;

/** A line for each paragraph and table row: a Word file has no lines or pages of its own, so these are its locations. */
function* linesOf(html: string) {
  let [from, tables] = [0, 0];
  for (const { 0: tag, index } of html.matchAll(BLOCK_END)) {
    if (tag.endsWith("table>")) tables += tag === "<table>" ? 1 : -1;
    else if (tables === 0 || tag === "</tr>") yield html.slice(from, (from = index + tag.length));
  }
  yield html.slice(from);
}

await workerJob(async (bytes: Uint8Array): Promise<DocxResult> => {
  const buffer = Buffer.from(bytes);
  const problem = archiveProblem(buffer, MAX_UNPACKED_BYTES);
  if (problem) return { problem };
  if (declaredBytes(buffer, TEXT_XML) > MAX_TEXT_XML_BYTES) {
    return {
      problem: `has more text than the limit of ${MAX_TEXT_XML_BYTES / 1e6} MB of XML. Save it as PDF or text.`,
    };
  }
  const { value: html } = await mammoth.convertToHtml(
    { buffer },
    {
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
      styleMap: ["p[style-name='Title'] => h1:fresh"],
    },
  );
  const parts: Array<Part> = [];
  const reader = readHtml((part) => parts.push(part));
  let number = 0;
  for (const line of linesOf(html)) reader.step(line, ++number);
  reader.end();
  return { parts };
});
