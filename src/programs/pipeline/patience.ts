import { Deferred, Effect, Exit, Fiber, Option } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { Background } from "../../services/background.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import type { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { asksForModel, type Call, type Consult, type Consultation, type Outcome } from "./call.ts";
import { saveLateOutcome, SIGN_OF_LIFE_MS } from "./session.ts";

const stopped: Outcome = {
  status: "handoff",
  code: "stopped",
  reason: "The model's work was stopped before it ended.",
};

const notWaitedFor: Outcome = {
  status: "handoff",
  code: "too_slow",
  reason: "The model did not answer in time. Pass use_model: true to wait for it.",
};

const UNCOLLECTED_FOR = "10 minutes";

export const waitSeconds = ({ tool }: Call, { wait_seconds }: Config) =>
  tool === "find_relevant_context" ? wait_seconds / 3 : wait_seconds;

type Request = Omit<Consultation, "publish" | "release">;

interface Work {
  readonly released: Deferred.Deferred<void>;
  readonly fiber: Fiber.Fiber<Outcome, InputError>;
  readonly news: { latest: Outcome; readonly listeners: Array<(outcome: Outcome) => Effect.Effect<void>> };
}

/** Work that has outlived its call. The same call, made again, waits for it and does not start over. */
const outliving = new Map<string, Work>();

const keyOf = ({ call }: Request) =>
  JSON.stringify([call.name, call.args, call.job.inputs.map(({ source }) => source.version)]);

const begin = Effect.fnUntraced(function* (consult: Consult, consultation: Request) {
  const news: Work["news"] = { latest: { status: "pending" }, listeners: [] };
  const publish = (outcome: Outcome) =>
    Effect.suspend(() => {
      news.latest = outcome;
      return Effect.forEach(news.listeners, (listener) => listener(outcome), { discard: true });
    });
  const released = yield* Deferred.make<void>();
  const release = Effect.asVoid(Deferred.succeed(released, undefined));
  return {
    news,
    released,
    fiber: yield* (yield* Background).fork(consult({ ...consultation, publish, release })),
  } satisfies Work;
});

/**
 * Waits for a consultation for `seconds`. Until then, interrupting the caller stops the model. After that the work goes
 * on. A caller who asked for the model gets the outcome so far as `pending`, and `late` waits for the end. Any other
 * gets the evidence alone, and the work only fills the cache and shows how slow the model is.
 */
export const withPatience = Effect.fnUntraced(function* (consult: Consult, consultation: Request, seconds: number) {
  const adopted = outliving.size > 0 ? outliving.get(keyOf(consultation)) : undefined;
  const work = adopted ?? (yield* begin(consult, consultation));
  const inTime = yield* Fiber.join(work.fiber).pipe(
    Effect.timeoutOption(seconds * 1000),
    Effect.raceFirst(Effect.as(Deferred.await(work.released), Option.none())),
    Effect.onInterrupt(() => (adopted ? Effect.void : Fiber.interrupt(work.fiber))),
  );
  if (Option.isSome(inTime)) {
    if (adopted) outliving.delete(keyOf(consultation));
    return { outcome: inTime.value, late: undefined };
  }

  if (!asksForModel(consultation.call))
    return { outcome: { ...notWaitedFor, attempts: work.news.latest.attempts }, late: undefined };

  const cache = yield* CacheFolder;
  const save = (outcome: Outcome) =>
    Effect.provideService(saveLateOutcome(consultation.call.id, outcome), CacheFolder, cache);
  const key = keyOf(consultation);
  outliving.set(key, work);
  const forget = Effect.sync(() => outliving.get(key) === work && outliving.delete(key));
  // Without `expand`, repeating the call is the only way to a finished result.
  const keptFor = (yield* Settings).expandable ? 0 : UNCOLLECTED_FOR;
  yield* (yield* Background).fork(Effect.andThen(Fiber.await(work.fiber), Effect.delay(forget, keptFor)));
  work.news.listeners.push(save);
  yield* save(work.news.latest);

  const signOfLife = Effect.forever(
    Effect.delay(
      Effect.suspend(() => save(work.news.latest)),
      SIGN_OF_LIFE_MS,
    ),
  );

  /** `settle` is told how it ended, also when the process is stopping. */
  const late = (settle: (outcome: Outcome) => Effect.Effect<void>) =>
    Effect.onExit(Effect.raceFirst(Fiber.join(work.fiber), signOfLife), (exit) => {
      const outcome = Exit.isSuccess(exit) ? exit.value : { ...work.news.latest, ...stopped };
      return Effect.andThen(save(outcome), settle(outcome));
    });
  return { outcome: work.news.latest, late };
});
