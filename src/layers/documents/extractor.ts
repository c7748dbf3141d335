import { Effect, Layer, type Scope, Semaphore } from "effect";
import { LRUCache } from "lru-cache";
import type { WordIndex } from "../../domain/documents/word-index.ts";
import type { CacheFolder } from "../../services/cache-folder.ts";
import { Extractor } from "../../services/documents.ts";
import type { Source } from "../../services/fs.ts";
import type { Settings } from "../../services/settings.ts";
import { cacheFolderLayer } from "../cache-folder.ts";

/** An index takes about ten bytes for each character. The newest is kept whatever its size. */
const MAX_CHARACTERS = 8_000_000;
const MAX_ENTRIES = 200;

interface Entry {
  readonly lock: Semaphore.Semaphore;
  built?: { readonly index: WordIndex | undefined };
}

/** The indexes that were used last. Calls that want the same one at once wait for one build. */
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
        entry.built = { index };
        // The cache measures an entry again only if it is another object.
        entries.set(key, { ...entry });
        return index;
      });
      return entry.lock.withPermit(Effect.suspend(() => (entry.built ? Effect.succeed(entry.built.index) : keep)));
    });
};

export const extractorLayer = Layer.effect(
  Extractor,
  Effect.gen(function* () {
    const services = yield* Effect.context<Settings | CacheFolder | Scope.Scope>();
    const extraction = yield* Effect.promise(() => import("./extraction.ts")).pipe(
      Effect.flatMap(({ makeExtraction }) => Effect.provide(makeExtraction, services)),
      Effect.cached,
    );
    return {
      extract: (source, format) =>
        Effect.flatMap(Effect.uninterruptible(extraction), (extract) => extract(source, format)),
      remember: recentIndexes(),
    };
  }),
).pipe(Layer.provide(cacheFolderLayer));
