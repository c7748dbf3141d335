import { Buffer } from "node:buffer";
import { parseWholeLine, type RolloutLine } from "./line.ts";
import { kindOf, parseLine } from "./quick-line.ts";
import { Scanner } from "./scanner.ts";

/** A longer line is a prompt or an image, never usage, and is passed over without being held. */
export const MAX_LINE_BYTES = 16 * 2 ** 20;
/** Twice the longest usage line. */
const TAIL_BYTES = 2048;
const [NEWLINE, QUOTE] = [0x0a, 0x22];
/** Ends the time that opens a line. It is searched for instead of the opening, because its first byte is rare. */
const TIME_END = Buffer.from('Z","');
const TIME_END_AT = '{"timestamp":"2027-01-02T12:00:00.000'.length;

/**
 * A Codex that is killed in mid-line writes its next line straight after the torn one. This finds such a line, if it
 * is a usage line. One that is only quoted or nested in another is followed by more braces, and so does not parse.
 */
function gluedLine(bytes: Buffer, start: number, end: number) {
  // Most lines end in a string, `"}}`, and no usage line does.
  if (bytes[end - 3] === QUOTE) return undefined;
  const tail = bytes.subarray(Math.max(start + 1, end - TAIL_BYTES), end);
  // Node searches backwards seven times slower.
  let opening = -1;
  for (let at = TIME_END_AT; (at = tail.indexOf(TIME_END, at)) >= 0; at++) opening = at - TIME_END_AT;
  return opening < 0 ? undefined : parseWholeLine(tail.toString("utf8", opening));
}

const tailOf = (pieces: ReadonlyArray<Buffer>) =>
  Buffer.concat(pieces.map((piece) => piece.subarray(-TAIL_BYTES - 1))).subarray(-TAIL_BYTES - 1);

/** Cuts chunks into lines, and hands on those that say something about usage. */
export function lineSplitter(onLine: (line: RolloutLine) => void) {
  let pushedBytes = 0;
  let endedBytes = 0;
  /** The line that runs on into the next chunk; only its tail, if it is being passed over. */
  let held: Array<Buffer> = [];
  let passingOver = false;

  function emit(line: RolloutLine | undefined) {
    if (line) onLine(line);
  }

  function take(scan: Scanner, start: number, end: number) {
    emit(parseLine(scan, start, end));
    emit(gluedLine(scan.bytes, start, end));
  }

  function takeHeld(rest: Buffer) {
    const line = passingOver ? tailOf([...held, rest]) : Buffer.concat([...held, rest]);
    if (passingOver) emit(gluedLine(line, 0, line.length));
    else take(new Scanner(line), 0, line.length);
    held = [];
    passingOver = false;
  }

  function hold(scan: Scanner, start: number) {
    const isOther = held.length === 0 && kindOf(scan, start, scan.bytes.length) === "other";
    passingOver ||= isOther || pushedBytes - endedBytes > MAX_LINE_BYTES;
    const piece = scan.bytes.subarray(start);
    if (passingOver) held = [tailOf([...held, piece])];
    else held.push(Buffer.from(piece));
  }

  function push(chunk: Buffer) {
    const scan = new Scanner(chunk);
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      if (held.length === 0) take(scan, start, end);
      else takeHeld(chunk.subarray(0, end));
    }
    if (start > 0) endedBytes = pushedBytes + start;
    pushedBytes += chunk.length;
    if (start < chunk.length) hold(scan, start);
  }

  /** Gives how many bytes are done with. A last line without its line end counts if it is whole. */
  function finish() {
    const line = held.length === 0 || passingOver ? undefined : parseWholeLine(Buffer.concat(held).toString());
    emit(line);
    return line ? pushedBytes : endedBytes;
  }

  return { push, finish };
}
