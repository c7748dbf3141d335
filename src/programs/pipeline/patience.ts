import { Effect, Exit, Fiber, Option } from "effect";
import { Background } from "../../services/background.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import type { Consult, Consultation, Outcome } from "./call.ts";
import { saveLateOutcome } from "./session.ts";

const stopped: Outcome = {
  status: "handoff",
  code: "stopped",
  reason: "The model's work was stopped before it ended.",
};

/**
 * Waits for a consultation for `seconds`. After that its outcome so far is returned as `pending` while the work goes
 * on, and `late` is the effect that waits for its end. Until then, interrupting the caller stops the model.
 */
export const withPatience = Effect.fnUntraced(function* (
  consult: Consult,
  consultation: Omit<Consultation, "publish">,
  seconds: number,
) {
  const cache = yield* CacheFolder;
  const save = (outcome: Outcome) =>
    Effect.provideService(saveLateOutcome(consultation.call.id, outcome), CacheFolder, cache);
  let latest: Outcome = { status: "pending" };
  let callerHasGone = false;

  const publish = (outcome: Outcome) =>
    Effect.suspend(() => {
      latest = outcome;
      return callerHasGone ? save(outcome) : Effect.void;
    });

  const work = yield* (yield* Background).fork(consult({ ...consultation, publish }));
  const inTime = yield* Fiber.join(work).pipe(
    Effect.timeoutOption(seconds * 1000),
    Effect.onInterrupt(() => Fiber.interrupt(work)),
  );
  if (Option.isSome(inTime)) return { outcome: inTime.value, late: undefined };

  callerHasGone = true;
  yield* save(latest);
  /** `settle` is told how it ended, also when the process is stopping. */
  const late = (settle: (outcome: Outcome) => Effect.Effect<void>) =>
    Effect.onExit(Fiber.join(work), (exit) => {
      const outcome = Exit.isSuccess(exit) ? exit.value : { ...latest, ...stopped };
      return Effect.andThen(save(outcome), settle(outcome));
    });
  return { outcome: latest, late };
});
