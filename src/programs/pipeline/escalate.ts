import { Clock, Effect, Result } from "effect";
import { attemptLimit, type Handoff, handoff } from "../../domain/routing/decide.ts";
import { slowness } from "../../domain/routing/pace.ts";
import { addCounters, noCounters } from "../../domain/routing/records.ts";
import type { AttemptFailed } from "../../services/ollama.ts";
import { Store } from "../../services/store.ts";
import { attempt, claimFor, promptCharsFor } from "./attempt.ts";
import { asksForModel, type Consult, type Outcome } from "./call.ts";
import { waitSeconds } from "./patience.ts";
import { absence, route, survey } from "./routing.ts";

const unrecorded = handoff("store_unavailable", "The attempt could not be recorded, so it was not made.");

const tooSlow = (model: string, seconds: number) =>
  handoff("too_slow", `${model} would take about ${Math.ceil(seconds)} s. Pass use_model: true to wait for it.`);

/** Asks the model that routing chooses and, if its answer fails, a strictly stronger one, within the task's attempts. */
export const escalate: Consult = Effect.fnUntraced(function* ({ call, task: begun, reading, publish, release }) {
  const store = yield* Store;
  const inputChars = reading.inputBytes + call.job.task.length;
  const isFollowUp = begun.id !== call.id;
  let task = begun;
  let sofar: Omit<Outcome, "status"> = { attempts: [], counters: noCounters };
  let failed: AttemptFailed | undefined;

  const handBack = ({ code, reason, fix }: Handoff): Outcome => ({
    ...sofar,
    status: "handoff",
    code: failed?.code ?? code,
    reason: failed ? `${failed.message} ${reason}` : reason,
    explanation: [failed?.withoutQuotes, reason, fix].filter(Boolean).join(" "),
  });

  while (true) {
    // Read on every pass: the user may lower the cap while a model runs.
    const state = yield* survey;
    const decision = route(state, call, task, inputChars);
    if (decision.kind === "handoff") return handBack(decision);

    const { model, why } = decision;
    const absent = absence(state, model);
    if (absent) return { ...sofar, status: "unavailable", code: absent.code, reason: absent.message };

    const claim = yield* claimFor({ call, task }, model, why);
    if (!asksForModel(call)) {
      const { config } = state.conditions;
      const chars = Math.min(inputChars, promptCharsFor({ call, reading }, config));
      const slow = slowness(
        yield* store.timings(claim.digest),
        chars,
        waitSeconds(call, config),
        yield* Clock.currentTimeMillis,
      );
      if (slow && !slow.isDue) return handBack(tooSlow(model.name, slow.seconds));
      if (slow) yield* release;
    }

    // Claimed before the call, so that a crash still spends the attempt.
    if (isFollowUp || task.attemptsSpent > 0) {
      const claimed = yield* Effect.result(store.claimAttempt(claim, state.conditions.config.adaptive.max_attempts));
      // Only this process knows of a new task, so its own count holds when the store cannot be used.
      if (Result.isFailure(claimed) && isFollowUp) return handBack(unrecorded);
      if (Result.isSuccess(claimed) && !claimed.success) return handBack(attemptLimit);
    } else yield* store.recordAttempt(claim);
    task = { ...task, attemptsSpent: task.attemptsSpent + 1, strengthTried: model.strength };

    const earlier = sofar;
    const withAttempt = (status: string) => ({
      ...earlier,
      by: { model: model.name, digest: claim.digest, callId: call.id },
      attempts: [...(earlier.attempts ?? []), { model: model.name, status }],
    });
    const running: Outcome = { ...withAttempt("running"), status: "pending" };
    yield* publish(running);
    const { result, counters } = yield* attempt({ call, reading }, model, claim, (answer) =>
      publish({ ...running, answer }),
    );
    const spent = addCounters(earlier.counters ?? noCounters, counters);
    if (Result.isSuccess(result))
      return { ...withAttempt("ok"), counters: spent, status: "ok", answer: result.success };

    const error = result.failure;
    if (error._tag === "InputError") return yield* error;
    sofar = { ...withAttempt(error.code), counters: spent };
    if (error._tag === "BackendUnavailable")
      return { ...sofar, status: "unavailable", code: error.code, reason: error.message };
    failed = error;
    if (call.args.routing?.auto_escalate === false) return handBack(handoff(error.code, "auto_escalate is off."));
  }
});
