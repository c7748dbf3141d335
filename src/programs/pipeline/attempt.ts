import { Cause, Clock, Effect, Exit, Option, Schema } from "effect";
import type { Config } from "../../domain/config/config.ts";
import type { RegistryEntry } from "../../domain/config/registry.ts";
import { fullPromptChars, selectedPromptChars } from "../../domain/model/passages.ts";
import type { Prompt } from "../../domain/model/prompts.ts";
import { type Answer, confidenceRank, lowerConfidence } from "../../domain/reply/answer.ts";
import type { Candidate } from "../../domain/routing/candidates.ts";
import { addCounters, type AttemptClaim, noCounters } from "../../domain/routing/records.ts";
import { maskLiterals, maskSecrets } from "../../domain/secrets/mask.ts";
import { CalledBy, Progress } from "../../services/caller.ts";
import { AttemptFailed, type ChatReply, OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { type Consultation, wantsOnlyTheModel } from "./call.ts";
import { thoroughly } from "./thorough.ts";

/** A model that thinks spends part of its budget before it writes a word of the answer. */
const THINKING_TOKENS = 1500;

/** Control-token text in a message would become the real token, and end the turn. */
const defused = (text: string) => text.replaceAll("<|", "< |").toWellFormed();

const failure = ({ content, end, thought }: ChatReply) => {
  if (content.trim() === "") {
    const message = thought
      ? "The model spent its budget thinking and gave no answer. Use an instruct model, or set `thinking` in its entry."
      : "The model gave an empty answer.";
    return new AttemptFailed({ code: "empty", message });
  }
  return end === "length"
    ? new AttemptFailed({ code: "truncated", message: "The model's answer was cut off at max_output_tokens." })
    : undefined;
};

const invalid = () =>
  new AttemptFailed({ code: "invalid_json", message: "The model's answer was not the JSON that was asked for." });

/** Typed questions to one model, and a running tally of what they cost. */
export const conversationWith = Effect.fnUntraced(function* ({
  name,
  thinking,
}: Pick<RegistryEntry, "name" | "thinking">) {
  const config = yield* Settings;
  const backend = yield* OllamaService;
  const tally = { counters: noCounters, calls: 0, tokens: 0 };

  const chat = Effect.fnUntraced(function* <A>({ system, user, schema, weigh }: Prompt<A>) {
    const reply = yield* backend.chat({
      model: name,
      thinking,
      system,
      user: defused(maskLiterals(user)),
      format: Schema.toJsonSchemaDocument(schema, { onExcessProperty: "error" }).schema,
      maxTokens: config.max_output_tokens + (thinking === false ? 0 : THINKING_TOKENS),
      wantsTokens: weigh !== undefined,
      onToken: () => void tally.tokens++,
    });
    tally.calls++;
    tally.counters = addCounters(tally.counters, reply.counters);
    const unusable = failure(reply);
    if (unusable) return yield* unusable;
    const said = yield* Effect.mapError(Schema.decodeEffect(Schema.fromJsonString(schema))(reply.content), invalid);
    return weigh ? weigh(said, reply.tokens ?? []) : said;
  });

  return { chat, tally };
});

const HEARTBEAT = "500 millis";

/** Why an answer that decoded and passed its checks is still not good enough. */
const shortfall = (answer: Answer, { delegation }: Config) => {
  if (answer.verdict === "uncertain")
    return new AttemptFailed({ code: "uncertain", message: "The model's verdict was uncertain." });
  if (confidenceRank(answer.confidence) >= confidenceRank(delegation.min_confidence)) return undefined;
  const message =
    (answer.text === undefined && answer.uncertainties?.[0]) || `The model's confidence was ${answer.confidence}.`;
  return new AttemptFailed({ code: "low_confidence", message });
};

const statusOf = (exit: Exit.Exit<unknown, object>) => {
  if (Exit.isSuccess(exit)) return "ok";
  const error = Option.getOrUndefined(Cause.findErrorOption(exit.cause));
  return error && "code" in error ? String(error.code) : Cause.hasInterrupts(exit.cause) ? "cancelled" : "error";
};

export const claimFor = Effect.fnUntraced(function* (
  { call, task }: Pick<Consultation, "call" | "task">,
  model: Candidate,
  why: string,
): Effect.fn.Return<AttemptClaim, never, Settings> {
  return {
    id: crypto.randomUUID(),
    taskId: task.id,
    callId: call.id,
    caller: yield* CalledBy,
    at: yield* Clock.currentTimeMillis,
    tool: call.tool,
    role: (yield* Settings).routes[call.tool],
    model: model.name,
    digest: model.installed?.digest ?? model.name,
    strength: model.strength,
    why,
  };
});

/** An input that fits one prompt goes whole, since the backend then keeps its reading for the next question. */
export const promptCharsFor = ({ call, reading }: Pick<Consultation, "call" | "reading">, config: Config) => {
  const full = fullPromptChars(config);
  return call.args.thorough || wantsOnlyTheModel(call) || reading.inputBytes <= full
    ? full
    : selectedPromptChars(config);
};

/** One model's go at a call that has claimed it. Its end is recorded however it comes. */
export const attempt = Effect.fnUntraced(function* (
  { call, reading }: Pick<Consultation, "call" | "reading">,
  model: Candidate,
  claim: AttemptClaim,
  publish: (partial: Answer) => Effect.Effect<void> = () => Effect.void,
) {
  const config = yield* Settings;
  const store = yield* Store;
  const backend = yield* OllamaService;
  const progress = yield* Progress;
  const { chat, tally } = yield* conversationWith(model);
  const strategy = reading.ask ?? (call.args.thorough ? thoroughly(call.job.ask) : call.job.ask);
  let allocationBytes: number | undefined;

  /** A model that saw part of the input cannot be sure of all of it. */
  const checked = (answer: Answer) =>
    maskSecrets({
      ...answer,
      confidence: answer.seen < reading.total ? lowerConfidence(answer.confidence, "medium") : answer.confidence,
    });

  const signOfLife = Effect.suspend(() =>
    Effect.andThen(
      store.heartbeat(claim.id, tally.tokens),
      progress(`${model.name} is working: ${tally.tokens} tokens`),
    ),
  ).pipe(Effect.delay(HEARTBEAT), Effect.forever);

  const result = yield* strategy({
    task: call.job.task,
    selection: reading,
    promptChars: promptCharsFor({ call, reading }, config),
    exhaustive: false,
    chat,
    publish: (partial) => publish(checked(partial)),
  }).pipe(
    Effect.raceFirst(signOfLife),
    Effect.onExit(() =>
      tally.calls > 0
        ? Effect.map(backend.allocation(model.name), (bytes) => void (allocationBytes = bytes))
        : Effect.void,
    ),
    Effect.map(checked),
    Effect.tap((answer) => shortfall(answer, config) ?? Effect.void),
    Effect.onExit((exit) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        store.finishAttempt({
          ...tally.counters,
          id: claim.id,
          status: statusOf(exit),
          modelCalls: tally.calls,
          durationMs: now - claim.at,
          allocationBytes: allocationBytes ?? null,
        }),
      ),
    ),
    Effect.result,
  );
  return { result, counters: tally.counters };
});
