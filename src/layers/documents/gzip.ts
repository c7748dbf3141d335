import { promisify } from "node:util";
import { Effect } from "effect";
import { isGzipped } from "../node/decode.ts";

/** What a gzipped file holds, or any other file as it is. Fails with the end of a sentence that starts with its name. */
export const gunzipped = (bytes: Uint8Array, maxBytes: number): Effect.Effect<Uint8Array, string> =>
  isGzipped(bytes)
    ? Effect.tryPromise({
        try: () => promisify(process.getBuiltinModule("node:zlib").gunzip)(bytes, { maxOutputLength: maxBytes }),
        catch: (cause) =>
          cause instanceof RangeError
            ? `unpacks to more than the limit of ${maxBytes / 1e6} MB.`
            : "is a damaged gzip file.",
      })
    : Effect.succeed(bytes);
