import { Buffer } from "node:buffer";

const WORD_BYTES = 4;
const [QUOTE, ZERO, BACKSLASH] = [0x22, 0x30, 0x5c];
const [FIRST_PRINTABLE, LAST_PRINTABLE] = [0x20, 0x7e];
const MAX_DIGITS = 10;
const MAX_NAME_BYTES = 200;

/** Fixed text, of four bytes or more, cut into words to be compared a word at a time. The last word may overlap. */
export function literal(text: string) {
  const bytes = Buffer.from(text);
  const words = Int32Array.from({ length: Math.floor((bytes.length - 1) / WORD_BYTES) }, (_, index) =>
    bytes.readInt32LE(index * WORD_BYTES),
  );
  return { length: bytes.length, words, lastWord: bytes.readInt32LE(bytes.length - WORD_BYTES) };
}

export type Literal = ReturnType<typeof literal>;

/** Steps through a line of compact JSON whose keys are known, making no string that is not asked for. */
export class Scanner {
  /** False once something was not as expected. What was read is then meaningless. */
  matched = true;
  readonly bytes: Buffer;
  private readonly view: DataView;
  private at = 0;
  private end = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  begin(start: number, end: number) {
    this.at = start;
    this.end = end;
    this.matched = true;
    return this;
  }

  /** Steps over the text if it comes next. */
  takes({ length, words, lastWord }: Literal) {
    const { view, at } = this;
    if (at + length > this.end || view.getInt32(at + length - WORD_BYTES, true) !== lastWord) return false;
    for (let index = 0; index < words.length; index++)
      if (view.getInt32(at + index * WORD_BYTES, true) !== words[index]) return false;
    this.at += length;
    return true;
  }

  after(text: Literal) {
    if (!this.takes(text)) this.matched = false;
    return this;
  }

  skip(length: number) {
    this.at += length;
  }

  count() {
    const { bytes, at: start, end } = this;
    let value = 0;
    let at = start;
    for (let digit; at < end && (digit = (bytes[at] ?? 0) - ZERO) >= 0 && digit <= 9; at++) value = value * 10 + digit;
    if (at === start || at - start > MAX_DIGITS) this.matched = false;
    this.at = at;
    return value;
  }

  /** Steps to the quote that ends a short string of plain ASCII. */
  skipName() {
    const { bytes, at: start, end } = this;
    let at = start;
    for (let byte; at < end && (byte = bytes[at] ?? 0) !== QUOTE; at++)
      if (byte < FIRST_PRINTABLE || byte > LAST_PRINTABLE || byte === BACKSLASH) break;
    if (at >= end || bytes[at] !== QUOTE || at === start || at - start > MAX_NAME_BYTES) this.matched = false;
    this.at = at;
    return this;
  }

  name() {
    const start = this.at;
    this.skipName();
    return this.bytes.toString("latin1", start, this.at);
  }
}
