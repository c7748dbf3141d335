import { Transform } from "node:stream";
import { MAX_INLINE_MB } from "../../domain/input/limits.ts";

export const MAX_MESSAGE_BYTES = MAX_INLINE_MB * 2 ** 20;
const EDGE_BYTES = 200;

/** A request's id stands before or after its parameters, so its two ends are enough to find it. */
const idIn = (head: Buffer, tail: Buffer): string | number | undefined => {
  const ID = String.raw`"id"\s*:\s*(\d+|"[\w.:-]*")`;
  const match =
    new RegExp(`^[^{]*\\{[^{]*?${ID}`).exec(head.toString()) ?? new RegExp(`${ID}[^{}]*\\}\\s*$`).exec(tail.toString());
  return match?.[1] === undefined ? undefined : JSON.parse(match[1]);
};

/**
 * Passes on whole lines only. The SDK copies its buffer for every chunk, and closes for good on a message past its
 * limit; here such a message is dropped, and `onTooLarge` can answer it.
 */
export const wholeMessages = (onTooLarge: (id: string | number | undefined) => void) => {
  let parts: Array<Buffer> = [];
  let size = 0;
  return new Transform({
    readableObjectMode: true,
    transform(chunk: Buffer, _, done) {
      for (let from = 0; from < chunk.length;) {
        const end = chunk.indexOf(10, from) + 1;
        const part = chunk.subarray(from, end || undefined);
        from += part.length;
        size += part.length;
        if (size > MAX_MESSAGE_BYTES) parts.splice(1, parts.length - 2);
        parts.push(part);
        if (end === 0) break;
        const line = Buffer.concat(parts);
        if (size <= MAX_MESSAGE_BYTES) this.push(line);
        else onTooLarge(idIn(line.subarray(0, EDGE_BYTES), line.subarray(-EDGE_BYTES)));
        [parts, size] = [[], 0];
      }
      done();
    },
  });
};
