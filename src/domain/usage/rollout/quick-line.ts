// Nearly all of a rollout's bytes are prompts and tool output, so a line in Codex's own spelling is judged by its head,
// and its counters are read in place. Any other spelling is parsed in full.
import { type Counters, parseWholeLine, type RolloutLine } from "./line.ts";
import { literal, type Scanner } from "./scanner.ts";

const TIME_BYTES = "2027-01-02T12:00:00.000Z".length;

const OPENING = literal('{"timestamp":"');
const ORDINAL = literal('","ordinal":');
const TYPE_AFTER_ORDINAL = literal(',"type":"');
const TYPE_AFTER_TIME = literal('","type":"');

const ITEM = literal('response_item"');
const EVENT = literal('event_msg","payload":{"type":"');
const TOKEN_COUNT = literal('token_count"');
const RECORD = literal('token_usage_record"');
const SESSION = literal('session_meta"');
const TO_BE_PARSED = ['turn_context"', 'event_msg"'].map(literal);

const THREAD = literal(',"payload":{"thread_id":"');
const OTHER_IDS = ["turn", "session", "root_turn"].map((name) => literal(`","${name}_id":"`));
const RESPONSE = literal('","response_id":"');
const MODEL = literal('","model":"');
const USAGE = literal('","usage":');
const TOTAL_USAGE = literal(',"info":{"total_token_usage":');
const LAST_USAGE = literal('},"last_token_usage":');

const INPUT = literal('{"input_tokens":');
const CACHED_INPUT = literal(',"cached_input_tokens":');
const CACHE_WRITE = literal(',"cache_write_input_tokens":');
const OUTPUT = literal(',"output_tokens":');
const REASONING_OUTPUT = literal(',"reasoning_output_tokens":');
const SUM = literal(',"total_tokens":');

/** Tens of kilobytes that follow the ids in a `session_meta` line. */
const INSTRUCTIONS = ',"base_instructions":';

/** What a line's head says of it. Leaves the scanner after the type. */
export function kindOf(scan: Scanner, start: number, end: number) {
  scan.begin(start, end).after(OPENING).skip(TIME_BYTES);
  if (scan.takes(ORDINAL)) {
    scan.count();
    scan.after(TYPE_AFTER_ORDINAL);
  } else scan.after(TYPE_AFTER_TIME);
  if (!scan.matched) return "unsure";
  if (scan.takes(ITEM)) return "other";
  if (scan.takes(RECORD)) return "record";
  if (scan.takes(SESSION)) return "session";
  if (scan.takes(EVENT)) {
    if (scan.takes(TOKEN_COUNT)) return "count";
  } else if (TO_BE_PARSED.some((type) => scan.takes(type))) return "unsure";
  // A type that is cut short may yet turn out to be one of those.
  return scan.skipName().matched ? "other" : "unsure";
}

function scanCounters(scan: Scanner): Counters {
  const input = scan.after(INPUT).count();
  const cachedInput = scan.after(CACHED_INPUT).count();
  if (scan.takes(CACHE_WRITE)) scan.count();
  const output = scan.after(OUTPUT).count();
  const reasoningOutput = scan.after(REASONING_OUTPUT).count();
  scan.after(SUM).count();
  return [input, cachedInput, output, reasoningOutput];
}

const timestampOf = ({ bytes }: Scanner, start: number) =>
  bytes.toString("latin1", start + OPENING.length, start + OPENING.length + TIME_BYTES);

function scanRecord(scan: Scanner, start: number): RolloutLine | undefined {
  const thread = scan.after(THREAD).name();
  for (const id of OTHER_IDS) if (scan.takes(id)) scan.skipName();
  const response = scan.after(RESPONSE).name();
  const model = scan.after(MODEL).name();
  const usage = scanCounters(scan.after(USAGE));
  if (!scan.matched) return undefined;
  return { type: "record", timestamp: timestampOf(scan, start), thread, response, model, usage };
}

function scanCount(scan: Scanner, start: number): RolloutLine | undefined {
  const total = scanCounters(scan.after(TOTAL_USAGE));
  const last = scanCounters(scan.after(LAST_USAGE));
  return scan.matched ? { type: "count", timestamp: timestampOf(scan, start), total, last } : undefined;
}

function sessionBeforeInstructions({ bytes }: Scanner, start: number, end: number) {
  const cut = bytes.subarray(start, end).indexOf(INSTRUCTIONS);
  const session = cut < 0 ? undefined : parseWholeLine(`${bytes.toString("utf8", start, start + cut)}}}`);
  return session?.type === "session" && session.thread !== null ? session : undefined;
}

/** The same as `parseWholeLine`, many times faster on what Codex writes. */
export function parseLine(scan: Scanner, start: number, end: number) {
  const kind = kindOf(scan, start, end);
  if (kind === "other") return undefined;
  let line: RolloutLine | undefined;
  if (kind === "record") line = scanRecord(scan, start);
  else if (kind === "count") line = scanCount(scan, start);
  else if (kind === "session") line = sessionBeforeInstructions(scan, start, end);
  return line ?? parseWholeLine(scan.bytes.toString("utf8", start, end));
}
