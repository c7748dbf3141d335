import { asTime } from "./json-fields.ts";
import { type Ledgers, ledgerOf } from "./ledger.ts";
import { rereadWatch, type SeenReply, type ToolLine } from "./rereads.ts";
import { type Counters, type RolloutLine, usageLines } from "./rollout-lines.ts";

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

/** Two for each response. All are held at once, at about 700 bytes each. */
const MAX_USAGE_LINES = 500_000;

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

function note(cursor: Cursor, line: Exclude<RolloutLine, ToolLine>, ledgers: Ledgers) {
  if (line.type === "record") noteRecord(cursor, line, ledgers);
  else if (line.type === "count") noteCount(cursor, line, ledgers);
  else if (line.type === "session") noteSession(cursor, line, ledgers);
  else cursor.model = line.model ?? cursor.model;
}

/**
 * Reads the bytes that follow `from.offset` into `ledgers` and `replies`. A chunk is not kept, so its buffer may be
 * used again.
 */
export function rolloutReader(from: Cursor, ledgers: Ledgers, replies: Array<SeenReply> = []) {
  const cursor = { ...from };
  const watch = rereadWatch<Cursor>(replies);
  let noted = 0;

  function onLine(line: RolloutLine, offset: number) {
    if (++noted > MAX_USAGE_LINES) throw new Error("it has over 500,000 usage lines, and the rest are not counted");
    if (line.type === "turn") watch.endTurn();
    if (line.type === "reply" || line.type === "command") watch.note(line, { ...cursor, offset: from.offset + offset });
    else note(cursor, line, ledgers);
  }

  const lines = usageLines(onLine, () => watch.earliest() !== undefined);

  /** A cursor is stored, and so holds no file name. The next reading starts at a reply that is still watched. */
  function finish(): Cursor {
    const bytesRead = lines.finish();
    return watch.earliest() ?? { ...cursor, offset: from.offset + bytesRead };
  }

  return { push: lines.push, finish };
}
