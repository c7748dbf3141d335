// Other events carry prompts and tool output, so only usage is taken from an export.
import { asCount, asName, asTime, field } from "../fields.ts";
import { type Ledgers, ledgerOf } from "../ledger.ts";
import { decodeBody, type OtlpEncoding } from "./body.ts";

function listAt(value: unknown, key: string): ReadonlyArray<unknown> {
  const list = field(value, key);
  return Array.isArray(list) ? list : [];
}

function valueOf(attribute: unknown) {
  const value = field(attribute, "value");
  return field(value, "stringValue") ?? field(value, "intValue") ?? field(value, "doubleValue");
}

const fromNanos = (nanos: unknown) => (typeof nanos === "object" ? null : asTime(Math.floor(Number(nanos) / 1e6)));

function noteEvent(record: unknown, receivedAt: number, ledgers: Ledgers) {
  const attributes = new Map(listAt(record, "attributes").map((each) => [field(each, "key"), valueOf(each)]));
  const isCompletion =
    attributes.get("event.name") === "codex.sse_event" && attributes.get("event.kind") === "response.completed";
  const count = (name: string) => asCount(attributes.get(`${name}_token_count`));
  // Timing and error events have the same name and kind, and no counts.
  if (!isCompletion || count("input") === null) return;
  const usage = [count("input"), count("cached"), count("output"), count("reasoning")] as const;
  const at =
    asTime(attributes.get("event.timestamp")) ??
    fromNanos(field(record, "timeUnixNano")) ??
    fromNanos(field(record, "observedTimeUnixNano"));
  const { events } = ledgerOf(ledgers, asName(attributes.get("conversation.id")) ?? "unknown");
  events.push([`${at} ${usage.join(" ")}`, at ?? receivedAt, asName(attributes.get("model")), ...usage]);
}

/** The usage events of an export, or undefined if the body is not one. */
export function readOtlp(body: Uint8Array, encoding: OtlpEncoding, receivedAt: number): Ledgers | undefined {
  const request = decodeBody(body, encoding);
  if (typeof request !== "object" || request === null || Array.isArray(request)) return undefined;
  const ledgers: Ledgers = new Map();
  for (const resource of listAt(request, "resourceLogs"))
    for (const scope of listAt(resource, "scopeLogs"))
      for (const record of listAt(scope, "logRecords")) noteEvent(record, receivedAt, ledgers);
  return ledgers;
}
