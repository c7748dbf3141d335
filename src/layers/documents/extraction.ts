import { createHash } from "node:crypto";
import { Effect, Schema } from "effect";
import type { PackedFormat } from "../../domain/documents/document-formats.ts";
import { Part } from "../../domain/documents/part.ts";
import { asOneDocument } from "../../domain/documents/pdf-document.ts";
import { maskSecrets } from "../../domain/secrets/mask.ts";
import { paced, type Work } from "../../domain/work/work.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import { Progress } from "../../services/caller.ts";
import type { NeededPages } from "../../services/documents.ts";
import { InputError, type Source } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import type { DocumentFile } from "./file-receiver.ts";
import { gunzipped } from "./gzip.ts";
import { makeOcr } from "./ocr.ts";
import { makeOfficeReader } from "./office.ts";
import { makePdfReader } from "./pdf.ts";

/** Part of the cache's key: raise it when the text or the headings of a file would come out differently. */
const EXTRACTION_VERSION = 5;
const MAX_FILE_BYTES = 250_000_000;
const STEP_BYTES = 1 << 20;

const Parts = Schema.Array(Part);

function* digestOf(bytes: Uint8Array): Work<string> {
  const hash = createHash("sha256");
  for (let at = 0; at < bytes.length; at += STEP_BYTES) {
    hash.update(bytes.subarray(at, at + STEP_BYTES));
    yield;
  }
  return hash.digest("hex");
}

/** A picture is one page, whose text OCR has yet to read. */
const PICTURE: ReadonlyArray<Part> = [{ page: 1, text: "", headings: [], problem: "scan" }];

const refusing = ({ path }: Source) =>
  Effect.mapError((problem: string | InputError) =>
    typeof problem === "string" ? new InputError({ message: `${path} ${problem}` }) : problem,
  );

const load = Effect.fnUntraced(function* (source: Source, format: PackedFormat) {
  if (source.size === 0) return yield* Effect.fail("is empty.");
  if (source.size > MAX_FILE_BYTES)
    return yield* Effect.fail(`is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB.`);
  const bytes = yield* gunzipped(yield* source.bytes, MAX_FILE_BYTES);
  return { bytes, key: `${yield* paced(digestOf(bytes))}-${format}-${EXTRACTION_VERSION}` };
});

/** The part of `Extractor` that needs other processes. They end with the scope. */
export const makeExtraction = Effect.gen(function* () {
  const cache = (yield* Settings).cache.enabled ? yield* CacheFolder : undefined;
  const [pdf, readOffice, ocr] = [yield* makePdfReader, yield* makeOfficeReader, yield* makeOcr(cache)];

  const partsOf = Effect.fnUntraced(function* (file: DocumentFile, name: string, format: PackedFormat) {
    if (format === "picture") return PICTURE;
    const known = cache && (yield* cache.get("documents", file.key, Parts));
    if (known) return known;

    const report = yield* Progress;
    yield* report(`Reading ${name}`);
    const onPages = (done: number, total: number) => report(`Read ${done} of ${total} pages of ${name}`);
    const extracted = yield* format === "pdf" ? pdf.readPages(file, onPages) : readOffice(format, file);
    const parts = maskSecrets(extracted, { kind: "text" });
    // A page may have failed for lack of time or memory, so the next process tries again.
    if (cache && parts.every(({ problem }) => problem !== "failed")) yield* cache.put("documents", file.key, parts);
    return parts;
  });

  const extract = Effect.fnUntraced(
    function* (source: Source, format: PackedFormat, needed: NeededPages | undefined) {
      const [file, name = ""] = [yield* load(source, format), source.path];
      const parts = yield* partsOf(file, name, format);
      if (format !== "pdf" && format !== "picture") return parts;
      const pages = yield* ocr.complete({ ...file, name, isPdf: format === "pdf" }, parts, needed?.(parts) ?? []);
      return yield* paced(asOneDocument(pages));
    },
    (effect, source) => refusing(source)(effect),
  );

  const draw = Effect.fnUntraced(
    function* (source: Source, page: number) {
      const file = yield* load(source, "pdf");
      const drawn = yield* pdf.drawPage(file, page);
      if (!drawn) return yield* Effect.fail(`has a page ${page} that could not be drawn.`);
      const { png, pictured } = drawn;
      return { png, seen: pictured.length === 0 ? "" : yield* ocr.allText(file, page, pictured) };
    },
    (effect, source) => refusing(source)(effect),
  );

  return { extract, draw };
});
