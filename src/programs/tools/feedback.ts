import { Effect, Schema } from "effect";
import { reviewsFor } from "../../domain/routing/records.ts";
import { Review } from "../../domain/routing/vocabulary.ts";
import { InputError } from "../../services/fs.ts";
import { Store } from "../../services/store.ts";

export const Feedback = Schema.Struct({ request_id: Schema.String, outcome: Review });
export type Feedback = typeof Feedback.Type;

/** Saves reviews, all or none, and gives their number. An outcome of null takes a review back. */
export const recordFeedback = Effect.fnUntraced(
  function* (feedback: ReadonlyArray<{ readonly request_id: string; readonly outcome: Review | null }>) {
    const store = yield* Store;
    for (const { request_id: id, outcome } of feedback) {
      const call = yield* store.findCall(id);
      if (!call) return yield* new InputError({ message: `No call has the request_id "${id.slice(0, 60)}".` });
      if (outcome !== null && !reviewsFor(call.status).includes(outcome)) {
        return yield* new InputError({
          message: `Call ${id} gave no answer (${call.status}), so it can only be rejected.`,
        });
      }
    }
    if (feedback.length > 0)
      yield* store.saveReviews(feedback.map(({ request_id, outcome }) => ({ id: request_id, review: outcome })));
    return feedback.length;
  },
  Effect.mapError(({ message }) => new InputError({ message: `${message} No feedback was recorded.` })),
);
