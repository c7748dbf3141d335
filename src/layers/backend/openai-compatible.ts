import { Clock, Effect, Schema, Stream } from "effect";
import { findInstalled, type InstalledModel, isCloudTag, sameModel, samplingOf } from "../../domain/model/installed.ts";
import { Token } from "../../domain/model/sureness.ts";
import { type ChatReply, type ChatRequest, OllamaService } from "../../services/ollama.ts";
import { endedEarly, ErrorField, makeTransport, maybe } from "./http.ts";
import { installedOf, Tags } from "./ollama.ts";

const Listed = Schema.Struct({
  id: Schema.String,
  max_model_len: maybe(Schema.Finite),
  meta: maybe(
    Schema.Struct({ n_ctx: maybe(Schema.Finite), n_params: maybe(Schema.Finite), size: maybe(Schema.Finite) }),
  ),
});

const Delta = Schema.Struct({
  content: maybe(Schema.String),
  reasoning: maybe(Schema.String),
  reasoning_content: maybe(Schema.String),
});

const Choice = Schema.Struct({
  delta: maybe(Delta),
  logprobs: maybe(Schema.Struct({ content: maybe(Schema.Array(Token)) })),
  finish_reason: maybe(Schema.String),
});

const Event = Schema.Struct({
  error: maybe(ErrorField),
  choices: maybe(Schema.Array(Choice)),
  usage: maybe(Schema.Struct({ prompt_tokens: maybe(Schema.Finite), completion_tokens: maybe(Schema.Finite) })),
});

/** The JSON of a server-sent event. llama-server once named its failures `error:` in place of `data:`. */
const payload = (line: string) => {
  if (line.startsWith("error:")) return `{"error":${line.slice(6)}}`;
  return line.startsWith("data:") && line.slice(5).trim() !== "[DONE]" ? line.slice(5).trim() : undefined;
};

const modelOf = ({ id, meta }: typeof Listed.Type): InstalledModel => ({
  name: id,
  digest: [id, meta?.size].filter(Boolean).join("@"),
  bytes: meta?.size ?? undefined,
  parametersB: meta?.n_params ? meta.n_params / 1e9 : undefined,
  remote: isCloudTag(id),
});

/** llama-server and vLLM pass these arguments to the model's template. LM Studio and Ollama read `reasoning_effort`. */
const thinkingFields = (thinking: ChatRequest["thinking"]) => {
  const effort = typeof thinking === "string" && { reasoning_effort: thinking };
  return { ...effort, chat_template_kwargs: { enable_thinking: thinking !== false, ...effort } };
};

/** LM Studio, llama-server, vLLM and the like. Needs an `HttpClient`. */
export const makeOpenAiCompatible = Effect.gen(function* () {
  const { json, events, reported } = yield* makeTransport;
  const listed = Effect.map(
    json(Schema.Struct({ data: Schema.NullOr(Schema.Array(Listed)) }))("/models"),
    ({ data }) => data ?? [],
  );
  const stream = events(Event, payload);

  // Ollama's /v1 hides which models it forwards to another host; its own list tells.
  const ollamasOwn = json(Tags)("/../api/tags").pipe(
    Effect.map(installedOf),
    Effect.orElseSucceed(() => []),
  );

  const chat = Effect.fnUntraced(function* (request: ChatRequest) {
    const body = {
      model: request.model,
      messages: [
        { role: "system", content: request.system },
        { role: "user", content: request.user },
      ],
      stream: true,
      stream_options: { include_usage: true },
      max_tokens: request.maxTokens,
      ...samplingOf(request.model),
      ...thinkingFields(request.thinking),
      // Without `top_logprobs`, llama-server sends twenty others with each token.
      ...(request.wantsTokens && { logprobs: true, top_logprobs: 1 }),
      response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema: request.format } },
    };
    const started = yield* Clock.currentTimeMillis;
    const seen = { content: "", reasoning: "", end: "", firstAt: 0, usage: null as typeof Event.Type.usage };
    const tokens: Array<Token> = [];
    yield* Stream.runForEach(
      stream("/chat/completions", body),
      Effect.fnUntraced(function* ({ error, choices, usage }) {
        if (error) return yield* reported(error);
        const { delta, logprobs, finish_reason } = choices?.[0] ?? {};
        seen.firstAt ||= yield* Clock.currentTimeMillis;
        seen.content += delta?.content ?? "";
        seen.reasoning += delta?.reasoning_content ?? delta?.reasoning ?? "";
        tokens.push(...(logprobs?.content ?? []));
        seen.end = finish_reason ?? seen.end;
        seen.usage = usage ?? seen.usage;
        request.onToken?.();
      }),
    );
    const { reasoning, end, firstAt, usage } = seen;
    if (end !== "stop" && end !== "length") return yield* endedEarly;
    // The protocol reports no times, so these are measured here; a load counts as prompt time.
    const times = {
      loadMs: null,
      promptMs: firstAt - started,
      generationMs: (yield* Clock.currentTimeMillis) - firstAt,
    };
    const counters = {
      promptTokens: usage?.prompt_tokens ?? null,
      outputTokens: usage?.completion_tokens ?? null,
      ...times,
    };
    // LM Studio holds a thinking model to the schema from its first token, and so files the whole answer as thinking.
    const isMisfiled = seen.content.trim() === "" && end === "stop" && reasoning.trimStart().startsWith("{");
    return {
      content: isMisfiled ? reasoning : seen.content,
      end,
      thought: reasoning !== "",
      tokens,
      counters,
    } satisfies ChatReply;
  });

  return OllamaService.of({
    chat,
    installed: Effect.map(Effect.all([listed, ollamasOwn], { concurrency: 2 }), ([models, own]) =>
      models.map(modelOf).map((model) => {
        const known = findInstalled(own, model.name);
        return known?.digest ? { ...known, name: model.name } : model;
      }),
    ),
    version: Effect.undefined,
    describe: (model) =>
      Effect.map(listed, (models) => {
        const found = models.find(({ id }) => sameModel(id, model));
        return { capabilities: [], contextLength: found?.meta?.n_ctx ?? found?.max_model_len ?? undefined };
      }),
    allocation: () => Effect.undefined,
    setLoaded: () => Effect.void,
  });
});
