import { Effect, Result } from "effect";
import { selectFrom, selectPages, sliceOf, wantsGist } from "../../domain/documents/document-selection.ts";
import { namedPages, parsePages } from "../../domain/documents/named-pages.ts";
import { coverageOf } from "../../domain/documents/pdf-document.ts";
import { rank } from "../../domain/documents/ranking.ts";
import type { WordIndex } from "../../domain/documents/word-index.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { MASK, maskSecrets } from "../../domain/secrets/mask.ts";
import { plural } from "../../domain/text/plural.ts";
import { rangeSelector } from "../../domain/text/windows.ts";
import { paced } from "../../domain/work/work.ts";
import { Extractor, type NeededPages } from "../../services/documents.ts";
import { InputError, type Source } from "../../services/fs.ts";
import type { Read, Reader, ReadServices } from "../pipeline/job.ts";
import { foldLines } from "../readers/sources.ts";
import { reader as plain } from "../readers/text.ts";
import { formatOf, hasPages, indexed, isBare, isJson, isVerbatim, jsonOutline } from "./document-index.ts";
import { selectAcross, type Unread } from "./several-documents.ts";

const TOO_LARGE = "Too large to read by its structure, so it was searched as plain lines.";

const refuse = ({ path }: Source, problem: string) => new InputError({ message: `${path ?? "The text"} ${problem}` });

/** OCR reads the pages that a call names before any others. */
const neededBy =
  ({ task, pages }: Query): NeededPages =>
  (parts) =>
    pages === undefined
      ? parts.filter(namedPages(task, parts.length)).map(({ page = 0 }) => page)
      : Result.getOrElse(parsePages(pages, parts.length), () => [0]);

/** Says which pages could not be read, of those that the call asked about. */
const withCoverage = <Chosen extends Pick<Selection, "notes" | "headline">>(
  chosen: Chosen,
  index: WordIndex,
  only: ReadonlyArray<number>,
) => {
  const pages = index.parts.map(({ part }) => part);
  const asked = only.length > 0 ? pages.filter(({ page = 0 }) => only.includes(page)) : pages;
  const waiting = asked.filter(({ problem }) => problem === "scan").length;
  return {
    ...chosen,
    headline: waiting > 0 ? `partial: ${waiting} of ${plural(asked.length, "page")} still await OCR` : chosen.headline,
    facts: coverageOf(pages).facts,
    notes: [...coverageOf(asked).notes, ...(chosen.notes ?? [])],
  };
};

const search = Effect.fnUntraced(function* (source: Source, index: WordIndex, query: Query) {
  const asked = { ...query, vocabulary: yield* (yield* Extractor).vocabulary };
  const chosen = yield* paced(selectFrom(index, source.path, asked));
  if (!isJson(source) || wantsGist(query) || query.thorough || index.characters <= query.budget / 2) return chosen;
  const { withRecords } = yield* Effect.promise(() => import("../../domain/documents/json-records.ts"));
  const outline = yield* jsonOutline(source, index);
  return outline ? withRecords(chosen, yield* paced(rank(index, asked, "")), outline, query) : chosen;
});

const select = Effect.fnUntraced(function* (
  source: Source,
  query: Query,
): Effect.fn.Return<Selection, InputError, ReadServices> {
  if (query.pages !== undefined && !hasPages(source)) return yield* refuse(source, "has no pages. Leave out `pages`.");
  const index = yield* indexed(source, neededBy(query));
  if (!index || isBare(source, index)) {
    const selection = yield* plain.select(source, query);
    return index ? selection : { ...selection, notes: [...(selection.notes ?? []), TOO_LARGE] };
  }
  const parts = index.parts.map(({ part }) => part);
  const chosen =
    query.pages === undefined
      ? yield* search(source, index, query)
      : selectPages(
          index,
          source.path,
          yield* Effect.mapError(Effect.fromResult(parsePages(query.pages, parts.length)), (problem) =>
            refuse(source, problem),
          ),
        );
  return {
    ...(hasPages(source) ? withCoverage(chosen, index, neededBy(query)(parts)) : chosen),
    inputBytes: source.size,
  };
});

/** One page of a document, after OCR if it needs that. */
const withPage = Effect.fnUntraced(function* (source: Source, page: number) {
  const index = yield* indexed(source, () => [page]);
  const part = index?.parts[page - 1]?.part;
  if (!index || !part) return yield* refuse(source, `has no page ${page}: its last is ${index?.parts.length ?? 0}.`);
  if (part.problem === "scan") return yield* refuse(source, `has a page ${page} that OCR has not read yet. Ask again.`);
  return { index, part };
});

/** A page as a PNG file. A picture cannot be masked, so a page with a secret in its text or its pictures is refused. */
export const pictureOf = Effect.fnUntraced(function* (source: Source, page: number) {
  if (formatOf(source) !== "pdf")
    return yield* refuse(source, "is not a PDF. Only a PDF's page can be shown as an image.");
  const check = (text: string | undefined) => {
    if (text === undefined)
      return refuse(source, `has a page ${page} that could not be read, and so not be checked for secrets.`);
    return maskSecrets(text, { kind: "text" }).includes(MASK)
      ? refuse(source, `has a secret on page ${page}, which an image would show. Ask for the page's text.`)
      : Effect.void;
  };
  const { part } = yield* withPage(source, page);
  yield* check(part.problem === "failed" || part.problem === "garbled" ? undefined : part.text);
  const { png, seen } = yield* (yield* Extractor).draw(source, page);
  yield* check(seen);
  return png;
});

/** Several documents as one. `unread` is told of each that fails, and without it the first failure is the call's. */
export const selectAll = (sources: ReadonlyArray<Source>, query: Query, unread?: Unread): Read<Selection> =>
  selectAcross(sources, query, select, unread);

export const reader: Reader = {
  select,
  selectAll: (sources, query) =>
    sources.length === 1 && sources[0] ? select(sources[0], query) : selectAll(sources, query),

  slice: Effect.fnUntraced(function* (source, range) {
    if (hasPages(source)) {
      const { index, part } = yield* withPage(source, range.page ?? range.start ?? 1);
      if (range.page !== undefined && part.text === "") {
        return yield* new InputError({ message: `Page ${range.page} of ${source.path} has no text that can be read.` });
      }
      return sliceOf(index, source.path, range);
    }
    if (range.page !== undefined) return yield* refuse(source, "has no pages. Pass start and end.");
    const index = isVerbatim(source) ? undefined : yield* indexed(source);
    return index && !isBare(source, index)
      ? sliceOf(index, source.path, range)
      : yield* foldLines(source, rangeSelector(source.path, range));
  }),
};
