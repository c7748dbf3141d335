import { closeSync, createReadStream, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { crc32, createZstdDecompress } from "node:zlib";
import { Effect, Layer } from "effect";
import { field } from "../../domain/usage/json-fields.ts";
import type { Ledgers } from "../../domain/usage/ledger.ts";
import type { SeenReply } from "../../domain/usage/rereads.ts";
import { rolloutReader, startOf } from "../../domain/usage/rollout-reader.ts";
import { type Bookmark, type Reading, type Rollout, Rollouts, type Unread } from "../../services/usage.ts";
import { Settings } from "../../services/settings.ts";
import { zstdFrames } from "./zstd-frames.ts";

const FOLDERS = ["sessions", "archived_sessions"];
/** Codex nests by year, month and day. The bound also ends a loop of links. */
const MAX_DEPTH = 5;
const ROLLOUT = /\.jsonl(?:\.zst)?$/;
const THREAD = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;

const isGone = (error: unknown) => (error as NodeJS.ErrnoException).code === "ENOENT";

/** Undefined for what is gone or is no plain file: opening a FIFO would wait for ever. */
function describe(home: string, name: string): Rollout | undefined {
  const stats = statSync(home + sep + name, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const { size, mtimeMs } = stats;
  const thread = THREAD.exec(name)?.[0] ?? name.slice(name.lastIndexOf("/") + 1);
  return { name, thread, size, modifiedAt: mtimeMs, stamp: `${size} ${mtimeMs}` };
}

/** Oldest first within each folder of Codex's. Synchronous calls are several times faster; it yields between folders. */
const listRollouts = Effect.fnUntraced(function* (home: string) {
  const rollouts: Array<Rollout> = [];
  const problems: Array<string> = [];
  const folders = [...FOLDERS];

  function attempt(action: () => void) {
    try {
      action();
    } catch (error) {
      const isFile = (error as NodeJS.ErrnoException).code === "ENOTDIR";
      if (!isGone(error) && !isFile) problems.push(`Cannot look for rollouts: ${(error as Error).message}`);
    }
  }

  function visit(name: string) {
    const rollout = ROLLOUT.test(name) ? describe(home, name) : undefined;
    if (rollout) rollouts.push(rollout);
    else if (name.split("/").length <= MAX_DEPTH) folders.push(name);
  }

  for (const folder of folders) {
    attempt(() => {
      for (const entry of readdirSync(home + sep + folder)) attempt(() => visit(`${folder}/${entry}`));
    });
    yield* Effect.yieldNow;
  }
  return { rollouts, problems };
});

/** Small enough to stay in the processor's cache between being read and being searched. */
const CHUNK_BYTES = 256 * 1024;
/** Read in one go, in a few milliseconds, before other work gets a turn. */
const TURN_BYTES = 8 * 2 ** 20;
const CHECKSUM_BYTES = 1024;
const HEAD_BYTES = 16;
/** The start of an object, or less than that. */
const JSON_LINES = /^\s*(?:\{\s*(?:"|$)|$)/;

interface Pass {
  readonly found: Ledgers;
  readonly replies: Array<SeenReply>;
  readonly signal: AbortSignal;
}

/** Shared by all reads: a chunk is used up before anything else runs. */
const buffer = Buffer.allocUnsafe(CHUNK_BYTES);

const readAt = (file: number, start: number, length: number) =>
  buffer.subarray(0, readSync(file, buffer, 0, Math.min(CHUNK_BYTES, length), start));

function checksumBefore(file: number, offset: number) {
  const length = Math.min(offset, CHECKSUM_BYTES);
  return crc32(readAt(file, offset - length, length));
}

const beginning = ({ thread, modifiedAt }: Unread) => startOf(thread, Math.floor(modifiedAt));

async function readPlain(file: number, rollout: Unread, { found, replies, signal }: Pass): Promise<Bookmark> {
  const { from, size, stamp } = rollout;
  const grew = from && checksumBefore(file, from.cursor.offset) === from.checksum;
  const start = grew ? from.cursor : beginning(rollout);
  const reader = rolloutReader(start, found, replies);
  for (let at = start.offset, chunks = 1; at < size; chunks++) {
    const chunk = readAt(file, at, size - at);
    if (chunk.length === 0) break;
    reader.push(chunk);
    at += chunk.length;
    if (chunks % (TURN_BYTES / CHUNK_BYTES) === 0) await nextTurn(undefined, { signal });
  }
  const cursor = reader.finish();
  if (!cursor.opened && !JSON_LINES.test(readAt(file, 0, HEAD_BYTES).toString()))
    throw new Error("it is not JSON lines in UTF-8, as Codex writes them");
  return { stamp, checksum: checksumBefore(file, cursor.offset), cursor };
}

/** Codex may compress a rollout that has gone cold. It no longer grows, so it is read whole. */
async function readCompressed(
  file: number,
  path: string,
  rollout: Unread,
  { found, replies, signal }: Pass,
): Promise<Bookmark> {
  const reader = rolloutReader(beginning(rollout), found, replies);
  const consume = async (chunks: AsyncIterable<Buffer>) => {
    for await (const chunk of chunks) reader.push(chunk);
  };
  for (const { start, end } of zstdFrames((at, length) => readAt(file, at, length), rollout.size)) {
    const frame = createReadStream(path, { start, end: end - 1 });
    await pipeline(frame, createZstdDecompress({ chunkSize: CHUNK_BYTES }), consume, { signal });
  }
  return { stamp: rollout.stamp, checksum: 0, cursor: reader.finish() };
}

async function readOne(path: string, rollout: Unread, pass: Pass) {
  const file = openSync(path, "r");
  try {
    return await (path.endsWith(".zst") ? readCompressed(file, path, rollout, pass) : readPlain(file, rollout, pass));
  } finally {
    closeSync(file);
  }
}

async function readRollouts(home: string, rollouts: ReadonlyArray<Unread>, signal: AbortSignal): Promise<Reading> {
  const found: Ledgers = new Map();
  const replies: Array<SeenReply> = [];
  const bookmarks = new Map<string, Bookmark>();
  const problems: Array<string> = [];
  for (const rollout of rollouts) {
    const path = join(home, rollout.name);
    try {
      bookmarks.set(rollout.name, await readOne(path, rollout, { found, replies, signal }));
    } catch (error) {
      signal.throwIfAborted();
      // One that has just been archived is read under its new name.
      if (field(error, "code") !== "ENOENT") problems.push(`Cannot read ${path}: ${(error as Error).message}`);
    }
  }
  return { found, replies, bookmarks, problems };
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
      read: (rollouts) => Effect.promise((signal) => readRollouts(home, rollouts, signal)),
    }),
  ),
);
