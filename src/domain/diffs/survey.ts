import type { LineSelector } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { type Edit, editsOf, lineKey } from "./edits.ts";
import { syntaxOf } from "./syntax.ts";
import { describeFile, type FileTally, marksAsGenerated, reasonToFold, weightOfFile } from "./files.ts";
import type { FileHeader } from "./headers.ts";
import { type DiffLine, diffParser, type FileVisitor } from "./parser.ts";
import { headingTracker } from "./headings.ts";
import { pieceCutter } from "./pieces.ts";

/** A piece of a hunk, with its edits weighed. */
export interface Hunk {
  readonly path: string | undefined;
  readonly heading: string;
  readonly note: string | undefined;
  /** False for a hunk whose header gives no line. */
  readonly numbered: boolean;
  readonly reformatted: boolean;
  readonly weight: number;
  readonly lines: ReadonlyArray<DiffLine>;
  readonly edits: ReadonlyArray<Edit>;
}

/** What a diff holds, whatever is asked of it. A file comes after its hunks. */
export type DiffPart =
  | { readonly hunk: Hunk }
  | { readonly deletedLine: number; readonly path: string | undefined }
  | { readonly file: FileHeader; readonly tally: FileTally };

/** With so many lines changed in white space alone, a formatter has been over the file. */
const REFORMATTED_LINES = 40;

const UNSIGNED = "not read: no line has + or -, as in a --word-diff";

const fileSurveyor = (file: FileHeader, emit: (part: DiffPart) => void): FileVisitor => {
  const { path } = file;
  const tally: FileTally = { added: 0, removed: 0, whiteSpace: 0, pieces: 0, folded: reasonToFold(file) };
  const syntax = syntaxOf(path);
  const weight = weightOfFile(path);
  const note = describeFile(file).join(", ");
  let headings = headingTracker("");
  let numbered = false;
  let hasLines = false;
  const cutter = pieceCutter(
    syntax,
    ({ lines, changes }) => {
      tally.pieces++;
      const edits = changes.flatMap((change) => editsOf(change, syntax));
      const reformatted = tally.whiteSpace >= REFORMATTED_LINES;
      emit({ hunk: { path, heading: headings.over(lines), numbered, reformatted, note, weight, lines, edits } });
    },
    (lines) => void (tally.whiteSpace += lines),
  );
  return {
    hunk(header) {
      cutter.endHunk();
      headings = headingTracker(header.heading);
      numbered = header.numbered;
    },
    line(line) {
      hasLines = true;
      if (line.kind !== "context") tally[line.kind]++;
      if (tally.pieces === 0 && marksAsGenerated(file, line)) tally.folded ??= "generated";
      if (tally.folded !== undefined) return;
      // A deleted file is one entry, yet its lines tell that code elsewhere was moved and not written.
      if (file.status === "deleted") return emit({ deletedLine: lineKey(line), path });
      headings.see(line);
      cutter.line(line);
    },
    end() {
      if (hasLines && tally.added + tally.removed === 0) tally.folded ??= UNSIGNED;
      if (tally.folded === undefined) cutter.endHunk();
      emit({ file, tally });
    },
  };
};

/** Takes a diff apart. Its result is the diff's size in bytes, or nothing if the text held none. */
export const diffSurveyor = (emit: (part: DiffPart) => void): LineSelector<number | undefined> => {
  let isDiff = false;
  const parser = diffParser((header) => {
    isDiff = true;
    return fileSurveyor({ ...header, path: header.path && detached(header.path) }, emit);
  });
  return {
    step: parser.step,
    finish(inputBytes) {
      parser.end();
      return isDiff ? inputBytes : undefined;
    },
  };
};
