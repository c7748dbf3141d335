import { OUTPUT_BYTES } from "../../domain/config/output-bytes.ts";
import { redact } from "../../domain/run/known-secrets.ts";
import type { StreamName } from "./child-process.ts";
import type { SpoolFile } from "./spool-files.ts";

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

/** A run names its file after this long: soon if its output is already too long to pass through, else later. */
const NOTICE_MS = { long: 1000, any: 5000 };
/** So much of a slow command's output is shown as it comes. It counts against the digest. */
const LIVE_BYTES = 400;
/** A command that has been silent for this long may be waiting for an answer to its last lines. */
const SILENCE_MS = { terminal: 500, other: 2000 };
const PROMPT_BYTES = { terminal: 2000, other: 400 };
/** A line that was left open with some words in it, or one that asks. Dots of progress are neither. */
const PROMPT = /(?:\p{L}.*[^\n.]|[?:>\])] *\r?\n?)$/u;

const ignore = () => {};

/** A reader that has gone away, such as `head`, must not change the command's exit code. */
export const print = (stream: StreamName, bytes: Buffer | string, onWritten?: () => void) =>
  process[stream].off("error", ignore).on("error", ignore).write(bytes, onWritten);

/** Holds a command's output back until it is known to be short or long, and saves it as it arrives. */
export const capture = (file: SpoolFile, secrets: ReadonlyArray<string>) => {
  /** What has not been shown, for as long as that is all of it. */
  let held: Array<readonly [StreamName, Buffer]> | undefined = [];
  let [total, shown, noticeBytes, promptBytes] = [0, 0, 0, 0];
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

  /** An agent reads this only after the end, or after it has killed the command, so it must be true then too. */
  const nameFile = () => {
    if (noticeBytes > 0 || direct) return;
    const notice = `localagentbridge: the output is saved in ${file.path}\n`;
    noticeBytes = Buffer.byteLength(notice);
    print("stderr", notice);
  };

  const where = process.stdout.isTTY ? "terminal" : "other";
  /** The end of what has come since anything was last shown. */
  let latest: Buffer = Buffer.alloc(0);

  const showPrompt = () => {
    const all = redact(latest, secrets).toString();
    const text = latest.length < PROMPT_BYTES[where] ? all : all.slice(all.search(/\n(?=.)/) + 1);
    const lastLine = text.slice(text.trimEnd().lastIndexOf("\n") + 1);
    if (direct || shown === total || (where === "other" && !PROMPT.test(lastLine))) return;
    latest = Buffer.alloc(0);
    const hasSecret = held?.some(([, chunk]) => secrets.some((secret) => chunk.includes(secret)));
    if (held && !hasSecret && total <= (where === "terminal" ? OUTPUT_BYTES.usual : LIVE_BYTES)) return showHeld();
    if (where === "other") promptBytes += Buffer.byteLength(lastLine);
    print("stderr", where === "other" ? lastLine : text);
  };
  const silence = setTimeout(showPrompt, SILENCE_MS[where]);

  const started = Date.now();
  const watch = setInterval(() => {
    const slow = Date.now() - started >= NOTICE_MS.any;
    // The notice must not land behind a question that is waiting for its answer.
    const isAsking = where === "terminal" && total > 0 && (latest.length === 0 || shown === total);
    if ((slow || total > OUTPUT_BYTES.usual) && !isAsking) nameFile();
    live = slow || process.stdout.isTTY;
    showIfLive();
  }, NOTICE_MS.long);

  return {
    onOutput(stream: StreamName, chunk: Buffer) {
      if (direct) return void print(stream, chunk);
      total += chunk.length;
      if (total > OUTPUT_BYTES.most) held = undefined;
      latest = Buffer.concat([latest, chunk.subarray(-PROMPT_BYTES[where])]).subarray(-PROMPT_BYTES[where]);
      silence.refresh();
      held?.push([stream, chunk]);
      writer.write(stream, chunk);
      if (direct) writer.flush();
      else showIfLive();
    },
    /** `printed` is how much the caller has had from us already, and `released` whether that is everything. */
    end() {
      clearInterval(watch);
      clearTimeout(silence);
      return {
        total,
        unsaved: writer.end(),
        printed: (where === "terminal" ? 0 : shown) + noticeBytes + promptBytes,
        released: direct,
      };
    },
    release,
  };
};
