// How each format of document becomes an index of its parts.
import { isUtf8 } from "node:buffer";
import { Effect, Option, Stream } from "effect";
import { packedFormatOf } from "../../domain/documents/document-formats.ts";
import type { JsonOutline } from "../../domain/documents/json-records.ts";
import type { PartReader } from "../../domain/documents/part-builder.ts";
import type { Part } from "../../domain/documents/part.ts";
import { indexOf, type WordIndex } from "../../domain/documents/word-index.ts";
import { extensionOf } from "../../domain/text/formats.ts";
import { paced } from "../../domain/work/work.ts";
import { Extractor, type NeededPages } from "../../services/documents.ts";
import type { Source } from "../../services/fs.ts";
import { LeanHeap } from "../../services/lean-heap.ts";
import { foldLines } from "../readers/sources.ts";

const MAX_BYTES = 20_000_000;
const HEAD_CHARS = 4096;
const STEP_BYTES = 65_536;
const DECLARED = /<(?:meta\s[^>]{0,200}?charset|\?xml\s[^>]{0,40}?encoding) ?= ?["']?([\w-]+)/i;
/** What text is taken for anyway. */
const USUAL = /^utf-|^windows-1252$/;

const decoderFor = Option.liftThrowable((label: string) => new TextDecoder(label));

/** An HTML file in the encoding that it declares, such as Shift_JIS or Windows-1251. */
const asDeclared = Effect.fnUntraced(function* (source: Source) {
  const head = Option.getOrElse(yield* Stream.runHead(source.text), () => "").slice(0, HEAD_CHARS);
  const label = DECLARED.exec(head)?.[1];
  const decoder = Option.getOrUndefined(decoderFor(label ?? "utf-8"));
  if (!decoder || USUAL.test(decoder.encoding) || source.size > MAX_BYTES) return source;

  const bytes = yield* source.bytes;
  // Text that came with the call, or was gzipped, or saved again as Unicode under its old declaration, is right already.
  const stored = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (isUtf8(stored) || !stored.subarray(0, HEAD_CHARS * 2).includes(label ?? "")) return source;
  const text = Stream.range(0, Math.floor(bytes.length / STEP_BYTES), 1).pipe(
    Stream.map((step) => decoder.decode(bytes.subarray(step * STEP_BYTES, (step + 1) * STEP_BYTES), { stream: true })),
    Stream.tap(() => Effect.yieldNow),
  );
  return { ...source, text };
});

/** A text format with more text than this is not held in memory, but searched as a stream of plain lines. */
const MAX_TEXT_CHARS = 10_000_000;
const MAX_PARTS = 100_000;
const LONG_READ_BYTES = 1_000_000;

interface TextFormat {
  readonly load: () => Promise<PartReader>;
  /** Its parts quote the file as it is, so a range of it is just its lines. */
  readonly verbatim: boolean;
}

const html = { load: async () => (await import("../../domain/documents/html.ts")).readHtml, verbatim: false };
const markdown = {
  load: async () => (await import("../../domain/documents/markdown.ts")).readMarkdown,
  verbatim: true,
};

const TEXT_FORMATS: Readonly<Record<string, TextFormat>> = {
  html,
  htm: html,
  xhtml: html,
  json: { load: async () => (await import("../../domain/documents/json.ts")).readJson, verbatim: true },
  ipynb: {
    load: async () => (await import("../../domain/documents/markdown.ts")).readNotebook,
    verbatim: false,
  },
};

/** Text that came with the call under a binary format's name has been extracted already, and is read as Markdown. */
export const formatOf = ({ path = "", absolute }: Source) => {
  const packed = packedFormatOf(path);
  return packed && (absolute !== undefined || packed === "eml")
    ? packed
    : (TEXT_FORMATS[extensionOf(path)] ?? markdown);
};

const PAGED = new Set<unknown>(["pdf", "picture", "pptx", "odp"]);

export const hasPages = (source: Source) => PAGED.has(formatOf(source));

export const isJson = (source: Source) => formatOf(source) === TEXT_FORMATS.json;

export const isVerbatim = (source: Source) => {
  const format = formatOf(source);
  return typeof format !== "string" && format.verbatim;
};

/** A page of nothing but scripts, or a notebook in an old format, has no text of its own. Its source is searched. */
export const isBare = (source: Source, { parts }: WordIndex) =>
  parts.length === 0 && typeof formatOf(source) !== "string";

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

/** Undefined if there is too much text to hold. */
export const indexed = Effect.fnUntraced(function* (source: Source, needed?: NeededPages) {
  const extractor = yield* Extractor;
  const format = formatOf(source);
  const parts = typeof format === "string" ? extractor.extract(source, format, needed) : readParts(source, format);
  const build = Effect.flatMap(parts, (read) => (read ? paced(indexOf(read)) : Effect.undefined));
  const isLong = typeof format === "string" || source.size > LONG_READ_BYTES;
  return yield* extractor.remember(source, isLong ? Effect.scoped(Effect.andThen(yield* LeanHeap, build)) : build);
});

const outlines = new WeakMap<WordIndex, JsonOutline | undefined>();

/** Where the records of a JSON file are. It is kept as long as the file's index. */
export const jsonOutline = Effect.fnUntraced(function* (source: Source, index: WordIndex) {
  if (outlines.has(index)) return outlines.get(index);
  const { outlineOf } = yield* Effect.promise(() => import("../../domain/documents/json-records.ts"));
  // The same lines as the index was made of, so that its offsets hold.
  const lines: Array<string> = [];
  const step = (line: string, number: number) => void (lines[number - 1] = (lines[number - 1] ?? "") + line);
  const outline = yield* foldLines(source, { step, finish: () => outlineOf(lines.join("\n")) });
  outlines.set(index, outline);
  return outline;
});
