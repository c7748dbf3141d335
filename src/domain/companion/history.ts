import { Option, Schema } from "effect";
import { markerOf } from "./message.ts";

const Line = Schema.Struct({
  payload: Schema.Union([
    Schema.Struct({
      role: Schema.Literal("user"),
      content: Schema.Array(Schema.Struct({ text: Schema.optionalKey(Schema.String) })),
    }),
    Schema.Struct({ type: Schema.Literal("task_started") }),
    Schema.Struct({
      type: Schema.Literal("task_complete"),
      last_agent_message: Schema.optionalKey(Schema.NullOr(Schema.String)),
      error: Schema.optionalKey(Schema.Unknown),
    }),
  ]),
});
const decodeLine = Schema.decodeOption(Schema.fromJsonString(Line));

/** What a thread's rollout holds of one report. */
export interface Trace {
  readonly arrived: boolean;
  readonly answer?: string;
  /** Whether the turn being read is the report's. */
  readonly inTurn?: boolean;
}

export const traceLine =
  (id: string) =>
  (trace: Trace, line: string): Trace => {
    if (!trace.inTurn && !line.includes(id)) return trace;
    const payload = Option.getOrUndefined(decodeLine(line))?.payload;
    if (payload === undefined) return trace;
    if ("role" in payload) {
      const isOurs = payload.content.some(({ text }) => text?.startsWith(markerOf(id)));
      return isOurs ? { ...trace, arrived: true, inTurn: true } : trace;
    }
    const answer = trace.inTurn && payload.type === "task_complete" && !payload.error && payload.last_agent_message;
    return { ...trace, inTurn: false, ...(answer && { answer }) };
  };
