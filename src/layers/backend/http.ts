import { Effect, Option, Redacted, Schedule, Schema, Stream } from "effect";
import { HttpClient, HttpClientRequest, type HttpClientResponse } from "effect/http";
import { AttemptFailed, BackendUnavailable, type ChatError, missingModel } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";

/** Far above any honest reply, so that an endless one ends. */
const MAX_BODY_CHARS = 16 * 2 ** 20;
const MAX_QUOTED_CHARS = 160;

/** Servers differ on whether a field with no value is absent or null. */
export const maybe = <S extends Schema.Top>(schema: S) => Schema.optionalKey(Schema.NullOr(schema));

export const ErrorField = Schema.Union([Schema.String, Schema.Struct({ message: Schema.String })]);
const decodeErrorBody = Schema.decodeOption(Schema.fromJsonString(Schema.Struct({ error: ErrorField })));

const broken = (message: string) => new AttemptFailed({ code: "backend_error", message });

/** What both protocols share: the client, its limits, and the meaning of each failure. */
export const makeTransport = Effect.gen(function* () {
  const config = yield* Settings;
  const client = yield* HttpClient.HttpClient;
  const isOllama = config.provider === "ollama";

  const unreachable = new BackendUnavailable({
    code: "unreachable",
    message: isOllama
      ? `No Ollama answers at ${config.endpoint}. Start it with: ollama serve (install it from https://ollama.com).`
      : `No server answers at ${config.endpoint}. Start it, or correct the endpoint.`,
  });

  /** A backend's own words for a failure. Some echo the key that they were sent. */
  const reported = (error: typeof ErrorField.Type) => {
    const said = typeof error === "string" ? error : error.message;
    const safe = (config.api_key ? said.replaceAll(Redacted.value(config.api_key), "[secret]") : said).slice(
      0,
      MAX_QUOTED_CHARS,
    );
    return /context (?:length|size|window)/i.test(said)
      ? new AttemptFailed({
          code: "overflow",
          message: `The prompt exceeds the model's window. ${isOllama ? "Raise num_ctx" : "Start the server with a longer context"}, or lower max_input_chars.`,
        })
      : broken(`The backend said: ${safe}`);
  };

  const statusError = (status: number, body: string, model: string | undefined): ChatError => {
    const error = Option.getOrUndefined(decodeErrorBody(body))?.error;
    const unavailable = (code: BackendUnavailable["code"], message: string) =>
      new BackendUnavailable({ code, message });
    if (status === 404 && error && model) return missingModel(model, config.provider);
    if (status === 404)
      return unavailable("refused", `${config.endpoint} is not a server of provider "${config.provider}" (HTTP 404).`);
    if (status === 401 || status === 403)
      return unavailable("refused", `The backend refused the call (HTTP ${status}). Check LOCAL_LLM_API_KEY.`);
    if ([502, 503, 504].includes(status))
      return unavailable("unreachable", `The backend is busy or down (HTTP ${status}).`);
    return error ? reported(error) : broken(`The backend answered HTTP ${status}.`);
  };

  const textOf = (response: HttpClientResponse.HttpClientResponse) =>
    Stream.suspend(() => {
      let size = 0;
      return response.stream.pipe(
        Stream.decodeText(),
        Stream.mapError(() => broken("The backend closed the connection in mid-reply.")),
        Stream.tap((chunk) =>
          (size += chunk.length) > MAX_BODY_CHARS
            ? Effect.fail(broken("The backend's reply does not end."))
            : Effect.void,
        ),
      );
    });

  /** The body of a successful response. The socket is destroyed when the stream is interrupted. */
  const send = (path: string, body?: { readonly model: string }) => {
    const plain = body
      ? HttpClientRequest.post(config.endpoint + path).pipe(HttpClientRequest.bodyJsonUnsafe(body))
      : HttpClientRequest.get(config.endpoint + path);
    return client.execute(config.api_key ? HttpClientRequest.bearerToken(plain, config.api_key) : plain).pipe(
      Effect.mapError(() => unreachable),
      Effect.filterOrElse(
        ({ status }) => status === 200,
        (response) =>
          Effect.flatMap(
            Effect.orElseSucceed(Stream.mkString(textOf(response)), () => ""),
            (text) => Effect.fail({ status: response.status, text }),
          ),
      ),
      Effect.retry({
        while: (error) => "status" in error && (error.status === 408 || error.status === 429),
        times: config.backend.max_retries,
        schedule: Schedule.exponential("250 millis"),
      }),
      Effect.mapError((error) =>
        "status" in error ? statusError(error.status, error.text, body?.model.replace(/:local$/, "")) : error,
      ),
      Effect.map(textOf),
      Stream.unwrap,
    );
  };

  /** A short question to the backend, under the connect timeout. */
  const json = <A>(schema: Schema.Codec<A, unknown>) => {
    const decode = Schema.decodeEffect(Schema.fromJsonString(schema));
    const strange = (cause: string) =>
      new BackendUnavailable({
        code: "refused",
        message: `${config.endpoint} does not answer as provider "${config.provider}" does. ${cause}`.trim(),
      });
    return (path: string, body?: { readonly model: string }) =>
      Stream.mkString(send(path, body)).pipe(
        Effect.flatMap(decode),
        Effect.catchTags({
          SchemaError: () => Effect.fail(strange("")),
          AttemptFailed: ({ message }) => Effect.fail(strange(message)),
        }),
        Effect.timeoutOrElse({
          duration: config.backend.connect_timeout_seconds * 1000,
          orElse: () => Effect.fail(unreachable),
        }),
      );
  };

  /** A streamed reply, one decoded event for each line of which `payload` gives JSON. */
  const events = <A>(schema: Schema.Codec<A, unknown>, payload: (line: string) => string | undefined) => {
    const decode = Schema.decodeEffect(Schema.fromJsonString(schema));
    return <Body extends { readonly model: string }>(path: string, body: Body) =>
      send(path, body).pipe(
        Stream.splitLines,
        Stream.map(payload),
        Stream.filter((text): text is string => Boolean(text)),
        Stream.mapEffect((text) =>
          Effect.mapError(decode(text), () => broken("The backend sent something that is not its protocol.")),
        ),
      );
  };

  return { config, json, events, reported };
});

export const endedEarly = broken("The reply ended before it was complete.");
