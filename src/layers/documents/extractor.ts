import { readFile } from "node:fs/promises";
import { Effect, Layer, type Scope, Semaphore } from "effect";
import { LRUCache } from "lru-cache";
import type { WordIndex } from "../../domain/documents/word-index.ts";
import type { CacheFolder } from "../../services/cache-folder.ts";
import { Extractor } from "../../services/documents.ts";
import { InputError, type Source } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { cacheFolderLayer } from "../cache-folder.ts";
import { decodeText } from "../node/decode.ts";
import { fileError } from "../node/file-source.ts";
import { assetPath } from "../node/package-files.ts";

/** An index takes about ten bytes for each character. The newest is kept whatever its size. */
const MAX_CHARACTERS = 8_000_000;
const MAX_ENTRIES = 200;

interface Entry {
  readonly lock: Semaphore.Semaphore;
  built?: { readonly index: WordIndex | undefined };
}

/** The indexes that were used last. Calls that want the same one at once wait for one build. One that awaits OCR is not kept. */
export const recentIndexes = () => {
  const entries = new LRUCache<string, Entry>({
    max: MAX_ENTRIES,
    maxSize: MAX_CHARACTERS + MAX_ENTRIES,
    sizeCalculation: ({ built }) => Math.min(built?.index?.characters ?? 0, MAX_CHARACTERS) + 1,
  });

  return <E, R>({ absolute, path, version }: Source, build: Effect.Effect<WordIndex | undefined, E, R>) =>
    Effect.suspend(() => {
      const key = `${version} ${absolute ?? path}`;
      const entry = entries.get(key) ?? { lock: Semaphore.makeUnsafe(1) };
      entries.set(key, entry);
      const keep = Effect.map(build, (index) => {
        if (index?.parts.some(({ part }) => part.problem === "scan")) return index;
        entry.built = { index };
        // The cache measures an entry again only if it is another object.
        entries.set(key, { ...entry });
        return index;
      });
      return entry.lock.withPermit(Effect.suspend(() => (entry.built ? Effect.succeed(entry.built.index) : keep)));
    });
};

const loadVocabulary = Effect.fnUntraced(function* (own: string | undefined) {
  const { faultyLineOf, vocabularyOf } = yield* Effect.promise(() => import("../../domain/documents/vocabulary.ts"));
  const read = (path: string) =>
    Effect.tryPromise({
      try: async () => decodeText(await readFile(path)),
      catch: fileError(`The vocabulary ${path}`),
    });
  const added = own === undefined ? "" : yield* read(own);
  const line = faultyLineOf(added);
  if (line !== undefined) {
    return yield* new InputError({
      message: `Line ${line} of ${own} is not of the form: asked | asked = worded | worded`,
    });
  }
  return vocabularyOf(`${yield* read(assetPath("vocabulary.txt"))}\n${added}`);
});

export const extractorLayer = Layer.effect(
  Extractor,
  Effect.gen(function* () {
    const services = yield* Effect.context<Settings | CacheFolder | Scope.Scope>();
    const extraction = yield* Effect.promise(() => import("./extraction.ts")).pipe(
      Effect.flatMap(({ makeExtraction }) => Effect.provide(makeExtraction, services)),
      Effect.cached,
    );
    const loaded = Effect.uninterruptible(extraction);
    const { vocabulary: own } = (yield* Settings).documents;
    return {
      extract: (source, format, needed) => Effect.flatMap(loaded, ({ extract }) => extract(source, format, needed)),
      draw: (source, page) => Effect.flatMap(loaded, ({ draw }) => draw(source, page)),
      remember: recentIndexes(),
      vocabulary: yield* Effect.cached(Effect.uninterruptible(loadVocabulary(own))),
    };
  }),
).pipe(Layer.provide(cacheFolderLayer));
