// The body of an OTLP/HTTP log export. Other events carry prompts and tool output, so only usage is taken from it.
// @effect-diagnostics experimentalApiUsage:off
import { Buffer } from "node:buffer";
import { Result } from "effect";
import { ProtobufDescriptor, ProtobufMessage } from "effect/protobuf";
import { asCount, asName, asTime, field } from "./fields.ts";
import { type Ledgers, ledgerOf } from "./ledger.ts";

export type OtlpEncoding = "json" | "protobuf";

const [OPTIONAL, REPEATED] = [1, 3] as const;
const TYPES = { double: 1, int64: 3, fixed64: 6, string: 9, message: 11 } as const;

const scalar = (name: string, number: number, type: keyof typeof TYPES) => ({
  name,
  number,
  label: OPTIONAL,
  type: TYPES[type],
});
const nested = (name: string, number: number, message: string, label: 1 | 3 = REPEATED) => ({
  ...scalar(name, number, "message"),
  label,
  type_name: `.${message}`,
});

/** The fields that we read, under their JSON names, so that both encodings decode to one shape. */
const MESSAGES = {
  Request: [nested("resourceLogs", 1, "Resource")],
  Resource: [nested("scopeLogs", 2, "Scope")],
  Scope: [nested("logRecords", 2, "Record")],
  Record: [
    scalar("timeUnixNano", 1, "fixed64"),
    nested("attributes", 6, "Attribute"),
    scalar("observedTimeUnixNano", 11, "fixed64"),
  ],
  Attribute: [scalar("key", 1, "string"), nested("value", 2, "Value", OPTIONAL)],
  Value: [scalar("stringValue", 1, "string"), scalar("intValue", 3, "int64"), scalar("doubleValue", 4, "double")],
};

// In proto2 a field that is absent stays absent instead of becoming zero.
const decodeProtobuf = ProtobufDescriptor.make([
  {
    name: "logs.proto",
    syntax: "proto2",
    message_type: Object.entries(MESSAGES).map(([name, fields]) => ({ name, field: fields })),
  },
]).pipe(
  Result.flatMap((registry) => Result.fromNullishOr(registry.getMessage("Request"), () => "No such message")),
  Result.map((request) => ProtobufMessage.decode(request, { readUnknownFields: false })),
  Result.getOrThrow,
);

const decodeJson = (body: Uint8Array) =>
  Result.try((): unknown => JSON.parse(Buffer.from(body.buffer, body.byteOffset, body.length).toString()));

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
  const request = Result.getOrUndefined<unknown, unknown>(
    encoding === "json" ? decodeJson(body) : decodeProtobuf(body),
  );
  if (typeof request !== "object" || request === null || Array.isArray(request)) return undefined;
  const ledgers: Ledgers = new Map();
  for (const resource of listAt(request, "resourceLogs"))
    for (const scope of listAt(resource, "scopeLogs"))
      for (const record of listAt(scope, "logRecords")) noteEvent(record, receivedAt, ledgers);
  return ledgers;
}
