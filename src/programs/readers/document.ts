import { Effect, Stream } from "effect";
import type { Part } from "../../domain/documents/document.ts";
import type { PartReader } from "../../domain/documents/formats/builder.ts";
import { paced } from "../../domain/work/paced.ts";
import { indexOf } from "../../domain/documents/ranking/word-index.ts";
import { selectFrom, sliceOf } from "../../domain/documents/select.ts";
import { extensionOf } from "../../domain/text/formats.ts";
import { rangeSelector } from "../../domain/text/windows.ts";
import { Extractor } from "../../services/extractor.ts";
import { InputError, type Source } from "../../services/fs.ts";
import { LeanHeap } from "../../services/lean-heap.ts";
import type { Reader } from "../pipeline/job.ts";
import { foldLines } from "./sources.ts";
import { reader as plain } from "./text.ts";
import { asDeclared } from "./web-page.ts";

/** A text format with more text than this is not held in memory, but searched as a stream of plain lines. */
const MAX_TEXT_CHARS = 10_000_000;
const MAX_PARTS = 100_000;
const LONG_READ_BYTES = 1_000_000;
const TOO_LARGE = "Too large to read by its structure, so it was searched as plain lines.";

interface TextFormat {
  readonly load: () => Promise<PartReader>;
  /** Its parts quote the file as it is, so a range of it is just its lines. */
  readonly verbatim: boolean;
}

const html = { load: async () => (await import("../../domain/documents/formats/html.ts")).readHtml, verbatim: false };
const markdown = {
  load: async () => (await import("../../domain/documents/formats/markdown.ts")).readMarkdown,
  verbatim: true,
};

const TEXT_FORMATS: Readonly<Record<string, TextFormat>> = {
  html,
  htm: html,
  xhtml: html,
  json: { load: async () => (await import("../../domain/documents/formats/json.ts")).readJson, verbatim: true },
  ipynb: {
    load: async () => (await import("../../domain/documents/formats/notebook.ts")).readNotebook,
    verbatim: false,
  },
};

/** Text that came with the call under a binary format's name has been extracted already, and is read as Markdown. */
const formatOf = ({ path = "", absolute }: Source) => {
  const extension = extensionOf(path);
  const binary = absolute !== undefined && (extension === "pdf" || extension === "docx");
  return binary ? extension : (TEXT_FORMATS[extension] ?? markdown);
};

/** Undefined if there is too much text to hold. */
const readParts = Effect.fnUntraced(function* (source: Source, format: TextFormat) {
  if (format.verbatim && source.size > MAX_TEXT_CHARS * 2) return undefined;
  const parts: Array<Part> = [];
  let characters = 0;
  const fits = () => characters <= MAX_TEXT_CHARS && parts.length <= MAX_PARTS;
  const reader = (yield* Effect.promise(format.load))((part) => {
    characters += part.text.length;
    if (fits()) parts.push(part);
  });
  const { text } = format === html ? yield* asDeclared(source) : source;
  yield* foldLines({ ...source, text: Stream.takeWhile(text, fits) }, { step: reader.step, finish: reader.end });
  return fits() ? parts : undefined;
});

const indexed = Effect.fnUntraced(function* (source: Source) {
  const extractor = yield* Extractor;
  const format = formatOf(source);
  const parts = typeof format === "string" ? extractor.extract(source, format) : readParts(source, format);
  const build = Effect.flatMap(parts, (read) => (read ? paced(indexOf(read)) : Effect.undefined));
  const isLong = typeof format === "string" || source.size > LONG_READ_BYTES;
  return yield* extractor.remember(source, isLong ? Effect.scoped(Effect.andThen(yield* LeanHeap, build)) : build);
});

export const reader: Reader = {
  select: Effect.fnUntraced(function* (source, query) {
    const index = yield* indexed(source);
    // A page of nothing but scripts, or a notebook in an old format, has no text of its own: its source is searched.
    if (index && (index.parts.length > 0 || typeof formatOf(source) === "string")) {
      return { ...(yield* paced(selectFrom(index, source.path, query))), inputBytes: source.size };
    }
    const selection = yield* plain.select(source, query);
    return index ? selection : { ...selection, notes: [...(selection.notes ?? []), TOO_LARGE] };
  }),

  slice: Effect.fnUntraced(function* (source, range) {
    const format = formatOf(source);
    if (format !== "pdf" && range.page !== undefined) {
      return yield* new InputError({ message: `${source.path} has no pages. Pass start and end.` });
    }
    const index = typeof format === "string" || !format.verbatim ? yield* indexed(source) : undefined;
    if (!index || (index.parts.length === 0 && typeof format !== "string")) {
      return yield* foldLines(source, rangeSelector(source.path, range));
    }
    const page = format === "pdf" ? (range.page ?? range.start ?? 1) : 0;
    if (page > index.parts.length) {
      return yield* new InputError({
        message: `${source.path} has no page ${page}: its last is ${index.parts.length}.`,
      });
    }
    if (range.page !== undefined && index.parts[page - 1]?.windows.length === 0) {
      return yield* new InputError({ message: `Page ${page} of ${source.path} has no text that can be read.` });
    }
    return sliceOf(index, source.path, range);
  }),
};
