import { Duration, Effect, Result, Schema } from "effect";
import { modelOfRole } from "../../domain/routing/candidates.ts";
import { blocksOf } from "../../domain/routing/eligibility.ts";
import { Role } from "../../domain/routing/vocabulary.ts";
import { conversationWith } from "../pipeline/chat.ts";
import { absence, type Survey, survey } from "../pipeline/routing.ts";

const prompt = {
  system: "Reply in JSON: colour is the colour that the user names.",
  user: "The door is green.",
  schema: Schema.Struct({ colour: Schema.Literals(["red", "green", "blue"]) }),
};

const verifyRole = Effect.fnUntraced(function* (state: Survey, role: Role) {
  const model = modelOfRole(state.candidates, state.conditions.config, state.installed, role);
  const row = (status: "ok" | "skipped" | "error", detail: string) => ({
    role,
    model: model?.name ?? null,
    status,
    detail,
  });
  if (!model) return row("skipped", "No model has this role.");
  const [block] = blocksOf(model, state.conditions);
  if (block) return row(block.gate === "cloud" ? "error" : "skipped", `It ${block.reason}. ${block.fix}`);
  const absent = absence(state, model);
  if (absent) return row("error", absent.message);

  const { chat, tally } = yield* conversationWith(model);
  const [elapsed, result] = yield* Effect.timed(Effect.result(chat(prompt)));
  if (Result.isFailure(result)) return row("error", result.failure.message);
  const { promptTokens, outputTokens } = tally.counters;
  return row(
    "ok",
    `Valid JSON in ${Duration.toSeconds(elapsed).toFixed(1)} s; ${promptTokens ?? "?"} tokens in, ${outputTokens ?? "?"} out.`,
  );
});

/** Calls each role's own model, subject to the cap. It shows that the model answers, not that it answers well. */
export const verifyModels = Effect.flatMap(survey, (state) =>
  Effect.forEach(Role.literals, (role) => verifyRole(state, role)),
);
