import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type * as Detector from "jschardet";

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

const WESTERN = "windows-1252";
/** The code pages in which Windows saves text, by the detector's name for each and the decoder's. */
const CODE_PAGES: Readonly<Record<string, string>> = {
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((digit) => [`Windows-125${digit}`, `windows-125${digit}`])),
  CP932: "shift_jis",
  CP949: "euc-kr",
  GB18030: "gb18030",
  Big5: "big5",
  "EUC-JP": "euc-jp",
  "KOI8-R": "koi8-r",
};
const LATIN = /125[0247]$/;
const MAX_CHARACTER_BYTES = 4;
const SAMPLE_BYTES = 16_384;
/** The detector's confidence is low on a few words, even when it is right. Under `FAINT` it knows nothing. */
const [FAINT, SURE] = [0.02, 0.2];
/** Another code page must fit this many times better than the Western one, which is by far the most common. */
const MARGIN = 2;

/** The code page of text that is not Unicode. The detector is large, and is loaded only now. */
const codePageOf = (bytes: Uint8Array) => {
  const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  const { detectAll } = require("#assets/jschardet.cjs") as typeof Detector;
  const lines = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1").split("\n");
  const sample = lines.filter((line) => /[\x80-\xff]/.test(line)).join("\n");
  const start = Math.max(0, sample.search(/[\x80-\xff]/) - 100);
  const window = sample.slice(start, start + SAMPLE_BYTES);
  // Accented letters stand among plain ones, whereas other scripts make whole words of high bytes.
  const isLatin = !/[\x80-\xff]{3}/.test(window);
  const guesses = detectAll(Buffer.from(window, "latin1"), {
    detectEncodings: Object.keys(CODE_PAGES).filter((name) => !isLatin || LATIN.test(name)),
    minimumThreshold: 0,
  }).map(({ encoding, confidence }) => ({ name: CODE_PAGES[encoding ?? ""] ?? WESTERN, confidence }));
  const { name = WESTERN, confidence = 0 } = guesses[0] ?? {};
  const western = guesses.find((guess) => guess.name === WESTERN)?.confidence ?? 0;
  return confidence > Math.max(FAINT, western * MARGIN)
    ? { name, isSure: confidence >= SURE }
    : { name: WESTERN, isSure: isLatin && confidence <= Math.max(FAINT, western) };
};

/** UTF-8 with a stray byte has at least as many whole characters beyond ASCII as broken ones. */
const isDamagedUtf8 = (bytes: Uint8Array) => {
  const beyondAscii = legacyHookDecode(bytes, "utf-8").replace(/\p{ASCII}+/gu, "");
  return beyondAscii.replaceAll("\uFFFD", "").length * 2 >= beyondAscii.length;
};

/** Decodes the pieces of one text, each of which ends on a character's edge. */
const pieceDecoder = (onDoubt?: (encoding: string) => void) => {
  let hadUtf8 = false;
  let codePage: ReturnType<typeof codePageOf> | undefined;
  return (bytes: Uint8Array) => {
    if (isUtf8(bytes) || getBOMEncoding(bytes) || hadUtf8 || isDamagedUtf8(bytes)) {
      hadUtf8 ||= !codePage && !isAscii(bytes);
      return legacyHookDecode(bytes, "utf-8");
    }
    codePage ??= codePageOf(bytes);
    if (!codePage.isSure) onDoubt?.(codePage.name);
    // Some versions of Node take Windows-1252 for Latin-1, and lose the euro sign.
    return codePage.name === WESTERN ? legacyHookDecode(bytes, WESTERN) : new TextDecoder(codePage.name).decode(bytes);
  };
};

/**
 * Text as users save it: UTF-8, UTF-16 with a byte-order mark, or a code page such as Windows-1252, Shift-JIS or GBK.
 * `onDoubt` is told the code page if it was a close guess.
 */
export const decodeText = (bytes: Uint8Array, onDoubt?: (encoding: string) => void) => pieceDecoder(onDoubt)(bytes);

/** `decodeText` for a stream, chunk by chunk; call it with nothing at the end. */
export const streamDecoder = (
  head: Uint8Array,
  onDoubt?: (encoding: string) => void,
): ((chunk?: Uint8Array) => string) => {
  const marked = getBOMEncoding(head);
  if (marked?.startsWith("utf-16")) {
    const decoder = new TextDecoder(marked);
    return (chunk) => decoder.decode(chunk, { stream: chunk !== undefined });
  }
  const decode = pieceDecoder(onDoubt);
  let rest: Uint8Array = new Uint8Array();
  return (chunk) => {
    const bytes = rest.length === 0 && chunk ? chunk : Buffer.concat(chunk ? [rest, chunk] : [rest]);
    // In none of the encodings is a byte below "0" a part of another character. With no such byte, UTF-8's edges serve.
    const edge = chunk
      ? bytes.findLastIndex((byte) => byte < 0x30) + 1 || bytes.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0)
      : -1;
    const mayBeOneCharacter = chunk && bytes.length <= MAX_CHARACTER_BYTES;
    const end = edge > 0 ? edge : mayBeOneCharacter ? 0 : bytes.length;
    rest = bytes.subarray(end);
    return decode(bytes.subarray(0, end));
  };
};
