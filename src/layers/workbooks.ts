import { Effect, Layer, Stream } from "effect";
import { InputError, type Source } from "../services/fs.ts";
import { type Sheet, Workbooks } from "../services/workbooks.ts";
import { gunzipped } from "./documents/gzip.ts";
import { readOffice } from "./documents/office.ts";

const MAX_FILE_BYTES = 100_000_000;
const ADVICE = " Save the sheet as CSV, which may have any size.";

const unpack = Effect.fnUntraced(function* (source: Source) {
  const refuse = (problem: string) =>
    new InputError({ message: `${source.path} ${problem}${problem.includes("limit") ? ADVICE : ""}` });
  if (source.size > MAX_FILE_BYTES) return yield* refuse(`is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB.`);
  const sheets = yield* gunzipped(yield* source.bytes, MAX_FILE_BYTES).pipe(
    Effect.flatMap((bytes) => readOffice("xlsx", bytes)),
    Effect.mapError(refuse),
  );
  return sheets.map(({ chunks, ...sheet }): Sheet => ({ ...sheet, text: Stream.fromIterable(chunks) }));
});

/** Keeps the last workbook, since the next question and `expand` are as a rule about the same one. */
export const workbooksLayer = Layer.sync(Workbooks, () => {
  let last: { readonly key: string; readonly sheets: ReadonlyArray<Sheet> } | undefined;
  return {
    sheets: Effect.fnUntraced(function* (source: Source) {
      const key = `${source.absolute}:${source.version}`;
      if (last?.key === key) return last.sheets;
      const sheets = yield* unpack(source);
      last = { key, sheets };
      return sheets;
    }),
  };
});
