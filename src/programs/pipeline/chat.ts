import { Effect, Schema } from "effect";
import type { RegistryEntry } from "../../domain/config/registry.ts";
import type { Prompt } from "../../domain/model/prompts.ts";
import { addCounters, noCounters } from "../../domain/routing/records.ts";
import { maskLiterals } from "../../domain/secrets/mask.ts";
import { AttemptFailed, type ChatReply, OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";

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

  const chat = Effect.fnUntraced(function* <A>({ system, user, schema }: Prompt<A>) {
    const reply = yield* backend.chat({
      model: name,
      thinking,
      system,
      user: defused(maskLiterals(user)),
      format: Schema.toJsonSchemaDocument(schema, { onExcessProperty: "error" }).schema,
      maxTokens: config.max_output_tokens + (thinking === false ? 0 : THINKING_TOKENS),
      onToken: () => void tally.tokens++,
    });
    tally.calls++;
    tally.counters = addCounters(tally.counters, reply.counters);
    const unusable = failure(reply);
    if (unusable) return yield* unusable;
    return yield* Effect.mapError(Schema.decodeEffect(Schema.fromJsonString(schema))(reply.content), invalid);
  });

  return { chat, tally };
});
