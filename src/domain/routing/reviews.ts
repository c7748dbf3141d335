import type { CallStatus } from "./records.ts";
import { Review } from "./vocabulary.ts";

/** A call that gave no answer can only be rejected. */
export const reviewsFor = (status: CallStatus): ReadonlyArray<Review> =>
  status === "ok" || status === "pending" ? Review.literals : ["rejected"];
