import { createHash } from "node:crypto";
import { Effect, Schema } from "effect";
import { Part } from "../../domain/documents/part.ts";
import { maskSecrets } from "../../domain/secrets/mask.ts";
import type { Work } from "../../domain/work/work.ts";
import { paced } from "../../domain/work/paced.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import { Progress } from "../../services/caller.ts";
import { InputError, type Source } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { gunzipped } from "./gzip.ts";
import { readOffice } from "./office.ts";
import { makePdfReader } from "./pdf-threads.ts";

/** Part of the cache's key: raise it when the text or the headings of a file would come out differently. */
const EXTRACTION_VERSION = 5;
const MAX_FILE_BYTES = 250_000_000;
const STEP_BYTES = 1 << 20;

const Parts = Schema.Array(Part);

/** Hashes a file, and copies it to where every worker can read it. */
function* share(content: Uint8Array): Work<{ bytes: Uint8Array; digest: string }> {
  const bytes = new Uint8Array(new SharedArrayBuffer(content.length));
  const hash = createHash("sha256");
  for (let at = 0; at < content.length; at += STEP_BYTES) {
    const step = content.subarray(at, at + STEP_BYTES);
    hash.update(step);
    bytes.set(step, at);
    yield;
  }
  return { bytes, digest: hash.digest("hex") };
}

/** `Extractor.extract`. Its workers end with the scope. */
export const makeExtraction = Effect.gen(function* () {
  const readPdf = yield* makePdfReader;
  const cache = (yield* Settings).cache.enabled ? yield* CacheFolder : undefined;

  return Effect.fnUntraced(function* (source: Source, format: "pdf" | "docx") {
    const refuse = (problem: string) => new InputError({ message: `${source.path} ${problem}` });
    if (source.size === 0) return yield* refuse("is empty.");
    if (source.size > MAX_FILE_BYTES) return yield* refuse(`is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB.`);
    const { bytes, digest } = yield* paced(
      share(yield* Effect.mapError(gunzipped(yield* source.bytes, MAX_FILE_BYTES), refuse)),
    );
    const key = `${digest}-${format}-${EXTRACTION_VERSION}`;
    const known = cache && (yield* cache.get("documents", key, Parts));
    if (known) return known;

    const report = yield* Progress;
    yield* report(`Reading ${source.path}`);
    const onPages = (done: number, total: number) => report(`Read ${done} of ${total} pages of ${source.path}`);
    const extracted = yield* Effect.mapError(
      format === "pdf" ? readPdf(key, bytes, onPages) : readOffice("docx", bytes),
      refuse,
    );
    const parts = maskSecrets(extracted, { kind: "text" });
    // A page may have failed for lack of time or memory, so the next process tries again.
    if (cache && parts.every(({ problem }) => problem !== "failed")) yield* cache.put("documents", key, parts);
    return parts;
  });
});
