import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Clock, Data, Effect, FiberSet, Semaphore } from "effect";
import { hasTooManyParts, type OtlpEncoding, readOtlp } from "../../domain/usage/otlp.ts";
import { type OtlpReceiver, PortError } from "../../services/usage.ts";

/** Before and after gunzip. A batch of Codex's holds up to 512 events, some with 40 KB of tool output. */
const MAX_BODY_BYTES = 32 * 2 ** 20;
/** Bodies held at once. Further exports wait their turn. */
const MAX_BODIES = 8;
const REQUEST_TIMEOUT_MS = 30_000;
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
const MEDIA_TYPES: Record<OtlpEncoding, string> = { json: "application/json", protobuf: "application/x-protobuf" };

type Save = Parameters<OtlpReceiver["Service"]["listen"]>[1];

class Refusal extends Data.TaggedError("Refusal")<{ readonly status: number; readonly message: string }> {}

const refuse = (status: number, message: string) => Effect.fail(new Refusal({ status, message }));
const tooLarge = refuse(413, `The body is over ${MAX_BODY_BYTES / 2 ** 20} MiB.`);

function admit({ headers, method, url = "" }: IncomingMessage): Effect.Effect<OtlpEncoding, Refusal> {
  // A page names its origin, and one that reaches us by DNS rebinding names its own host.
  if (
    headers.origin !== undefined ||
    headers["sec-fetch-site"] !== undefined ||
    !LOOPBACK_HOST.test(headers.host ?? "")
  )
    return refuse(403, "Requests from web pages are refused.");
  if (url.split("?")[0] !== "/v1/logs")
    return refuse(404, "Only logs are accepted, at /v1/logs; no metrics or traces.");
  if (method !== "POST") return refuse(405, "Use POST.");
  if (Number(headers["content-length"]) > MAX_BODY_BYTES) return tooLarge;
  const type = headers["content-type"]?.split(";")[0]?.trim().toLowerCase();
  if (type === MEDIA_TYPES.json) return Effect.succeed("json");
  if (type === MEDIA_TYPES.protobuf) return Effect.succeed("protobuf");
  return refuse(415, `Send ${MEDIA_TYPES.json} or ${MEDIA_TYPES.protobuf}.`);
}

const receive = (request: IncomingMessage) =>
  Effect.callback<Buffer, Refusal>((resume) => {
    const chunks: Array<Buffer> = [];
    let size = 0;
    const cutShort = () => resume(refuse(400, "The body was cut short."));
    if (request.destroyed) return cutShort();
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) resume(tooLarge);
      else chunks.push(chunk);
    });
    request.on("end", () => resume(Effect.sync(() => Buffer.concat(chunks)))).on("error", cutShort);
  });

function decompress(body: Buffer, coding = "identity"): Effect.Effect<Buffer, Refusal> {
  if (coding === "identity") return Effect.succeed(body);
  if (coding !== "gzip") return refuse(415, "The only compression accepted is gzip.");
  return Effect.tryPromise(() => promisify(gunzip)(body, { maxOutputLength: MAX_BODY_BYTES })).pipe(
    Effect.catch(({ cause }) => (cause instanceof RangeError ? tooLarge : refuse(400, "The body is not gzip."))),
  );
}

const accept = Effect.fnUntraced(function* (request: IncomingMessage, encoding: OtlpEncoding, save: Save) {
  const body = yield* decompress(yield* receive(request), request.headers["content-encoding"]?.toLowerCase());
  if (hasTooManyParts(body, encoding)) return yield* refuse(413, "The body has over a million parts.");
  const found = readOtlp(body, encoding, yield* Clock.currentTimeMillis);
  if (!found) return yield* refuse(400, `The body is not an OTLP log export in ${encoding}.`);
  // An exporter may try again after 503.
  return yield* save(found).pipe(
    Effect.tapError((error) => Effect.logWarning(error.message)),
    Effect.catch(() => refuse(503, "The export could not be stored.")),
  );
});

const answer = (request: IncomingMessage, response: ServerResponse, save: Save, bodies: Semaphore.Semaphore) =>
  admit(request).pipe(
    Effect.tap((encoding) => bodies.withPermit(accept(request, encoding, save))),
    Effect.match({
      // An empty message, in either encoding, says that all was accepted.
      onSuccess: (encoding) =>
        response.writeHead(200, { "content-type": MEDIA_TYPES[encoding] }).end(encoding === "json" ? "{}" : ""),
      onFailure: ({ status, message }) =>
        response.writeHead(status, { "content-type": MEDIA_TYPES.json }).end(JSON.stringify({ message })),
    }),
  );

const explain = (port: number, error: NodeJS.ErrnoException) =>
  new PortError({
    cause: error,
    message:
      error.code === "EADDRINUSE"
        ? `Port ${port} is in use by another program. Stop that program, or change monitor.otel_port and Codex's [otel] endpoint.`
        : `Cannot listen on port ${port}: ${error.message}. Change monitor.otel_port and Codex's [otel] endpoint.`,
  });

export const listen = Effect.fnUntraced(function* (port: number, save: Save) {
  const fork = yield* FiberSet.makeRuntime();
  const bodies = yield* Semaphore.make(MAX_BODIES);
  const server = createServer(
    { requestTimeout: REQUEST_TIMEOUT_MS, connectionsCheckingInterval: 1000, headersTimeout: REQUEST_TIMEOUT_MS },
    (request, response) => {
      fork(answer(request, response, save, bodies));
    },
  );
  yield* Effect.acquireRelease(
    Effect.callback<void, PortError>((resume) => {
      server.on("error", (error) => resume(Effect.fail(explain(port, error))));
      server.listen(port, "127.0.0.1", () => resume(Effect.void));
    }),
    () => Effect.sync(() => server.close().closeAllConnections()),
  );
});
