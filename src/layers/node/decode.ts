import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const HEAD_BYTES = 8192;
/** Random bytes have 9 % of control characters. */
const MAX_CONTROL_SHARE = 0.05;
/** A log that was rotated in place, or whose machine lost power, has long runs of NULs. They say nothing of its text. */
// oxlint-disable-next-line no-control-regex
const HOLES = /\0{8,}/g;
/** A run of NULs, or a control character that is neither white space nor the start of a colour code. */
// oxlint-disable-next-line no-control-regex
const CONTROLS = /\0+|[\x01-\x06\x0e-\x1a\x1c-\x1f]/g;

/** Whether the first bytes have NULs among many control characters, and no byte-order mark that says UTF-16. */
export const isBinary = (bytes: Uint8Array) => {
  const head = bytes.subarray(0, HEAD_BYTES);
  if (!head.includes(0) || getBOMEncoding(head) !== null) return false;
  const text = Buffer.from(head).toString("latin1").replace(HOLES, "");
  return text === "" || (text.match(CONTROLS)?.length ?? 0) > text.length * MAX_CONTROL_SHARE;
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
