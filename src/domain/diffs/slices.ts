import type { Passage, Range } from "../reply/passage.ts";
import type { LineSelector } from "../reply/selection.ts";
import { lineWindows, rangeSelector } from "../text/windows.ts";
import { isSecret, SECRET } from "./file-kinds.ts";
import { type DiffLine, diffParser, uncoloured } from "./parser.ts";
import { batches } from "./pieces.ts";
import { spanOf } from "./quotes.ts";

type Slice = LineSelector<ReadonlyArray<Passage>>;

const MAX_SLICE_CHARS = 1_000_000;

/** A deleted file has only its old lines to be named by. */
const numberedAsOld = (line: DiffLine, at: number): DiffLine => ({ ...line, kind: "context", at });

const passagesOf = (path: string | undefined, lines: ReadonlyArray<DiffLine>) =>
  batches(lines).flatMap((batch) => {
    const located = { path, ...spanOf(batch), score: 1 };
    const lines = batch.map(({ kind, at }) => (kind === "removed" ? null : at));
    if (batch.length > 1) return [{ ...located, lines, text: batch.map(({ text }) => text).join("\n") }];
    const parts: Array<Passage> = [];
    const windows = lineWindows(path, ({ text }) => parts.push({ ...located, text }));
    windows.step(batch[0]?.text ?? "", 1);
    windows.flush();
    return parts;
  });

/** One file's diff lines within a range of its new lines, folded or not. */
export const fileSlice = ({ path, start = 1, end = Infinity }: Range): Slice => {
  const passages: Array<Passage> = [];
  let size = 0;
  const parser = diffParser((file) => {
    const named = file.path === path || file.from === path;
    const wanted = named && !isSecret(file);
    if (named && (!wanted || file.unread !== undefined)) {
      passages.push({ path: file.path, note: wanted ? file.unread : SECRET, text: "", score: 1 });
    }
    let lines: Array<DiffLine> = [];
    let count = 0;
    const flush = () => {
      for (const passage of passagesOf(file.path, lines)) passages.push(passage);
      lines = [];
    };
    const line = (given: DiffLine) => {
      const line = file.status === "deleted" ? numberedAsOld(given, ++count) : given;
      if (!wanted || line.at < start || line.at > end || size > MAX_SLICE_CHARS) return;
      size += line.text.length + 1;
      lines.push(line);
    };
    return { hunk: flush, line, end: flush };
  });
  return { step: parser.step, finish: () => (parser.end(), passages) };
};

/** The diff's own lines, headers included, without the hunks of secret files. */
export const ownSlice = (path: string | undefined, range: Range): Slice => {
  const lines = rangeSelector(path, range, uncoloured);
  let inSecret = false;
  const parser = diffParser((file) => {
    inSecret = isSecret(file);
    return { hunk() {}, line() {}, end: () => void (inSecret = false) };
  });
  return {
    step(line, number) {
      parser.step(line, number);
      lines.step(inSecret || parser.inBinaryPatch() ? "…" : line, number);
    },
    finish: lines.finish,
  };
};
