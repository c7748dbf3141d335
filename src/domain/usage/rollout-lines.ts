// One line of a Codex rollout: `{timestamp, ordinal?, type, payload}`.
import { Buffer } from "node:buffer";
import { asCount, asName, field } from "./json-fields.ts";
import { type ToolLine, toolLineOf } from "./rereads.ts";

export type Counters = readonly [
  input: number | null,
  cachedInput: number | null,
  output: number | null,
  reasoningOutput: number | null,
];

export type RolloutLine =
  | ToolLine
  | { readonly type: "session"; readonly thread: string | null; readonly parent: string | null }
  | { readonly type: "turn"; readonly model: string | null }
  | {
      readonly type: "record";
      readonly timestamp: unknown;
      readonly thread: string | null;
      readonly response: string | null;
      readonly model: string | null;
      readonly usage: Counters;
    }
  | { readonly type: "count"; readonly timestamp: unknown; readonly total: Counters; readonly last: Counters | null };

function countersOf(usage: unknown): Counters | null {
  const count = (key: string) => asCount(field(usage, key));
  const [input, output] = [count("input_tokens"), count("output_tokens")];
  if (input === null && output === null) return null;
  return [input, count("cached_input_tokens"), output, count("reasoning_output_tokens")];
}

function fromJson(line: unknown): RolloutLine | undefined {
  const payload = field(line, "payload");
  const name = (key: string) => asName(field(payload, key));
  const timestamp = field(line, "timestamp");
  switch (field(line, "type")) {
    case "session_meta":
      return { type: "session", thread: name("id"), parent: name("forked_from_id") ?? name("parent_thread_id") };
    case "turn_context":
      return { type: "turn", model: name("model") };
    case "token_usage_record": {
      const usage = countersOf(field(payload, "usage"));
      if (!usage) return undefined;
      return {
        type: "record",
        timestamp,
        thread: name("thread_id"),
        response: name("response_id"),
        model: name("model"),
        usage,
      };
    }
    case "event_msg": {
      if (field(payload, "type") === "item_completed") return toolLineOf(field(payload, "item"), timestamp);
      const info = field(payload, "type") === "token_count" ? field(payload, "info") : undefined;
      const total = countersOf(field(info, "total_token_usage"));
      return total ? { type: "count", timestamp, total, last: countersOf(field(info, "last_token_usage")) } : undefined;
    }
    default:
      return undefined;
  }
}

/** Undefined for a line that is torn, unknown, or says nothing about usage. */
export function parseWholeLine(text: string) {
  // Trimming also drops a byte-order mark.
  const json = text.trim();
  // A failed parse takes a hundred times as long as this look.
  if (!json.startsWith("{") || !json.endsWith("}")) return undefined;
  try {
    return fromJson(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** A longer line is a prompt or an image, never usage, and is passed over without being held. */
export const MAX_LINE_BYTES = 16 * 2 ** 20;
/** Twice the longest usage line. */
const TAIL_BYTES = 2048;
const [NEWLINE, QUOTE] = [0x0a, 0x22];
/** Ends the time that opens a line. It is searched for instead of the opening, because its first byte is rare. */
const TIME_END = Buffer.from('Z","');
const TIME_END_AT = '{"timestamp":"2027-01-02T12:00:00.000'.length;

const HEAD_BYTES = 320;
/** The head of a line in Codex's own spelling whose type has nothing to do with usage. */
const OTHER_TYPE =
  /^\{"timestamp":"[^"]*"(?:,"ordinal":\d+)?,"type":"(?:event_msg","payload":\{"type":")?(?!(?:session_meta|turn_context|token_usage_record|event_msg|token_count|item_completed)")\w+"/;

const ITEM_TYPE = /"type":"item_completed",[^{]*\{"type":"(\w+)"/;

/** Nearly all of a rollout is prompts and tool output, which need not be parsed or held. */
function isOther(bytes: Buffer, start: number, end: number, wantsCommands: boolean) {
  const head = bytes.toString("latin1", start, Math.min(end, start + HEAD_BYTES));
  if (OTHER_TYPE.test(head)) return true;
  const item = ITEM_TYPE.exec(head)?.[1];
  return item !== undefined && item !== "McpToolCall" && !(wantsCommands && item === "CommandExecution");
}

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

/**
 * Cuts chunks into lines, and hands on those that say something about usage, each with the offset at which it starts.
 * Shell commands hold their whole output, so they are parsed only while `wantsCommands`.
 */
export function usageLines(onLine: (line: RolloutLine, offset: number) => void, wantsCommands = () => false) {
  let pushedBytes = 0;
  let endedBytes = 0;
  /** The line that runs on into the next chunk; only its tail, if it is being passed over. */
  let held: Array<Buffer> = [];
  let passingOver = false;

  function emit(line: RolloutLine | undefined) {
    if (line) onLine(line, endedBytes);
  }

  function take(bytes: Buffer, start: number, end: number) {
    const line = isOther(bytes, start, end, wantsCommands())
      ? undefined
      : parseWholeLine(bytes.toString("utf8", start, end));
    emit(line ?? gluedLine(bytes, start, end));
  }

  function takeHeld(rest: Buffer) {
    const line = passingOver ? tailOf([...held, rest]) : Buffer.concat([...held, rest]);
    if (passingOver) emit(gluedLine(line, 0, line.length));
    else take(line, 0, line.length);
    held = [];
    passingOver = false;
  }

  function hold(piece: Buffer) {
    passingOver ||=
      (held.length === 0 && isOther(piece, 0, piece.length, wantsCommands())) ||
      pushedBytes - endedBytes > MAX_LINE_BYTES;
    if (passingOver) held = [tailOf([...held, piece])];
    else held.push(Buffer.from(piece));
  }

  function push(chunk: Buffer) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      if (held.length === 0) take(chunk, start, end);
      else takeHeld(chunk.subarray(0, end));
      endedBytes = pushedBytes + end + 1;
    }
    pushedBytes += chunk.length;
    if (start < chunk.length) hold(chunk.subarray(start));
  }

  /** Gives how many bytes are done with. A last line without its line end counts if it is whole. */
  function finish() {
    const line = held.length === 0 || passingOver ? undefined : parseWholeLine(Buffer.concat(held).toString());
    emit(line);
    return line ? pushedBytes : endedBytes;
  }

  return { push, finish };
}
