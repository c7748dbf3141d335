import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { crc32, createZstdDecompress } from "node:zlib";
import { Effect, Layer } from "effect";
import type { Ledgers } from "../../domain/usage/ledger.ts";
import { rolloutReader, startOf } from "../../domain/usage/rollout.ts";
import { type Bookmark, type Rollout, RolloutError, Rollouts } from "../../services/rollouts.ts";
import { Settings } from "../../services/settings.ts";
import { describe, isGone, listRollouts } from "./rollout-files.ts";

/** Small enough to stay in the processor's cache between being read and being searched. */
const CHUNK_BYTES = 256 * 1024;
/** Read in one go, in a few milliseconds, before other work gets a turn. */
const TURN_BYTES = 8 * 2 ** 20;
const CHECKSUM_BYTES = 1024;

/** Shared by all reads: a chunk is used up before anything else runs. */
const buffer = Buffer.allocUnsafe(CHUNK_BYTES);

const readAt = (file: number, start: number, end: number) =>
  buffer.subarray(0, readSync(file, buffer, 0, Math.min(CHUNK_BYTES, end - start), start));

const checksumBefore = (file: number, offset: number) =>
  crc32(readAt(file, Math.max(0, offset - CHECKSUM_BYTES), offset));

const beginning = ({ thread, modifiedAt }: Rollout) => startOf(thread, Math.floor(modifiedAt));

const readPlain = Effect.fnUntraced(function* (
  file: number,
  rollout: Rollout,
  from: Bookmark | undefined,
  found: Ledgers,
) {
  const grew = from && (yield* Effect.try(() => checksumBefore(file, from.cursor.offset))) === from.checksum;
  const start = grew ? from.cursor : beginning(rollout);
  const reader = rolloutReader(start, found);
  for (let turn = start.offset; turn < rollout.size; turn += TURN_BYTES) {
    if (turn > start.offset) yield* Effect.yieldNow;
    const end = Math.min(rollout.size, turn + TURN_BYTES);
    yield* Effect.try(() => {
      for (let at = turn; at < end;) {
        const chunk = readAt(file, at, end);
        if (chunk.length === 0) return;
        reader.push(chunk);
        at += chunk.length;
      }
    });
  }
  const cursor = reader.finish();
  return { stamp: rollout.stamp, checksum: yield* Effect.try(() => checksumBefore(file, cursor.offset)), cursor };
});

/** Codex may compress a rollout that has gone cold. It no longer grows, so it is read whole. */
const readCompressed = (path: string, rollout: Rollout, found: Ledgers) =>
  Effect.tryPromise(async (signal) => {
    const reader = rolloutReader(beginning(rollout), found);
    const consume = async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) reader.push(chunk);
    };
    await pipeline(createReadStream(path), createZstdDecompress({ chunkSize: CHUNK_BYTES }), consume, { signal });
    return { stamp: rollout.stamp, checksum: 0, cursor: reader.finish() };
  });

function read(path: string, rollout: Rollout, from: Bookmark | undefined, found: Ledgers) {
  const reading = path.endsWith(".zst")
    ? readCompressed(path, rollout, found)
    : Effect.acquireUseRelease(
        Effect.try(() => openSync(path, "r")),
        (file) => readPlain(file, rollout, from, found),
        (file) => Effect.sync(() => closeSync(file)),
      );
  return Effect.catch(reading, ({ cause }) =>
    isGone(cause)
      ? Effect.undefined
      : new RolloutError({ message: `Cannot read ${path}: ${(cause as Error).message}` }),
  );
}

export const rolloutsLayer = Layer.effect(
  Rollouts,
  Settings.useSync(({ codex_home: home }) =>
    Rollouts.of({
      list: listRollouts(home),
      // What cannot be looked at now is reported by the next listing.
      refresh: (rollouts) =>
        Effect.try(() => rollouts.flatMap(({ name }) => describe(home, name) ?? [])).pipe(
          Effect.orElseSucceed(() => []),
        ),
      read: (rollout, from, found) => read(join(home, rollout.name), rollout, from, found),
    }),
  ),
);
