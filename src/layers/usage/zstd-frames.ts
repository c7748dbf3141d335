// Node's decoder says nothing when its input is cut short, and stops after one frame. So the frames are found first,
// by their headers (RFC 8878, section 3.1).
import { Buffer } from "node:buffer";

const FRAME_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
const BLOCK_HEADER_BYTES = 3;
const REPEATED_BYTE_BLOCK = 1;

/** Gives so many bytes of a file from a place, or fewer at its end. */
type Peek = (start: number, length: number) => Buffer;

const numberAt = (peek: Peek, start: number, length: number) =>
  Buffer.concat([peek(start, length)], length).readUIntLE(0, length);

function endOfFrame(peek: Peek, start: number, size: number) {
  const flags = numberAt(peek, start + 4, 1);
  const [isOneSegment, hasChecksum] = [(flags >> 5) & 1, (flags >> 2) & 1];
  const dictionaryIdBytes = [0, 1, 2, 4][flags & 3] ?? 0;
  const contentSizeBytes = [isOneSegment, 2, 4, 8][flags >> 6] ?? 0;
  let at = start + 5 + (isOneSegment ? 0 : 1) + dictionaryIdBytes + contentSizeBytes;
  for (let isLast = false; !isLast && at <= size;) {
    const header = numberAt(peek, at, BLOCK_HEADER_BYTES);
    isLast = (header & 1) === 1;
    at += BLOCK_HEADER_BYTES + (((header >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : header >> 3);
  }
  return at + 4 * hasChecksum;
}

/** The spans of a file's frames. Throws, after those that can be read in whole or in part, if there is anything else. */
export function* zstdFrames(peek: Peek, size: number) {
  let start = 0;
  do {
    const magic = numberAt(peek, start, 4);
    if (magic >>> 4 === SKIPPABLE_MAGIC) start += 8 + numberAt(peek, start + 4, 4);
    else if (magic === FRAME_MAGIC) yield { start, end: (start = endOfFrame(peek, start, size)) };
    else throw new Error("it is not Zstandard data");
  } while (start < size);
  if (start > size) throw new Error("it is cut short, so its last responses may be missing");
}
