// The two encodings of an OTLP/HTTP log export, decoded to one shape.
// @effect-diagnostics experimentalApiUsage:off
// Other events carry prompts and tool output, so only usage is taken from an export.
import { Buffer } from "node:buffer";
import { Result } from "effect";
import { ProtobufDescriptor, ProtobufMessage } from "effect/protobuf";
import { ProtobufReader, WireType } from "effect/protobuf/ProtobufReader";
import { asCount, asName, asTime, field } from "./json-fields.ts";
import { ledgerOf, type Ledgers } from "./ledger.ts";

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

/** Undefined for a body that is not in its encoding. */
const decodeBody = (body: Uint8Array, encoding: OtlpEncoding) =>
  Result.getOrUndefined<unknown, unknown>(encoding === "json" ? decodeJson(body) : decodeProtobuf(body));

/** A part of two bytes takes a hundred once decoded. A full batch of Codex's has about 60,000. */
const MAX_PARTS = 1_000_000;
const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

function jsonParts(body: Uint8Array) {
  let parts = 0;
  let inString = false;
  for (let at = 0; at < body.length && parts <= MAX_PARTS; at++) {
    const byte = body[at];
    if (byte === BACKSLASH) at++;
    else if (byte === QUOTE) inString = !inString;
    else if (!inString && (byte === COMMA || byte === BRACKET || byte === BRACE)) parts++;
  }
  return parts;
}

/** The field that holds the next level, from the request down to an attribute. */
const NESTING = [1, 2, 2, 6];

function protobufParts(reader: ProtobufReader, depth = 0) {
  let parts = 0;
  for (; !reader.isDone() && parts <= MAX_PARTS; parts++) {
    const tag = reader.tag();
    const isNested = tag >>> 3 === NESTING[depth] && (tag & 7) === WireType.Len;
    if (isNested) parts += protobufParts(reader.delimited(), depth + 1);
    else reader.skip(tag);
  }
  return parts;
}

/** Whether decoding would take far more memory than the body's size suggests. */
export const hasTooManyParts = (body: Uint8Array, encoding: OtlpEncoding) =>
  Result.getOrElse(
    Result.try(() => (encoding === "json" ? jsonParts(body) : protobufParts(new ProtobufReader(body))) > MAX_PARTS),
    () => false,
  );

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
