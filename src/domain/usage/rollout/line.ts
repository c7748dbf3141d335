// One line of a Codex rollout: `{timestamp, ordinal?, type, payload}`.
import { asCount, asName, field } from "../fields.ts";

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
