import {
  type BigIntStats,
  closeSync,
  constants,
  createReadStream,
  fstatSync,
  openSync,
  readFile,
  readSync,
  statSync,
} from "node:fs";
import { pipeline } from "node:stream";
import { promisify } from "node:util";
import { Effect, Stream } from "effect";
import { refusalOf } from "../../domain/documents/document-formats.ts";
import { lineEndMender } from "../../domain/text/line-ends.ts";
import { InputError, type Source } from "../../services/fs.ts";
import { isBinary, isGzipped, streamDecoder } from "./decode.ts";

const CHUNK_BYTES = 64 * 1024;
/** Each read is a trip to another thread, which costs more than copying one chunk. */
const READ_BYTES = 8 * CHUNK_BYTES;
/** Past `ANY_RATIO_BYTES`, a gzipped file may unpack to this many times what has been read of it. */
const MAX_GZIP_RATIO = 200;
const ANY_RATIO_BYTES = 2 ** 30;

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "does not exist",
  ENOTDIR: "does not exist",
  EACCES: "cannot be read: permission denied",
  EPERM: "cannot be read: permission denied",
  ELOOP: "is a loop of symbolic links",
  ENAMETOOLONG: "is too long a name",
  ERR_INVALID_ARG_VALUE: "is not a valid path",
  Z_BUF_ERROR: "is a truncated gzip file",
  Z_DATA_ERROR: "is a damaged gzip file",
};

/** What an agent that is used to a shell may mean by a name that no file has. */
const adviceOn = (label: string) => {
  if (label.includes("*")) return " Patterns are not expanded: name the files or their folder.";
  return /(?::|#L)\d[\d:L-]{0,20}$/.test(label) ? " Give the path alone, with no line numbers." : "";
};

/** A system error in the user's words. */
export const fileError = (label: string) => (cause: unknown) => {
  if (cause instanceof InputError) return cause;
  const { code = "", message } = cause as NodeJS.ErrnoException;
  const name = label.slice(0, 300);
  const advice = code === "ENOENT" ? adviceOn(name) : "";
  return new InputError({ message: `${name} ${CAUSES[code] ?? `cannot be read: ${message}`}.${advice}` });
};

/** Opens the very file that was checked: not a link or a FIFO swapped in since. */
const openChecked = (absolute: string, checked: BigIntStats, label: string) => {
  const fd = openSync(absolute, constants.O_RDONLY | constants.O_NONBLOCK);
  const opened = fstatSync(fd, { bigint: true });
  if (opened.isFile() && opened.ino === checked.ino && opened.dev === checked.dev) return fd;
  closeSync(fd);
  throw new InputError({ message: `${label} was replaced while it was being read. Try again.` });
};

/** The content as far as it went when it was checked, so that a growing file ends. Closes `fd`. */
async function* content(fd: number, size: number, label: string): AsyncGenerator<Uint8Array> {
  const head = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
  const first = head.subarray(0, readSync(fd, head, 0, head.length, 0));
  const gzipped = isGzipped(first);
  if (!gzipped && size <= CHUNK_BYTES) {
    closeSync(fd);
    return yield first;
  }
  const file = createReadStream("", { fd, start: 0, end: size - 1, highWaterMark: gzipped ? CHUNK_BYTES : READ_BYTES });
  if (!gzipped) {
    for await (const read of file as AsyncIterable<Uint8Array>)
      for (let at = 0; at < read.length; at += CHUNK_BYTES) yield read.subarray(at, at + CHUNK_BYTES);
    return;
  }

  let unpacked = 0;
  const gunzip = process.getBuiltinModule("node:zlib").createGunzip({ chunkSize: CHUNK_BYTES });
  for await (const chunk of pipeline(file, gunzip, () => {}) as AsyncIterable<Uint8Array>) {
    if ((unpacked += chunk.length) > Math.max(ANY_RATIO_BYTES, gunzip.bytesWritten * MAX_GZIP_RATIO))
      throw new InputError({
        message: `${label} unpacks to more than 1 GiB, at over ${MAX_GZIP_RATIO} times its size.`,
      });
    yield chunk;
  }
}

/** A file that is named .doc or .msg may still be plain text. */
const hasItsFormat = (head: Uint8Array) => head.includes(0) || Buffer.from(head.subarray(0, 5)).toString() === "{\\rtf";

async function* decoded(chunks: AsyncIterable<Uint8Array>, label: string, onDoubt: (encoding: string) => void) {
  let decode: ReturnType<typeof streamDecoder> | undefined;
  const mend = lineEndMender();
  const refusal = refusalOf(label);
  const binary = () =>
    new InputError({ message: `${label} ${refusal ?? "is binary, not text (or UTF-16 with no byte-order mark)."}` });
  let skipped = 0;
  for await (const stored of chunks) {
    // A log that was emptied while its writer had it open starts with any number of NULs.
    const start = decode ? 0 : stored.findIndex((byte) => byte !== 0);
    skipped += start === -1 ? stored.length : start;
    if (start === -1) continue;
    const chunk = stored.subarray(start);
    if (!decode && (isBinary(stored.subarray(Math.max(0, start - 1))) || (refusal && hasItsFormat(stored))))
      throw binary();
    decode ??= streamDecoder(chunk, onDoubt);
    yield mend(decode(chunk));
  }
  if (!decode && skipped > 0) throw binary();
  const last = decode?.();
  if (last) yield mend(last);
}

/** A Source for a file that has been checked. */
export const checkedSource = (absolute: string, label: string, stats: BigIntStats): Source => {
  const size = Number(stats.size);
  const open = Effect.try({ try: () => openChecked(absolute, stats, label), catch: fileError(label) });
  let doubt: string | undefined;
  const onDoubt = (encoding: string) =>
    void (doubt = `${label} is not UTF-8, and was read as ${encoding} by a guess. If it looks garbled, save it as UTF-8.`);
  return {
    doubt: () => doubt,
    path: label,
    absolute,
    size,
    version: `${stats.ino}:${size}:${stats.mtimeNs}:${stats.ctimeNs}`,
    modifiedAt: Number(stats.mtimeMs),
    text: Stream.unwrap(
      Effect.map(open, (fd) =>
        Stream.fromAsyncIterable(decoded(content(fd, size, label), label, onDoubt), fileError(label)),
      ),
    ),
    bytes: Effect.acquireUseRelease(
      open,
      (fd) =>
        Effect.uninterruptible(Effect.tryPromise({ try: () => promisify(readFile)(fd), catch: fileError(label) })),
      (fd) => Effect.sync(() => closeSync(fd)),
    ),
  };
};

/** A Source for one of our own files. A path from a caller goes through `Fs`, which checks the roots. */
export const fileSource = (absolute: string, label: string) =>
  Effect.try({
    try: () => checkedSource(absolute, label, statSync(absolute, { bigint: true })),
    catch: fileError(label),
  });
