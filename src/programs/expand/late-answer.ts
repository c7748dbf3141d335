import { Clock, Effect, Schedule } from "effect";
import { Progress } from "../../services/caller.ts";
import { Settings } from "../../services/settings.ts";
import type { Outcome } from "../pipeline/call.ts";
import { loadLateOutcome, SIGN_OF_LIFE_MS } from "../pipeline/session.ts";

const SILENCE_MS = SIGN_OF_LIFE_MS * 5;

const lost: Outcome = { status: "handoff", code: "stopped", reason: "The process that was asking the model has gone." };

/** Waits, for `wait_seconds` at most, for the model of a `pending` reply, which may be working in another process. */
export const awaitOutcome = Effect.fnUntraced(function* (id: string) {
  const config = yield* Settings;
  const progress = yield* Progress;
  return yield* Effect.gen(function* () {
    const late = yield* loadLateOutcome(id);
    if (!late) return lost;
    if (late.outcome.status !== "pending") return late.outcome;
    yield* progress("The model is still working");
    return (yield* Clock.currentTimeMillis) - late.at > SILENCE_MS ? { ...late.outcome, ...lost } : late.outcome;
  }).pipe(
    Effect.repeat({
      while: ({ status }) => status === "pending",
      schedule: Schedule.upTo(Schedule.spaced("100 millis"), { duration: config.wait_seconds * 1000 }),
    }),
  );
});
