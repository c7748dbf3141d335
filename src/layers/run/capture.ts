import { OUTPUT_BYTES } from "../../domain/config/output-bytes.ts";
import type { StreamName } from "./child.ts";
import type { SpoolFile } from "./spool-files.ts";
import { spoolWriter } from "./spool-writer.ts";

const fs = process.getBuiltinModule("node:fs");

/** A run names its file after this long: soon if its output is already too long to pass through, else later. */
const NOTICE_MS = { long: 1000, any: 5000 };
/** So much of a slow command's output is shown as it comes, so that a prompt is seen. It counts against the digest. */
const LIVE_BYTES = 400;

const ignore = () => {};

/** A reader that has gone away, such as `head`, must not change the command's exit code. */
export const print = (stream: StreamName, bytes: Buffer | string, onWritten?: () => void) =>
  process[stream].off("error", ignore).on("error", ignore).write(bytes, onWritten);

/** Holds a command's output back until it is known to be short or long, and saves it as it arrives. */
export const capture = (file: SpoolFile, secrets: ReadonlyArray<string>) => {
  /** What has not been shown, for as long as that is all of it. */
  let held: Array<readonly [StreamName, Buffer]> | undefined = [];
  let [total, shown, noticeBytes] = [0, 0, 0];
  let [live, direct] = [false, false];

  const showHeld = () => {
    for (const [stream, chunk] of held?.splice(0) ?? []) print(stream, chunk);
    shown = total;
  };

  const showSaved = () => {
    for (let chunk = Buffer.allocUnsafe(2 ** 20), at = shown; ; chunk = Buffer.allocUnsafe(chunk.length)) {
      const length = fs.readSync(file.fd, chunk, 0, chunk.length, at);
      if (length === 0) return;
      print("stdout", chunk.subarray(0, length));
      at += length;
    }
  };

  /** From here on the output goes to the caller as it is. */
  const release = () => {
    if (direct) return;
    direct = true;
    if (held) showHeld();
    else showSaved();
  };

  const writer = spoolWriter(file.fd, secrets, (unsaved) => {
    release();
    if (!held) print("stdout", unsaved);
  });

  const showIfLive = () => {
    if (live && total <= LIVE_BYTES && !held?.some(([, chunk]) => secrets.some((secret) => chunk.includes(secret))))
      showHeld();
  };

  const nameFile = () => {
    if (noticeBytes > 0 || direct) return;
    const notice = `localagentbridge: still running; the output so far is in ${file.path}\n`;
    noticeBytes = Buffer.byteLength(notice);
    print("stderr", notice);
  };

  const started = Date.now();
  const watch = setInterval(() => {
    const slow = Date.now() - started >= NOTICE_MS.any;
    if (slow || total > OUTPUT_BYTES.usual) nameFile();
    live = slow || process.stdout.isTTY;
    showIfLive();
  }, NOTICE_MS.long);

  return {
    onOutput(stream: StreamName, chunk: Buffer) {
      if (direct) return void print(stream, chunk);
      total += chunk.length;
      if (total > OUTPUT_BYTES.most) held = undefined;
      held?.push([stream, chunk]);
      writer.write(stream, chunk);
      if (direct) writer.flush();
      else showIfLive();
    },
    /** `printed` is how much the caller has had from us already, and `released` whether that is everything. */
    end() {
      clearInterval(watch);
      return { total, unsaved: writer.end(), printed: shown + noticeBytes, released: direct };
    },
    release,
  };
};
