// Rollouts in the shapes that Codex writes, with known totals.
import { appendFileSync, mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../src/domain/time.ts";
import { line as rolloutLine, usage } from "../../test/support/rollouts.ts";

const FIRST_DAY = Date.UTC(2025, 0, 1, 12);
const SOURCE = 'export const total = (items: Item[]) => items.reduce((sum, { price }) => sum + price, 0); // "net"\n';
const prose = (bytes: number) => SOURCE.repeat(Math.ceil(bytes / SOURCE.length)).slice(0, bytes);
const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");
const scatter = (value: number) => Math.imul(value + 1, 2_654_435_761) >>> 0;

export interface Shape {
  threads: number;
  responses: number;
  /** The instructions and tool declarations that open a rollout. */
  preambleBytes: number;
  /** The mean size of the tool output that follows a response; 0 leaves only the usage lines. */
  outputBytes: number;
}

function* threadLines(id: string, number: number, start: number, shape: Shape, truth: Truth) {
  let ordinal = 0;
  const line = (type: string, payload: object) =>
    rolloutLine(type, payload, new Date(start + ordinal * 50).toISOString(), ordinal++);
  const model = number % 3 === 0 ? "gpt-5.5" : "gpt-5.2-codex";
  const instructions = { text: prose(shape.preambleBytes / 3) };
  yield line("session_meta", { session_id: id, id, cli_version: "0.177.4", base_instructions: instructions });
  yield line("response_item", { type: "message", role: "developer", content: prose((shape.preambleBytes * 2) / 3) });
  yield line("turn_context", { turn_id: id, cwd: "/home/user/project", model });
  let total = usage([0, 0, 0, 0]);
  for (let index = 0; index < shape.responses; index++) {
    const seed = scatter(truth.responses++);
    const last = usage([9000 + (seed % 90_000), seed % 9000, 100 + (seed % 900), seed % 100]);
    total = usage([
      total.input_tokens + last.input_tokens,
      total.cached_input_tokens + last.cached_input_tokens,
      total.output_tokens + last.output_tokens,
      total.reasoning_output_tokens + last.reasoning_output_tokens,
    ]);
    const ids = { thread_id: id, turn_id: id, session_id: id, root_turn_id: id };
    const sums = { usage: last, turn_token_usage: total, thread_token_usage: total };
    yield line("token_usage_record", { ...ids, response_id: `resp_${hex(seed, 8).repeat(4)}`, model, ...sums });
    if (shape.outputBytes > 0) {
      yield line("response_item", { type: "reasoning", summary: [], encrypted_content: "gAAAAAB".repeat(150) });
      yield line("response_item", { type: "custom_tool_call", name: "exec", input: prose(300) });
      yield line("event_msg", { type: "item_completed", ...ids, item: { type: "CommandExecution" } });
      yield line("response_item", { type: "custom_tool_call_output", output: prose(seed % (2 * shape.outputBytes)) });
    }
    const info = { total_token_usage: total, last_token_usage: last, model_context_window: 258_400 };
    yield line("event_msg", { type: "token_count", info, rate_limits: { limit_id: "codex", primary: null } });
  }
  truth.input += total.input_tokens;
  truth.cached_input += total.cached_input_tokens;
  truth.output += total.output_tokens;
  truth.reasoning_output += total.reasoning_output_tokens;
}

export type Truth = Record<"responses" | "input" | "cached_input" | "output" | "reasoning_output", number>;

/** Fills a CODEX_HOME with threads spread over a year long past. */
export function writeRollouts(home: string, shape: Shape) {
  const truth: Truth = { responses: 0, input: 0, cached_input: 0, output: 0, reasoning_output: 0 };
  let bytes = 0;
  for (let number = 0; number < shape.threads; number++) {
    const start = new Date(FIRST_DAY + Math.floor((number * 365) / shape.threads) * DAY_MS);
    const day = start.toISOString().slice(0, 10);
    const id = `${hex(number, 8)}-0000-7000-8000-${hex(scatter(number), 12)}`;
    const folder = join(home, "sessions", ...day.split("-"));
    const file = join(folder, `rollout-${day}T12-00-00-${id}.jsonl`);
    mkdirSync(folder, { recursive: true });
    const lines = threadLines(id, number, start.getTime(), shape, truth);
    for (let text; (text = Array.from({ length: 1000 }, () => lines.next().value ?? "").join("")); bytes += text.length)
      appendFileSync(file, text);
    utimesSync(file, start, start);
  }
  return { truth, bytes };
}
