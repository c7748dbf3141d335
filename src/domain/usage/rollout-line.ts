// One line of a Codex rollout: `{timestamp, ordinal?, type, payload}`. Nearly all of a rollout's bytes are prompts and
// tool output, so a line in Codex's own spelling is judged by its head. Any other spelling is parsed in full.
import type { Buffer } from "node:buffer";
import { asCount, asName, field } from "./fields.ts";

export type Counters = readonly [
  input: number | null,
  cachedInput: number | null,
  output: number | null,
  reasoningOutput: number | null,
];

export type RolloutLine =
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

const HEAD_BYTES = 128;

const OPENING = String.raw`^\{"timestamp":"([\d:.TZ-]+)",(?:"ordinal":\d+,)?"type":`;
const OF_NO_INTEREST = new RegExp(
  String.raw`${OPENING}"(?:event_msg","payload":\{"type":"(?!token_count")|(?!event_msg"|session_meta"|turn_context"|token_usage_record"))\w+"`,
);
const NAME = String.raw`"([\w.:/-]{1,200})"`;
const COUNT = String.raw`(0|[1-9]\d{0,9})`;
const USAGE = String.raw`\{"input_tokens":${COUNT},"cached_input_tokens":${COUNT},(?:"cache_write_input_tokens":\d+,)?"output_tokens":${COUNT},"reasoning_output_tokens":${COUNT},"total_tokens":\d+\}`;
const RECORD = new RegExp(
  String.raw`${OPENING}"token_usage_record","payload":\{"thread_id":${NAME},(?:"(?:turn|session|root_turn)_id":"[\w-]*",){0,3}"response_id":${NAME},"model":${NAME},"usage":${USAGE}`,
);
const TOKEN_COUNT = new RegExp(
  String.raw`${OPENING}"event_msg","payload":\{"type":"token_count","info":\{"total_token_usage":${USAGE},"last_token_usage":${USAGE}`,
);
/** Holds all that the two patterns above read. */
const USAGE_BYTES = 768;
/** Tens of kilobytes that follow the ids in a `session_meta` line. */
const INSTRUCTIONS = ',"base_instructions":';

/** Whether the line that starts at `start` can be skipped, whatever follows its head. */
export const isOfNoInterest = (bytes: Buffer, start: number, end: number) =>
  OF_NO_INTEREST.test(bytes.toString("latin1", start, Math.min(end, start + HEAD_BYTES)));

const captured = (match: RegExpExecArray, first: number): Counters => [
  Number(match[first]),
  Number(match[first + 1]),
  Number(match[first + 2]),
  Number(match[first + 3]),
];

function matchUsage(bytes: Buffer, start: number, end: number): RolloutLine | undefined {
  const text = bytes.toString("latin1", start, Math.min(end, start + USAGE_BYTES));
  const record = RECORD.exec(text);
  if (record) {
    const [, timestamp, thread = null, id = "", model = null] = record;
    // Decoded anew, because a substring that is kept keeps the whole of `text` in memory.
    const idStart = start + text.indexOf(id);
    const response = bytes.toString("latin1", idStart, idStart + id.length);
    return { type: "record", timestamp, thread, response, model, usage: captured(record, 5) };
  }
  const count = TOKEN_COUNT.exec(text);
  return count
    ? { type: "count", timestamp: count[1], total: captured(count, 2), last: captured(count, 6) }
    : undefined;
}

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
  try {
    // Trimming also drops a byte-order mark.
    return fromJson(JSON.parse(text.trim()));
  } catch {
    return undefined;
  }
}

function matchSession(line: Buffer) {
  const cut = line.indexOf(INSTRUCTIONS);
  const session = cut < 0 ? undefined : parseWholeLine(`${line.toString("utf8", 0, cut)}}}`);
  return session?.type === "session" && session.thread !== null ? session : undefined;
}

/** The same as `parseWholeLine`, several times faster on what Codex writes. */
export const parseLine = (bytes: Buffer, start: number, end: number) =>
  isOfNoInterest(bytes, start, end)
    ? undefined
    : (matchUsage(bytes, start, end) ??
      matchSession(bytes.subarray(start, end)) ??
      parseWholeLine(bytes.toString("utf8", start, end)));
