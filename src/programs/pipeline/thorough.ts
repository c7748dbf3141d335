import { Effect, Result } from "effect";
import { takeForPrompt } from "../../domain/model/analysis.ts";
import { gather } from "../../domain/model/gather.ts";
import type { Answer } from "../../domain/reply/answer.ts";
import { Progress } from "../../services/caller.ts";
import type { ChatError } from "../../services/ollama.ts";
import type { Strategy } from "./job.ts";

/** A small model misses less in a short prompt, and its findings then fit in one reply. */
const BATCH_CHARS = 5000;
const MAX_BATCH_PASSAGES = 200;
/** A model that fails this often in a row will not read the rest either. */
const MAX_FAILURES_IN_A_ROW = 3;

/** Runs a strategy on every passage, a prompt's worth at a time, and offers what it has after each. */
export const thoroughly = (strategy: Strategy): Strategy =>
  Effect.fnUntraced(function* (attempt) {
    const progress = yield* Progress;
    const { passages, total } = attempt.selection;
    const promptChars = Math.min(attempt.promptChars, BATCH_CHARS);
    const answers: Array<Answer> = [];
    let failures: Array<ChatError> = [];

    for (let at = 0; at < passages.length && failures.length < MAX_FAILURES_IN_A_ROW;) {
      const batch = takeForPrompt(passages.slice(at, at + MAX_BATCH_PASSAGES), promptChars);
      at += batch.length;
      const selection = { ...attempt.selection, passages: batch };
      const result = yield* Effect.result(strategy({ ...attempt, selection, promptChars, exhaustive: true }));
      if (Result.isSuccess(result)) {
        answers.push(result.success);
        failures = [];
        yield* attempt.publish(gather(answers, total));
      } else if (result.failure._tag === "InputError") return yield* result.failure;
      else if (failures.push(result.failure) && result.failure._tag === "BackendUnavailable") break;
      yield* progress(`Read ${at} of ${total} passages`);
    }

    const last = failures.at(-1);
    return answers.length === 0 && last ? yield* last : gather(answers, total);
  });
