import { availableParallelism } from "node:os";
import { Clock, Effect } from "effect";
import type { Part } from "../../domain/documents/part.ts";
import { failedPage } from "../../domain/documents/pdf-page.ts";
import type { DocumentFile } from "./file-receiver.ts";
import type { PdfJobs } from "./pdf.worker.ts";
import { makeReaders, orNothing } from "./reader-process.ts";

const WORKERS = Math.min(4, availableParallelism());
const HEAP_MB = 256;
/** A page leaves little garbage; left alone, V8 would keep tens of megabytes for it in each process. */
const YOUNG_MB = 4;
/** Each process has its own copy of the file, so a large one is read by fewer. */
const COPIED_BYTES = 150_000_000;
const IDLE_SECONDS = 60;
/** Small, so that workers finish together and a short PDF never waits for a long one. */
const BATCH_PAGES = 6;
const BATCH_SECONDS = 15;
const DOCUMENT_SECONDS = 120;
const MAX_PAGES = 20_000;
const MAX_CHARACTERS = 50_000_000;

const PROBLEMS = {
  encrypted: "is encrypted and needs a password. Save a copy without one.",
  stopped: `could not be opened: the PDF engine crashed, ran out of memory or took more than ${BATCH_SECONDS} s.`,
  damaged: "is damaged, or is not a PDF.",
};

const pagesFrom = (first: number, last: number, step = 1) =>
  Array.from({ length: Math.ceil((last - first + 1) / step) }, (_, at) => first + at * step);

/** Reads PDFs in a few processes that stay warm for a while. A page that hangs or crashes one fails alone. */
export const makePdfReader = Effect.gen(function* () {
  const ask = yield* makeReaders<PdfJobs>("pdf", {
    workers: WORKERS,
    jobSeconds: BATCH_SECONDS,
    idleSeconds: IDLE_SECONDS,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: YOUNG_MB },
  });

  const readPages = Effect.fnUntraced(function* (
    file: DocumentFile,
    onPages: (done: number, total: number) => Effect.Effect<void>,
  ) {
    const deadline = (yield* Clock.currentTimeMillis) + DOCUMENT_SECONDS * 1000;
    const send = (pages: ReadonlyArray<number>) => ask(file, "readPages", pages).pipe(orNothing);
    const opened = yield* send([]);
    if (!opened || "problem" in opened) return yield* Effect.fail(PROBLEMS[opened?.problem ?? "stopped"]);
    const { pageCount } = opened;
    if (pageCount === 0) return yield* Effect.fail("has no pages.");
    if (pageCount > MAX_PAGES) return yield* Effect.fail(`has ${pageCount} pages; the limit is ${MAX_PAGES}.`);

    let [done, characters] = [0, 0];
    const read = Effect.fnUntraced(function* (
      pages: ReadonlyArray<number>,
    ): Effect.fn.Return<ReadonlyArray<Part>, string> {
      if ((yield* Clock.currentTimeMillis) > deadline) return pages.map(failedPage);
      const reply = yield* send(pages);
      if (!reply || "problem" in reply) {
        return pages.length === 1
          ? pages.map(failedPage)
          : (yield* Effect.forEach(pages, (page) => read([page]))).flat();
      }
      characters += reply.parts.reduce((sum, { text }) => sum + text.length, 0);
      if (characters > MAX_CHARACTERS)
        return yield* Effect.fail(`has more text than the limit of ${MAX_CHARACTERS} characters.`);
      yield* onPages((done += pages.length), pageCount);
      return reply.parts;
    });

    const batches = pagesFrom(1, pageCount, BATCH_PAGES).map((first) =>
      pagesFrom(first, Math.min(pageCount, first + BATCH_PAGES - 1)),
    );
    const parts = yield* Effect.forEach(batches, read, {
      concurrency: Math.min(WORKERS, Math.ceil(batches.length / 2), Math.ceil(COPIED_BYTES / file.bytes.length)),
    });
    return parts.flat();
  });

  const drawPage = (file: DocumentFile, page: number) => ask(file, "drawPage", page).pipe(orNothing);

  return { readPages, drawPage };
});
