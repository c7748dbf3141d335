import { unzipSync } from "fflate";
import { TableError } from "../../domain/tables/row.ts";
import { readWorkbook, type SheetText } from "../../domain/tables/xlsx/workbook.ts";
import { archiveProblem } from "../documents/archive.ts";
import { streamDecoder } from "../node/decode.ts";
import { workerJob } from "../node/worker-job.ts";

/** A million rows of eight cells. */
const MAX_UNPACKED_BYTES = 400_000_000;
const PIECE_BYTES = 65_536;

/** A problem is the end of a sentence that starts with the file's name. */
export type WorkbookResult = { readonly problem: string } | { readonly sheets: ReadonlyArray<SheetText> };

function* partOf(archive: Uint8Array, path: string) {
  const [bytes] = Object.values(
    unzipSync(archive, { filter: ({ name }) => name.toLowerCase() === path.toLowerCase() }),
  );
  if (!bytes) return;
  const decode = streamDecoder(bytes);
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield decode(bytes.subarray(at, at + PIECE_BYTES));
  yield decode();
}

await workerJob((archive: Uint8Array): WorkbookResult => {
  const problem = archiveProblem(archive, MAX_UNPACKED_BYTES);
  if (problem !== undefined) return { problem };
  try {
    return { sheets: readWorkbook((path) => partOf(archive, path)) };
  } catch (error) {
    if (error instanceof TableError) return { problem: error.message };
    throw error;
  }
});
