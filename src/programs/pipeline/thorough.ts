import { Effect, Result } from "effect";
import { takeForPrompt } from "../../domain/model/passages.ts";
import { gather } from "../../domain/model/verify.ts";
import type { Answer } from "../../domain/reply/answer.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import { halve } from "../../domain/reply/split.ts";
import { Progress } from "../../services/caller.ts";
import type { ChatError } from "../../services/ollama.ts";
import type { Attempt, Strategy } from "./job.ts";

/** A small model misses less in a short prompt, and its findings then fit in one reply. */
const BATCH_CHARS = 2000;
const MAX_BATCH_PASSAGES = 200;
/** A model that fills every answer, whatever it is shown, is not followed further than this. */
const MAX_HALVINGS = 5;
/** A model that fails this often in a row will not read the rest either. */
const MAX_FAILURES_IN_A_ROW = 3;

/** A batch with more findings than one answer holds is read again as two. */
const readBatch = (
  strategy: Strategy,
  attempt: Attempt,
  passages: ReadonlyArray<Passage>,
  depth = 0,
): ReturnType<Strategy> =>
  Effect.flatMap(
    strategy({ ...attempt, selection: { ...attempt.selection, passages }, exhaustive: true }).pipe(
      Effect.catchIf(
        (error) => error._tag === "AttemptFailed" && error.code === "truncated" && depth < MAX_HALVINGS,
        (): Effect.Effect<Answer> => Effect.succeed({ confidence: "medium", isFull: true, seen: passages.length }),
      ),
    ),
    (answer) => {
      const halves = answer.isFull && depth < MAX_HALVINGS ? halve(passages) : [];
      if (halves.length === 0) return Effect.succeed(answer);
      const parts = Effect.forEach(halves, (half) => readBatch(strategy, attempt, half, depth + 1));
      return Effect.map(parts, (answers) => ({ ...gather(answers, 0), text: undefined, seen: answer.seen }));
    },
  );

/** Runs a strategy on every passage, a prompt's worth at a time, and offers what it has after each. */
export const thoroughly = (strategy: Strategy): Strategy =>
  Effect.fnUntraced(function* (attempt) {
    const progress = yield* Progress;
    const { passages, total } = attempt.selection;
    const answers: Array<Answer> = [];
    let failure: ChatError | undefined;

    for (let [at, inARow] = [0, 0]; at < passages.length && inARow < MAX_FAILURES_IN_A_ROW;) {
      const next = passages.slice(at, at + MAX_BATCH_PASSAGES);
      const usual = takeForPrompt(next, Math.min(attempt.promptChars, BATCH_CHARS));
      // A passage that is longer than a batch is read alone, and is cut only if no prompt holds it.
      const batch = usual[0]?.whole ? takeForPrompt(next.slice(0, 1), attempt.promptChars) : usual;
      at += batch.length;
      const result = yield* Effect.result(readBatch(strategy, attempt, batch));
      if (Result.isSuccess(result)) {
        answers.push(result.success);
        inARow = 0;
        yield* attempt.publish(gather(answers, total));
      } else {
        if (result.failure._tag === "InputError") return yield* result.failure;
        failure = result.failure;
        inARow += failure._tag === "BackendUnavailable" ? MAX_FAILURES_IN_A_ROW : 1;
      }
      yield* progress(`Read ${at} of ${total} passages`);
    }

    return answers.length === 0 && failure ? yield* failure : gather(answers, total, failure?.message);
  });
