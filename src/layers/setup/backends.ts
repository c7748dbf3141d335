import * as NodeHttpClient from "@effect/platform-node/NodeHttpClient";
import { Effect, Layer, Schema, Stream } from "effect";
import { Ndjson } from "effect/encoding";
import { HttpClient, HttpClientRequest, HttpClientResponse } from "effect/http";
import type { Config } from "../../domain/config/config.ts";
import { baseUrl, DEFAULT_ENDPOINT } from "../../domain/config/endpoint.ts";
import type { InstalledModel } from "../../domain/model/installed.ts";
import { type Layers, overall, PullEvent, withEvent } from "../../domain/setup/pull-progress.ts";
import { OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { Backends, SetupError } from "../../services/setup.ts";
import { overHttp } from "../backend/connect.ts";

/** Ollama, LM Studio and llama-server. */
const USUAL = [DEFAULT_ENDPOINT, "http://127.0.0.1:1234", "http://127.0.0.1:8080"];

const ask = (config: Config, provider: Config["provider"]) => {
  const endpoint = baseUrl(new URL(config.endpoint), provider);
  return OllamaService.use(({ installed, version }) => Effect.all({ installed, version })).pipe(
    Effect.map((found) => ({ ...found, endpoint, provider })),
    Effect.provide(Layer.provide(overHttp, Layer.succeed(Settings, { ...config, endpoint, provider })), {
      local: true,
    }),
    Effect.orElseSucceed(() => undefined),
  );
};

const StudioModels = Schema.Struct({
  models: Schema.Array(Schema.Struct({ key: Schema.String, size_bytes: Schema.Finite })),
});
const STUDIO_TIMEOUT = "3 seconds";

const withKey = ({ api_key }: Config, request: HttpClientRequest.HttpClientRequest) =>
  api_key ? HttpClientRequest.bearerToken(request, api_key) : request;

/** LM Studio's OpenAI-compatible list has no sizes, but its own list has. */
const withStudioSizes = (config: Config, installed: ReadonlyArray<InstalledModel>) =>
  HttpClient.execute(withKey(config, HttpClientRequest.get(new URL("/api/v1/models", config.endpoint)))).pipe(
    Effect.flatMap(HttpClientResponse.schemaBodyJson(StudioModels)),
    Effect.map(({ models }) =>
      installed.map((model) => ({
        ...model,
        bytes: model.bytes ?? models.find(({ key }) => key === model.name)?.size_bytes,
      })),
    ),
    Effect.timeout(STUDIO_TIMEOUT),
    Effect.provide(NodeHttpClient.layerNodeHttp),
    Effect.orElseSucceed(() => installed),
  );

const probe = Effect.fnUntraced(function* (config: Config) {
  const [ollama, other] = yield* Effect.all([ask(config, "ollama"), ask(config, "openai_compatible")], {
    concurrency: 2,
  });
  // Other servers imitate Ollama's list of models, but not its version.
  if (ollama?.version !== undefined) return { ...ollama, title: `Ollama ${ollama.version}` };
  if (!other) return undefined;
  return { ...other, installed: yield* withStudioSizes(config, other.installed), title: "an OpenAI-compatible server" };
});

const pull = (config: Config, model: string) => {
  const failed = (cause: string) =>
    new SetupError({ message: `The download of ${model} failed: ${cause}. Run setup again to resume it.` });
  const plain = HttpClientRequest.post(`${config.endpoint}/api/pull`).pipe(HttpClientRequest.bodyJsonUnsafe({ model }));
  return HttpClient.execute(withKey(config, plain)).pipe(
    HttpClientResponse.stream,
    Stream.pipeThroughChannel(Ndjson.decodeSchema(PullEvent)({ ignoreEmptyLines: true })),
    Stream.mapError(() => failed("the connection to Ollama broke")),
    Stream.concat(Stream.make({ error: "Ollama stopped before the end" })),
    Stream.takeWhile((event: PullEvent) => event.status !== "success"),
    Stream.tap(({ error }) => (error === undefined ? Effect.void : Effect.fail(failed(error)))),
    Stream.scan((): Layers => ({}), withEvent),
    Stream.map(overall),
    Stream.provide(NodeHttpClient.layerNodeHttp),
  );
};

export const backendsLayer = (usual: ReadonlyArray<string> = USUAL) => Layer.succeed(Backends, { usual, probe, pull });
