import { redact } from "../../domain/run/known-secrets.ts";
import type { StreamName } from "./child.ts";

const fs = process.getBuiltinModule("node:fs");

/** An unfinished line waits this long for its end, so that the other stream's text does not land inside it. */
const LINE_WAIT_MS = 100;
const MAX_LINE_BYTES = 2 ** 20;
/** Past this size only the end of the output is kept, so that an endless command cannot fill the disk. */
const MAX_FILE_BYTES = 2 ** 31;
const TAIL_BYTES = 2 ** 20;

/** Appends both streams to one file, by whole lines. After `onFailure`, nothing more is written. */
export const spoolWriter = (fd: number, secrets: ReadonlyArray<string>, onFailure: (unsaved: Buffer) => void) => {
  const unfinished: Record<StreamName, Array<Buffer>> = { stdout: [], stderr: [] };
  const tail: Array<Buffer> = [];
  let [saved, inTail, dropped, failed] = [0, 0, 0, false];
  let timer: NodeJS.Timeout | undefined;

  const append = (bytes: Buffer) => {
    let written = 0;
    try {
      while (!failed && written < bytes.length) written += fs.writeSync(fd, bytes, written);
    } catch {
      failed = true;
    }
    saved += written;
    if (failed) onFailure(bytes.subarray(written));
  };

  const save = (parts: ReadonlyArray<Buffer>) => {
    if (parts.length === 0) return;
    const bytes = redact(Buffer.concat(parts), secrets);
    if (saved < MAX_FILE_BYTES) return append(bytes);
    tail.push(bytes);
    inTail += bytes.length;
    while (inTail - dropped > TAIL_BYTES && tail.length > 1) dropped += tail.shift()?.length ?? 0;
  };

  const flush = () => {
    clearTimeout(timer);
    timer = undefined;
    save(unfinished.stdout.splice(0));
    save(unfinished.stderr.splice(0));
  };

  return {
    write(stream: StreamName, chunk: Buffer) {
      const waiting = unfinished[stream];
      const end = chunk.lastIndexOf(10) + 1;
      if (end > 0) {
        save([...waiting.splice(0), chunk.subarray(0, end)]);
        timer?.refresh();
      }
      if (end === chunk.length) return;
      waiting.push(chunk.subarray(end));
      if (waiting.reduce((sum, { length }) => sum + length, 0) > MAX_LINE_BYTES) flush();
      else timer ??= setTimeout(flush, LINE_WAIT_MS);
    },
    flush,
    /** Gives the number of bytes that were left out. */
    end() {
      flush();
      if (dropped > 0) append(Buffer.from(`\n[localagentbridge: ${dropped} bytes were not saved]\n`));
      tail.splice(0).forEach(append);
      return dropped;
    },
  };
};
