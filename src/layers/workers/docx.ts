import mammoth from "mammoth";
import type { Part } from "../../domain/documents/document.ts";
import { readHtml } from "../../domain/documents/formats/html.ts";
import { archiveProblem } from "../documents/archive.ts";
import { workerJob } from "../node/worker-job.ts";

export type DocxResult = { readonly parts: ReadonlyArray<Part> } | { readonly problem: string };

const MAX_UNPACKED_BYTES = 300_000_000;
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
