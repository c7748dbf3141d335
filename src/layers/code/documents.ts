import { hash } from "node:crypto";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import {
  type Document,
  documentOf,
  regionsAround,
  type Span,
  type SourceText,
  wholeOf,
  withParsed,
} from "../../domain/code/document.ts";
import { parsedSpans } from "../../domain/diffs/languages.ts";
import type { ListedFile, Parsing } from "../../services/codebase.ts";
import type { FileSyntax } from "../../services/outliner.ts";
import { isUnlinked, readTextFile } from "./disk.ts";
import { parse } from "./parser.ts";

/** Each character costs about four bytes, with its terms and outline. */
const MAX_KEPT_CHARS = 3_000_000;

/** By the state of a listed file, or by a hash of one that was handed in. */
const kept = new LRUCache<ListedFile | string, Document>({
  maxSize: MAX_KEPT_CHARS,
  sizeCalculation: ({ text }) => text.length + 1,
});

const remembered = <A extends Document | undefined>(key: ListedFile | string, make: () => A) => {
  const document = kept.get(key) ?? make();
  kept.set(key, document);
  return document;
};

/** Nothing if the file has gone, or if a folder on its path has become a link since it was listed. */
export const readText = (root: string, file: ListedFile, maxBytes: number) => {
  const absolute = join(root, file.path);
  return kept.get(file)?.text ?? (isUnlinked(absolute) ? readTextFile(absolute, maxBytes) : undefined) ?? undefined;
};

export const readDocument = (root: string, file: ListedFile, maxBytes: number) =>
  remembered(file, () => {
    const text = readText(root, file, maxBytes);
    return text === undefined ? undefined : documentOf(file.path, text);
  });

const parsed = new WeakMap<Document, Map<string, Document>>();
const MAX_PARSES_KEPT = 8;

/** The same document with the parser's definitions in place of the sketch's, in some regions or everywhere. */
const parsedDocument = async (document: Document, regions: ReadonlyArray<Span> = [wholeOf(document)]) => {
  const known = parsed.get(document) ?? new Map<string, Document>();
  const key = JSON.stringify(regions);
  const exact =
    known.get(key) ?? withParsed(document, await Promise.all(regions.map((region) => parse(document, region))));
  if (known.size >= MAX_PARSES_KEPT) known.clear();
  parsed.set(document, known.set(key, exact));
  return exact;
};

export const parsing: Parsing = {
  sketched: ({ path, text }) => remembered(hash("sha1", `${path}\0${text}`), () => documentOf(path, text)),
  // Parsing takes many times longer than all the rest of a search, so only what holds the spans is parsed.
  parsed: (document, around) => parsedDocument(document, around && regionsAround(document, around)),
};

export const syntaxOf = async (file: SourceText): Promise<FileSyntax> => {
  const document = parsing.sketched(file);
  let spans: FileSyntax["spans"];
  const whole = await parse(document, wholeOf(document), (root) => (spans = parsedSpans(root, file.path, file.text)));
  return { outline: withParsed(document, [whole]).outline, spans };
};
