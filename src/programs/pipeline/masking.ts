import { Effect } from "effect";
import { clip } from "../../domain/reply/cut.ts";
import { maskSecrets } from "../../domain/secrets/mask.ts";

/** Plain data with its secrets masked: the last step before text goes to a model or a caller. */
export const masked = <A>(value: A) => Effect.promise(() => maskSecrets(value));

const MAX_REASON_BYTES = 700;

/** An error's message as a caller may see it. It can quote their input, of any length. */
export const safeReason = (reason: string) => Effect.map(masked(reason), (safe) => clip(safe, MAX_REASON_BYTES));
