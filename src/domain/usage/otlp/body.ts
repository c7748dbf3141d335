// The two encodings of an OTLP/HTTP log export, decoded to one shape.
// @effect-diagnostics experimentalApiUsage:off
import { Buffer } from "node:buffer";
import { Result } from "effect";
import { ProtobufDescriptor, ProtobufMessage } from "effect/protobuf";
import { ProtobufReader, WireType } from "effect/protobuf/ProtobufReader";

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
export const decodeBody = (body: Uint8Array, encoding: OtlpEncoding) =>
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
