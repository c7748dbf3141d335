import { Clock, Effect } from "effect";
import { candidatesOf, selectFrom, wantsGist } from "../../domain/documents/document-selection.ts";
import { coverageOf } from "../../domain/documents/pdf-document.ts";
import { indexOf } from "../../domain/documents/word-index.ts";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { plural } from "../../domain/text/plural.ts";
import { NOTHING_MATCHED } from "../../domain/text/ranker.ts";
import { paced } from "../../domain/work/work.ts";
import { Extractor, OcrDeadline, ocrDeadline } from "../../services/documents.ts";
import type { Source } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import type { Read } from "../pipeline/job.ts";
import { hasPages, indexed, isBare, isJson } from "./document-index.ts";

/** How a folder keeps count of the files that give nothing, so that one of them spoils no other. */
export interface Unread {
  /** Undefined if the read failed, or the time was up before it began. */
  attempt<A>(path: string, read: Read<A>): Effect.Effect<A | undefined, never, Effect.Services<Read<A>>>;
  add(path: string, reason: string): void;
}

const FILES_AT_ONCE = 4;
/** Of more PDFs, the JSON reply does not list each one's pages. */
const MAX_DESCRIBED = 10;

/** What is kept of one document while the others are read. */
const gather = Effect.fnUntraced(function* (source: Source, query: Query, count: number) {
  const index = yield* indexed(source);
  if (!index || isBare(source, index)) return { source, isApart: true as const };
  const vocabulary = yield* (yield* Extractor).vocabulary;
  const candidates = yield* paced(candidatesOf(index, source.path, { ...query, vocabulary }, count));
  const coverage = hasPages(source) ? coverageOf(index.parts.map(({ part }) => part)) : undefined;
  return { source, candidates, coverage, windows: index.windows.length };
});

/**
 * Ranks the best parts of every document against each other, holding only a few documents at a time. A summary, a
 * range of pages and a JSON file's records are each document's own affair, and go through `select`.
 */
export const selectAcross = Effect.fnUntraced(function* (
  sources: ReadonlyArray<Source>,
  query: Query,
  select: (source: Source, query: Query) => Read<Selection>,
  unread: Unread | undefined,
) {
  const deadline = ocrDeadline(yield* Clock.currentTimeMillis, (yield* Settings).wait_seconds);
  const each = <A>(some: ReadonlyArray<Source>, until: number, read: (source: Source) => Read<A>) =>
    Effect.forEach(
      some,
      (source): Read<A | undefined> => unread?.attempt(source.path ?? "", read(source)) ?? read(source),
      {
        concurrency: FILES_AT_ONCE,
      },
    ).pipe(
      Effect.map((results) => results.filter((result) => result !== undefined)),
      Effect.provideService(OcrDeadline, until),
    );
  const isEachOwn = wantsGist(query) || query.thorough || query.pages !== undefined;
  const pooled = isEachOwn ? [] : sources.filter((source) => !isJson(source));
  const read = (source: Source) => gather(source, query, pooled.length);

  // Text comes first, so that one long scan does not use up the time of every file after it.
  const first = yield* each(pooled, 0, read);
  const scans = first.flatMap(({ source, coverage }) => (coverage?.facts.pdf.pending_pages ? source : []));
  const again = yield* Effect.forEach(scans, (source) =>
    unread
      ? Effect.catch(read(source), ({ message }) => Effect.sync(() => void unread.add(source.path ?? "", message)))
      : read(source),
  ).pipe(Effect.provideService(OcrDeadline, deadline));
  const gathered = first
    .map((one) => again[scans.indexOf(one.source)] ?? one)
    .flatMap((one) => (one.isApart ? [] : one));

  const taken = new Set(first.flatMap(({ source, isApart }) => (isApart ? [] : source)));
  const failed = new Set(pooled).difference(new Set(first.map(({ source }) => source)));
  const apart = sources.filter((source) => !taken.has(source) && !failed.has(source));
  const others = yield* each(apart, deadline, (source) => select(source, query));
  if (gathered.length === 0) return mergeSelections(others, query);

  const notes = gathered.flatMap(({ source: { path = "" }, coverage }) =>
    (coverage?.notes ?? []).flatMap((note) => (unread ? (unread.add(path, note) ?? []) : `${path}: ${note}`)),
  );
  const candidates = gathered.flatMap((one) => one.candidates);
  const vocabulary = yield* (yield* Extractor).vocabulary;
  const chosen = yield* paced(selectFrom(yield* paced(indexOf(candidates)), undefined, { ...query, vocabulary }));
  const pdfs = gathered.flatMap(({ source: { path }, coverage }) => (coverage ? { path, ...coverage.facts } : []));
  const isFound = chosen.passages.some(({ score }) => score > 0);
  const together: Selection = {
    ...chosen,
    headline: `${isFound ? (chosen.headline ?? "found") : "nothing found"}, in ${plural(gathered.length, "document")} read`,
    total: Math.max(
      chosen.total,
      gathered.reduce((sum, { windows }) => sum + windows, 0),
    ),
    inputBytes: gathered.reduce((sum, { source }) => sum + source.size, 0),
    notes: candidates.length === 0 ? [...notes, NOTHING_MATCHED] : notes,
    facts:
      pdfs.length === 1
        ? { pdf: pdfs[0]?.pdf }
        : pdfs.length > 1 && pdfs.length <= MAX_DESCRIBED
          ? { pdf_by_file: pdfs }
          : undefined,
  };
  return mergeSelections([together, ...others], query);
});
