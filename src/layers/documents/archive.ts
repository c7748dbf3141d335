import { Unzip, UnzipInflate, unzipSync } from "fflate";
import type { Files } from "../../domain/office/package.ts";
import { streamDecoder } from "../node/decode.ts";

/** Deflate packs at most about 1,000 to 1, so one step unpacks no more than 16 MB. */
const STEP_BYTES = 16_384;
const PIECE_BYTES = 65_536;
/** Office writes a file with a password, and its formats before 2007, as this container instead of a ZIP. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

const declaredBytes = (archive: Uint8Array) => {
  let total = 0;
  unzipSync(archive, { filter: ({ originalSize }) => ((total += originalSize), false) });
  return total;
};

/** Counts what really comes out, without keeping it, and stops soon after `limit`. */
const unpackedBytes = (archive: Uint8Array, limit: number) => {
  let total = 0;
  const unzip = new Unzip((entry) => {
    entry.ondata = (error, chunk) => {
      if (error) throw error;
      total += chunk.length;
    };
    entry.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < archive.length && total <= limit; at += STEP_BYTES) {
    unzip.push(archive.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= archive.length);
  }
  return total;
};

/**
 * Why an Office file must not be unpacked, as the end of a sentence that starts with its name; undefined if it may be.
 * An archive can understate its sizes, so it is unpacked once to count: call this in a worker.
 */
export const archiveProblem = (archive: Uint8Array, maxUnpackedBytes: number) => {
  if (archive.length === 0) return "is empty.";
  if (COMPOUND_FILE.every((byte, at) => archive[at] === byte)) {
    return "is encrypted, or in an Office format from before 2007. Save a copy in today's format, without a password.";
  }
  try {
    return declaredBytes(archive) > maxUnpackedBytes || unpackedBytes(archive, maxUnpackedBytes) > maxUnpackedBytes
      ? `unpacks to more than the limit of ${Math.round(maxUnpackedBytes / 1e6)} MB.`
      : undefined;
  } catch {
    return "is damaged, or is not an Office file.";
  }
};

/** The text of an archive's files. Some zip programs on Windows write `\` between folders. */
export const filesOf = (archive: Uint8Array): Files => {
  /** A sheet is read twice in a row. */
  let last: { path: string; bytes: WeakRef<Uint8Array> } | undefined;
  return function* (path) {
    const isWanted = (name: string) => name.replaceAll("\\", "/").toLowerCase() === path.toLowerCase();
    const kept = last?.path === path ? last.bytes.deref() : undefined;
    const bytes = kept ?? Object.values(unzipSync(archive, { filter: ({ name }) => isWanted(name) }))[0];
    last = bytes && { path, bytes: new WeakRef(bytes) };
    if (!bytes) return;
    const decode = streamDecoder(bytes);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield decode(bytes.subarray(at, at + PIECE_BYTES));
    yield decode();
  };
};
