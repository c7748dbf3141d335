import { hash } from "node:crypto";
import { availableParallelism } from "node:os";
import { Clock, Effect } from "effect";
import { LRUCache } from "lru-cache";
import type { Band } from "../../domain/documents/ink.ts";
import { Part } from "../../domain/documents/part.ts";
import { failedPage } from "../../domain/documents/pdf-page.ts";
import { maskSecrets } from "../../domain/secrets/mask.ts";
import type { CacheFolder } from "../../services/cache-folder.ts";
import { Progress } from "../../services/caller.ts";
import { OcrDeadline, ocrDeadline } from "../../services/documents.ts";
import { Settings } from "../../services/settings.ts";
import type { DocumentFile } from "./file-receiver.ts";
import type { OcrJobs } from "./ocr.worker.ts";
import { makeReaders, orNothing } from "./reader-process.ts";

/** A worker takes about 200 MB. Half of the processors are left to the user, since OCR may go on for minutes. */
const WORKERS = Math.min(4, Math.ceil(availableParallelism() / 2));
const IDLE_SECONDS = 20;
const PAGE_SECONDS = 120;
const POLL = "50 millis";
const MAX_SCANS = 200;

/** The OCR of one file. */
interface Scan {
  readonly done: Map<number, Part>;
  /** The pages that no worker has taken, in the order in which they are wanted. */
  waiting: Array<number>;
  readonly taken: Set<number>;
  workers: number;
  problem?: string | undefined;
}

const lacksText = ({ problem }: Part) => problem === "scan" || problem === "garbled";

/** A photograph with a caption looks like a scan with a stamp, but OCR adds nothing to it. */
const betterOf = (page: Part, read: Part | undefined): Part => {
  if (!read) return { ...page, problem: "scan" };
  if (
    page.problem === "scan" &&
    page.text !== "" &&
    read.problem !== "failed" &&
    read.text.length <= page.text.length
  ) {
    return { ...page, problem: undefined };
  }
  return read.text === ""
    ? { ...page, problem: page.problem === "scan" ? read.problem : page.problem }
    : { ...read, label: page.label };
};

/** Reads pages that have no text of their own. Its workers, and the pages that they still have to read, end with the scope. */
export const makeOcr = Effect.fnUntraced(function* (cache: CacheFolder["Service"] | undefined) {
  const { documents, wait_seconds } = yield* Settings;
  const languageFiles = documents.ocr_languages;
  const scope = yield* Effect.scope;
  const ask = yield* makeReaders<OcrJobs>("ocr", {
    workers: WORKERS,
    jobSeconds: PAGE_SECONDS,
    idleSeconds: IDLE_SECONDS,
  });
  const scans = new LRUCache<string, Scan>({ max: MAX_SCANS });
  const languages = hash("sha1", languageFiles.join()).slice(0, 8);
  const cacheKey = ({ key }: DocumentFile, page: number) => `${key}-ocr-${languages}-${page}`;

  const work = Effect.fnUntraced(function* (scan: Scan, file: DocumentFile, isPdf: boolean) {
    for (let page = scan.waiting.shift(); page !== undefined && !scan.problem; page = scan.waiting.shift()) {
      const request = { page: isPdf ? page : undefined, languageFiles };
      scan.taken.add(page);
      const read = yield* ask(file, "recognise", request).pipe(orNothing);
      const result = read ? maskSecrets(read, { kind: "text" }) : { part: failedPage(page) };
      scan.taken.delete(page);
      if ("problem" in result) scan.problem = result.problem;
      else scan.done.set(page, result.part);
      if (cache && read && "part" in result) yield* cache.put("documents", cacheKey(file, page), result.part);
    }
    scan.workers--;
  });

  /** The same pages, with the text that OCR has found by the deadline. Fails with the end of a sentence. */
  const complete = Effect.fnUntraced(function* (
    file: DocumentFile & { readonly name: string; readonly isPdf: boolean },
    pages: ReadonlyArray<Part>,
    needed: ReadonlyArray<number>,
  ) {
    const lacking = pages.flatMap((part) => (lacksText(part) ? (part.page ?? []) : []));
    if (lacking.length === 0) return pages;
    const scan: Scan = scans.get(file.key) ?? { done: new Map(), waiting: [], taken: new Set(), workers: 0 };
    scans.set(file.key, scan);
    const isLeft = (page: number) => !scan.done.has(page);
    for (const page of cache ? lacking.filter(isLeft) : []) {
      const known = cache && (yield* cache.get("documents", cacheKey(file, page), Part));
      if (known) scan.done.set(page, known);
    }

    const now = yield* Clock.currentTimeMillis;
    const deadline = (yield* OcrDeadline) ?? ocrDeadline(now, wait_seconds);
    const wanted = needed.length > 0 ? needed.filter((page) => lacking.includes(page)) : lacking;
    if (now < deadline && wanted.some(isLeft)) {
      scan.problem = undefined;
      scan.waiting = [...new Set([...wanted, ...scan.waiting])].filter((page) => isLeft(page) && !scan.taken.has(page));
      for (const most = Math.min(WORKERS, scan.workers + scan.waiting.length); scan.workers < most; scan.workers++) {
        yield* Effect.forkIn(work(scan, file, file.isPdf), scope);
      }
    }

    const report = yield* Progress;
    while (wanted.some(isLeft) && (yield* Clock.currentTimeMillis) < deadline) {
      if (scan.problem) return yield* Effect.fail(scan.problem);
      yield* report(`OCR has read ${scan.done.size} of ${lacking.length} pages of ${file.name}`);
      yield* Effect.sleep(POLL);
    }
    return pages.map((part) => (lacksText(part) ? betterOf(part, scan.done.get(part.page ?? 0)) : part));
  });

  /** Whatever can be read in some bands of a PDF's page. Undefined if OCR failed. */
  const allText = (file: DocumentFile, page: number, bands: ReadonlyArray<Band>) =>
    ask(file, "allText", { page, languageFiles, bands }).pipe(orNothing);

  return { complete, allText };
});
