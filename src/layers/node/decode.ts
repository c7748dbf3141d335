import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const HEAD_BYTES = 8192;
const MAX_CONTROL_SHARE = 0.02;

/** A control character that is neither white space nor the start of a colour code. */
const isControl = (byte: number) => byte < 7 || (byte > 13 && byte < 27) || (byte > 27 && byte < 32);

/** NULs among many control characters, unless a byte-order mark says UTF-16. A log may hold a stray NUL. */
export const isBinary = (bytes: Uint8Array) => {
  const head = bytes.subarray(0, HEAD_BYTES);
  return (
    head.includes(0) && getBOMEncoding(head) === null && head.filter(isControl).length > head.length * MAX_CONTROL_SHARE
  );
};

export const isGzipped = (bytes: Uint8Array) => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Text as users save it: UTF-8, UTF-16 with a byte-order mark, or Windows-1252. */
export const decodeText = (bytes: Uint8Array) => legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");

/** `decodeText` for a stream, chunk by chunk; call it with nothing at the end. */
export const streamDecoder = (head: Uint8Array): ((chunk?: Uint8Array) => string) => {
  const marked = getBOMEncoding(head);
  if (marked?.startsWith("utf-16")) {
    const decoder = new TextDecoder(marked);
    return (chunk) => decoder.decode(chunk, { stream: chunk !== undefined });
  }
  // Each piece ends after an ASCII byte, and so on a character's edge in both encodings.
  let rest: Uint8Array = new Uint8Array();
  return (chunk) => {
    const bytes = rest.length === 0 && chunk ? chunk : Buffer.concat(chunk ? [rest, chunk] : [rest]);
    const edge = chunk
      ? bytes.findLastIndex((byte) => byte < 0x80) + 1 || bytes.findLastIndex((byte) => byte >= 0xc0)
      : -1;
    const end = edge > 0 ? edge : bytes.length;
    rest = bytes.subarray(end);
    return decodeText(bytes.subarray(0, end));
  };
};
