// The lines of a rollout, as Codex spells them.

/** Input, cached input, output and reasoning output. */
export type Counts = readonly [number, number, number, number];

export const NOON = "2027-01-02T12:00:00.000Z";
export const threadId = (number: number) => `${String(number).padStart(8, "0")}-0000-7000-8000-000000000000`;

export const usage = ([input, cached, output, reasoning]: Counts) => ({
  input_tokens: input,
  cached_input_tokens: cached,
  cache_write_input_tokens: 0,
  output_tokens: output,
  reasoning_output_tokens: reasoning,
  total_tokens: input + output,
});

export const line = (type: string, payload: object, timestamp = NOON, ordinal = 1) =>
  `${JSON.stringify({ timestamp, ordinal, type, payload })}\n`;

export const session = (thread: number, parent?: number) =>
  line("session_meta", {
    id: threadId(thread),
    ...(parent !== undefined && { forked_from_id: threadId(parent) }),
    base_instructions: { text: "CANARY instructions" },
  });

export const turn = (model: string) => line("turn_context", { cwd: "/home/CANARY", model });

export const record = (thread: number, response: string, counts: Counts, { at = NOON, model = "gpt-a" } = {}) =>
  line(
    "token_usage_record",
    { thread_id: threadId(thread), turn_id: "t", response_id: response, model, usage: usage(counts) },
    at,
  );

export const tokenCount = (last: Counts, total: Counts = last, at = NOON) =>
  line(
    "event_msg",
    { type: "token_count", info: { total_token_usage: usage(total), last_token_usage: usage(last) } },
    at,
  );

const completed = (item: object) =>
  line("event_msg", { type: "item_completed", thread_id: threadId(1), turn_id: threadId(2), item });

export const toolCall = (id: string, tool: string, input: object, text = "") =>
  completed({
    type: "McpToolCall",
    id,
    server: "localagentbridge",
    tool,
    arguments: input,
    status: "completed",
    result: { content: [{ type: "text", text }] },
  });

/** `type` is what Codex takes the command for. */
export const shellCommand = (cmd: string, type = "unknown") =>
  completed({ type: "CommandExecution", id: "exec", command: ["bash", "-lc", cmd], parsed_cmd: [{ type, cmd }] });
