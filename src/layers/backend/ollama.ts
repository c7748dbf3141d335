import { Effect, Schema, Stream } from "effect";
import { type InstalledModel, isCloudTag, sameModel, samplingOf } from "../../domain/model/installed.ts";
import { Token } from "../../domain/model/sureness.ts";
import { BackendUnavailable, type ChatReply, type ChatRequest, OllamaService } from "../../services/ollama.ts";
import { endedEarly, ErrorField, makeTransport, maybe } from "./http.ts";

export const Tags = Schema.Struct({
  models: Schema.NullOr(
    Schema.Array(
      Schema.Struct({
        name: Schema.String,
        digest: maybe(Schema.String),
        size: maybe(Schema.Finite),
        remote_host: maybe(Schema.String),
        remote_model: maybe(Schema.String),
        details: maybe(Schema.Struct({ parameter_size: maybe(Schema.String) })),
      }),
    ),
  ),
});

const Shown = Schema.Struct({
  capabilities: maybe(Schema.Array(Schema.String)),
  model_info: maybe(Schema.Record(Schema.String, Schema.Unknown)),
});

const Chunk = Schema.Struct({
  error: maybe(ErrorField),
  message: maybe(Schema.Struct({ content: maybe(Schema.String), thinking: maybe(Schema.String) })),
  logprobs: maybe(Schema.Array(Token)),
  done: maybe(Schema.Boolean),
  done_reason: maybe(Schema.String),
  prompt_eval_count: maybe(Schema.Finite),
  eval_count: maybe(Schema.Finite),
  load_duration: maybe(Schema.Finite),
  prompt_eval_duration: maybe(Schema.Finite),
  eval_duration: maybe(Schema.Finite),
});

const BILLIONS: Readonly<Record<string, number>> = { K: 1e-6, M: 1e-3, B: 1, T: 1e3 };

export const installedOf = ({ models }: typeof Tags.Type): ReadonlyArray<InstalledModel> =>
  (models ?? []).map(({ name, digest, size, remote_host, remote_model, details }) => {
    const [, count, unit = ""] = /^([\d.]+)([KMBT])$/.exec(details?.parameter_size ?? "") ?? [];
    return {
      name,
      digest: digest ?? name,
      bytes: size ?? undefined,
      parametersB: count === undefined ? undefined : Number(count) * (BILLIONS[unit] ?? 1),
      remote: Boolean(remote_host || remote_model) || isCloudTag(name),
    };
  });

/** From 0.18 the server itself refuses to forward a model named with `:local`. Older ones take it for a tag. */
const knowsLocalSuffix = (version = "") => {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major > 0 || minor >= 18;
};

const milliseconds = (nanoseconds: number | null | undefined) =>
  typeof nanoseconds === "number" ? nanoseconds / 1e6 : null;

/** Ollama's own API. Needs an `HttpClient`. */
export const makeOllama = Effect.gen(function* () {
  const { config, json, events, reported } = yield* makeTransport;
  const tags = json(Tags);
  const chunks = events(Chunk, (line) => line.trim());
  const version = json(Schema.Struct({ version: Schema.String }))("/api/version").pipe(
    Effect.map((reply) => reply.version),
    Effect.orElseSucceed(() => undefined),
  );
  const recentVersion = yield* Effect.cachedWithTTL(version, "1 minute");

  const localName = Effect.fnUntraced(function* (model: string) {
    if (isCloudTag(model))
      return yield* new BackendUnavailable({ code: "refused", message: `${model} is cloud-hosted, and is refused.` });
    return knowsLocalSuffix(yield* recentVersion) ? `${model}:local` : model;
  });

  // The same for every call, loading included: a change in any of them makes Ollama load the model again.
  const window = { truncate: false, shift: false, options: { num_ctx: config.num_ctx } };

  const chat = Effect.fnUntraced(function* (request: ChatRequest) {
    const body = {
      ...window,
      model: yield* localName(request.model),
      messages: [
        { role: "system", content: request.system },
        { role: "user", content: request.user },
      ],
      stream: true,
      format: request.format,
      think: request.thinking,
      ...(request.wantsTokens && { logprobs: true }),
      options: { ...window.options, num_predict: request.maxTokens, ...samplingOf(request.model) },
    };
    let content = "";
    let thought = false;
    const tokens: Array<Token> = [];
    let last: typeof Chunk.Type = {};
    yield* chunks("/api/chat", body).pipe(
      Stream.takeUntil((chunk) => chunk.done === true),
      Stream.runForEach((chunk) => {
        if (chunk.error) return Effect.fail(reported(chunk.error));
        content += chunk.message?.content ?? "";
        thought ||= Boolean(chunk.message?.thinking);
        tokens.push(...(chunk.logprobs ?? []));
        last = chunk;
        request.onToken?.();
        return Effect.void;
      }),
    );
    if (!last.done || (last.done_reason !== "stop" && last.done_reason !== "length")) return yield* endedEarly;
    const counters = {
      promptTokens: last.prompt_eval_count ?? null,
      outputTokens: last.eval_count ?? null,
      loadMs: milliseconds(last.load_duration),
      promptMs: milliseconds(last.prompt_eval_duration),
      generationMs: milliseconds(last.eval_duration),
    };
    return { content, end: last.done_reason, thought, tokens, counters } satisfies ChatReply;
  });

  return OllamaService.of({
    version,
    chat,
    installed: Effect.map(tags("/api/tags"), installedOf),
    describe: Effect.fnUntraced(function* (model) {
      const { capabilities, model_info } = yield* json(Shown)("/api/show", { model: yield* localName(model) });
      const length = Object.entries(model_info ?? {}).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1];
      return { capabilities: capabilities ?? [], contextLength: typeof length === "number" ? length : undefined };
    }),
    allocation: (model) =>
      tags("/api/ps").pipe(
        Effect.map((loaded) => installedOf(loaded).find(({ name }) => sameModel(name, model))?.bytes),
        Effect.orElseSucceed(() => undefined),
      ),
    setLoaded: (name, loaded) =>
      localName(name).pipe(
        Effect.flatMap((model) =>
          Stream.runDrain(chunks("/api/generate", { ...window, model, ...(!loaded && { keep_alive: 0 }) })),
        ),
        Effect.timeout(config.timeout_seconds * 1000),
        Effect.ignore,
      ),
  });
});
