import { Effect } from "effect";
import { mostBytesOf, OUTPUT_BYTES } from "../../domain/config/output-bytes.ts";
import type { Shape } from "../../domain/reply/reply.ts";
import { Audience } from "../../services/caller.ts";
import { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";

/** The size and form of the reply to the current call. */
export const replyShape = Effect.gen(function* () {
  const config = yield* Settings;
  const { format } = yield* Audience;
  return { format, maxBytes: config.max_output_bytes, mostBytes: mostBytesOf(config) } satisfies Shape;
});

/** Runs a call with its `max_bytes` in place of `max_output_bytes`, so that every stage plans for the same size. */
export const withMaxBytes = <A, E, R>(maxBytes: number | undefined, call: Effect.Effect<A, E, R>) =>
  maxBytes === undefined
    ? call
    : Effect.gen(function* () {
        const config = yield* Settings;
        const most = mostBytesOf(config);
        if (maxBytes < OUTPUT_BYTES.least || maxBytes > most) {
          const hint = maxBytes > most ? " The upper limit is max_requested_bytes in config.toml." : "";
          return yield* new InputError({
            message: `max_bytes must be from ${OUTPUT_BYTES.least} to ${most}, not ${maxBytes}.${hint}`,
          });
        }
        const sized = { ...config, max_output_bytes: maxBytes, max_requested_bytes: most };
        return yield* Effect.provideService(call, Settings, sized);
      });
