import type { CallStatus } from "./records.ts";
import { Review } from "./vocabulary.ts";

/** A call that gave no answer can only be rejected. */
export const reviewsFor = (status: CallStatus): ReadonlyArray<Review> =>
  status === "ok" || status === "pending" ? Review.literals : ["rejected"];

/** The reasons for a handoff that are the model's own doing. After any other, a rejection does not count against it. */
export const BAD_ANSWERS = ["truncated", "empty", "invalid_json", "unverified", "low_confidence", "uncertain"];
