import { closeSync, constants, fstatSync, openSync, readSync, realpathSync } from "node:fs";
import { mendLineEnds } from "../../domain/text/line-ends.ts";
import { decodeText, isBinary } from "../node/decode.ts";

/** Neither follows a link nor waits on a pipe that has taken a file's place since it was listed. */
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** The value of a file operation, or nothing if the system refuses it: files come and go while they are searched. */
export const attempt = <A>(operation: () => A) => {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Error && "code" in error) return undefined;
    throw error;
  }
};

/** Whether a file exists, and no name on its path is a link. */
export const isUnlinked = (absolute: string) => attempt(() => realpathSync.native(absolute)) === absolute;

/** Pages that no file reaches cost no memory. */
let buffer = Buffer.allocUnsafeSlow(1 << 21);

/** A file's text; null if it is binary; nothing if it cannot be read or has more than `maxBytes`. */
export const readTextFile = (absolute: string, maxBytes: number) =>
  attempt(() => {
    const descriptor = openSync(absolute, FLAGS);
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile() || stats.size > maxBytes) return undefined;
      if (buffer.length < stats.size) buffer = Buffer.allocUnsafeSlow(stats.size * 2);
      const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, stats.size, 0));
      return isBinary(bytes) ? null : mendLineEnds(decodeText(bytes));
    } finally {
      closeSync(descriptor);
    }
  });
