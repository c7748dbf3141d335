import { Buffer } from "node:buffer";
import { asTime } from "./fields.ts";
import { type Ledgers, ledgerOf } from "./ledger.ts";
import { type Counters, isOfNoInterest, parseLine, parseWholeLine, type RolloutLine } from "./rollout-line.ts";

/** Where reading a rollout stopped, and what the lines so far mean for the next. */
export interface Cursor {
  /** The end of the last whole line. */
  offset: number;
  /** Named by the first `session_meta`, or until then by the file. */
  thread: string;
  opened: boolean;
  model: string | null;
  /** The time of the last usage line, for one that has none. */
  at: number;
  /** The running total of the last `token_count`. */
  total: Counters | null;
  /** `pending`: the last record's own `token_count` has yet to come. */
  records: "none" | "pending" | "echoed";
}

export const startOf = (thread: string, at: number): Cursor => ({
  offset: 0,
  thread,
  opened: false,
  model: null,
  at,
  total: null,
  records: "none",
});

/** A longer line is a prompt or an image, never usage, and is passed over without being held. */
export const MAX_LINE_BYTES = 16 * 2 ** 20;
const NEWLINE = 10;

type Line<Type> = Extract<RolloutLine, { type: Type }>;

const keyOf = (counters: Counters) => counters.join(" ");

function growth(total: Counters, before: Counters | null): Counters {
  const grown = (index: 0 | 1 | 2 | 3) =>
    total[index] === null ? null : Math.max(0, total[index] - (before?.[index] ?? 0));
  return [grown(0), grown(1), grown(2), grown(3)];
}

function noteSession(cursor: Cursor, { thread, parent }: Line<"session">, ledgers: Ledgers) {
  // Those after the first are the ancestors', copied with their history.
  const ledger = ledgerOf(ledgers, thread ?? cursor.thread);
  ledger.parent ??= parent;
  if (cursor.opened) return;
  cursor.thread = thread ?? cursor.thread;
  cursor.opened = ledger.opened = true;
}

function noteRecord(cursor: Cursor, { timestamp, thread, response, model, usage }: Line<"record">, ledgers: Ledgers) {
  cursor.at = asTime(timestamp) ?? cursor.at;
  cursor.records = "pending";
  const id = response ?? `${keyOf(usage)} after ${keyOf(cursor.total ?? [0, 0, 0, 0])}`;
  // Responses share one string for their model.
  if (model !== null && model !== cursor.model) cursor.model = model;
  const { records } = ledgerOf(ledgers, thread ?? cursor.thread);
  records.push([id, cursor.at, cursor.model, usage[0], usage[1], usage[2], usage[3]]);
}

function noteCount(cursor: Cursor, { timestamp, total, last }: Line<"count">, ledgers: Ledgers) {
  const before = cursor.total;
  if (before?.every((count, index) => count === total[index])) return;
  cursor.total = total;
  const ledger = ledgerOf(ledgers, cursor.thread);
  const usage = last ?? growth(total, before);
  // Once a file has records, a count without one is a response only if it adds up: an older Codex resumed the thread.
  const unrecorded =
    cursor.records === "none" || (cursor.records === "echoed" && keyOf(usage) === keyOf(growth(total, before)));
  if (cursor.records === "pending") cursor.records = "echoed";
  // A full context window is written as a count with neither input nor output.
  if (!unrecorded || !(usage[0] || usage[2])) return void ledger.totals.push(keyOf(total));
  cursor.at = asTime(timestamp) ?? cursor.at;
  ledger.counts.push([keyOf(total), cursor.at, cursor.model, usage[0], usage[1], usage[2], usage[3]]);
}

function note(cursor: Cursor, line: RolloutLine | undefined, ledgers: Ledgers) {
  if (line?.type === "record") noteRecord(cursor, line, ledgers);
  else if (line?.type === "count") noteCount(cursor, line, ledgers);
  else if (line?.type === "session") noteSession(cursor, line, ledgers);
  else if (line?.type === "turn") cursor.model = line.model ?? cursor.model;
}

/** Reads the bytes that follow `from.offset` into `ledgers`. A chunk is not kept, so its buffer may be used again. */
export function rolloutReader(from: Cursor, ledgers: Ledgers) {
  const cursor = { ...from };
  let position = cursor.offset;
  /** The start of a line that runs on into the next chunk; null while one is being passed over. */
  let held: Array<Buffer> | null = [];

  function hold(piece: Buffer) {
    const passOver = held?.length === 0 && isOfNoInterest(piece, 0, piece.length);
    if (passOver || position - cursor.offset > MAX_LINE_BYTES) held = null;
    held?.push(Buffer.from(piece));
  }

  function push(chunk: Buffer) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      if (held?.length === 0) note(cursor, parseLine(chunk, start, end), ledgers);
      else {
        const line = held && Buffer.concat([...held, chunk.subarray(start, end)]);
        if (line) note(cursor, parseLine(line, 0, line.length), ledgers);
        held = [];
      }
    }
    if (start > 0) cursor.offset = position + start;
    position += chunk.length;
    if (start < chunk.length) hold(chunk.subarray(start));
  }

  /** A last line without its line end counts if it is whole. A half-written one is read again next time. */
  function finish(): Cursor {
    const line = held?.length ? parseWholeLine(Buffer.concat(held).toString()) : undefined;
    note(cursor, line, ledgers);
    return line ? { ...cursor, offset: position } : cursor;
  }

  return { push, finish };
}
