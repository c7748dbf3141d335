import { Effect } from "effect";
import { maskSecrets } from "../../domain/secrets/mask.ts";

/** Plain data with its secrets masked: the last step before text goes to a model or a caller. */
export const masked = <A>(value: A) => Effect.promise(() => maskSecrets(value));
