import readWorkbook from "read-excel-file/node";
import { sheetLine } from "../../domain/tables/sheets.ts";
import { archiveProblem } from "../documents/archive.ts";
import { workerJob } from "../node/worker-job.ts";

/** About two million cells. */
const MAX_UNPACKED_BYTES = 120_000_000;
const ROWS_PER_CHUNK = 500;

export type WorkbookResult =
  | { readonly problem: string }
  | { readonly sheets: ReadonlyArray<{ readonly name: string; readonly chunks: ReadonlyArray<string> }> };

const chunksOf = (rows: ReadonlyArray<ReadonlyArray<unknown>>) =>
  Array.from({ length: Math.ceil(rows.length / ROWS_PER_CHUNK) }, (_, at) =>
    rows
      .slice(at * ROWS_PER_CHUNK, (at + 1) * ROWS_PER_CHUNK)
      .map(sheetLine)
      .join(""),
  );

await workerJob(async (bytes: Uint8Array): Promise<WorkbookResult> => {
  const problem = archiveProblem(bytes, MAX_UNPACKED_BYTES);
  if (problem !== undefined) return { problem };
  const sheets = await readWorkbook(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  return { sheets: sheets.map(({ sheet, data }) => ({ name: sheet, chunks: chunksOf(data) })) };
});
