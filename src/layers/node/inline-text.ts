import type { Readable } from "node:stream";
import * as NodeStream from "@effect/platform-node/NodeStream";
import { Effect } from "effect";
import { MAX_INLINE_MB } from "../../domain/input/limits.ts";
import { decodeText } from "./decode.ts";

/** All of a stream such as stdin, up to the limit on what is held whole. */
export const readInlineBytes = <E>(open: () => Readable, errors: { tooLarge(): E; unreadable(cause: unknown): E }) =>
  NodeStream.toUint8Array(open, {
    maxBytes: MAX_INLINE_MB * 2 ** 20,
    onError: (cause) => (cause instanceof NodeStream.MaxBytesError ? errors.tooLarge() : errors.unreadable(cause)),
  });

export const readInlineText = <E>(...args: Parameters<typeof readInlineBytes<E>>) =>
  Effect.map(readInlineBytes(...args), (bytes) => decodeText(bytes));
