import { Effect, Layer, Option, Schema, Stream } from "effect";
import { HttpClient, HttpClientResponse } from "effect/http";
import { providerLayer } from "../backend/connect.ts";

/** A response body as a real server sent it. */
export interface Recording {
  readonly status?: number;
  readonly body: string;
}

const decodeStamp = Schema.decodeOption(
  Schema.fromJsonString(
    Schema.Struct({ created_at: Schema.String, total_duration: Schema.optionalKey(Schema.Finite) }),
  ),
);

/** Each line with the pause before it: from Ollama's timestamps, and for the first from the reply's total duration. */
const paced = (body: string) => {
  const lines = body.split(/(?<=\n)/);
  const stamps = lines.map((line) => Option.getOrUndefined(decodeStamp(line)));
  const times = stamps.map((stamp) => Date.parse(stamp?.created_at ?? ""));
  const requestedAt = (times.at(-1) ?? NaN) - (stamps.at(-1)?.total_duration ?? NaN) / 1e6;
  return lines.map((line, at) => ({ line, pause: (times[at] ?? NaN) - (times[at - 1] ?? requestedAt) || 0 }));
};

/**
 * The live backend's code over recorded responses, which arrive with their recorded timing on Effect's clock.
 * `recordingFor` is given the request's path, such as "/api/chat".
 */
export const recordedBackend = (recordingFor: (path: string) => Recording | undefined) => {
  const client = HttpClient.make((request, url) =>
    Effect.sync(() => {
      const { status = 200, body } = recordingFor(url.pathname) ?? { status: 404, body: "404 page not found" };
      const stream = Stream.fromIterable(paced(body)).pipe(
        Stream.rechunk(1),
        Stream.tap(({ pause }) => (pause > 0 ? Effect.sleep(pause) : Effect.void)),
        Stream.map(({ line }) => line),
        Stream.encodeText,
      );
      return Object.create(HttpClientResponse.fromWeb(request, new Response(body, { status })), {
        stream: { value: stream },
      });
    }),
  );
  return Layer.provide(providerLayer, Layer.succeed(HttpClient.HttpClient, client));
};
