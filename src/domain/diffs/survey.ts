// Takes a diff apart into weighed pieces and a tally for each file. Nothing here depends on what is asked of it.
import type { LineSelector } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import type { Change } from "./alignment.ts";
import { type Edit, editsOf, lineKey, RISK } from "./edits.ts";
import {
  bumpOf,
  describeFile,
  type FileTally,
  isManifest,
  type Kind,
  kindOf,
  marksAsGenerated,
  reasonToFold,
  weightOf,
} from "./file-kinds.ts";
import { ASSERTION, GRANT, SKIPPED_TEST } from "./hazards.ts";
import type { FileHeader } from "./headers.ts";
import { languageOf } from "./languages.ts";
import { isEncoded } from "./machine-written.ts";
import { type FileSides, isSameText, type Line, meaningReader, type Side } from "./meaning.ts";
import { type DiffLine, diffParser, type FileVisitor } from "./parser.ts";
import { batches, type Piece, pieceCutter } from "./pieces.ts";
import { headingTracker, shownOwner, type Standing, standingFinder, TEST_ATTRIBUTE } from "./symbols.ts";

/** What a reader should know of a change, and why one outside the source is quoted. One that rests on an edit holds only if that edit is not a mechanical one. */
export interface Warning {
  readonly text: string;
  readonly edit?: Edit;
}

/** A piece of a hunk, with its edits weighed. */
export interface Hunk {
  readonly path: string | undefined;
  readonly kind: Kind;
  /** Counts the pieces of its file that change something, so that neighbours can be joined again. */
  readonly place: number;
  readonly symbol: string | undefined;
  readonly note: string | undefined;
  readonly isNewFile: boolean;
  /** False for a hunk whose header gives no line. */
  readonly numbered: boolean;
  readonly reformatted: boolean;
  /** Its lines differ only if they are inside a string that began above them. */
  readonly mayBeInString?: boolean;
  readonly weight: number;
  readonly lines: ReadonlyArray<Line>;
  /** One for each line, if the file's outline is known. */
  readonly standings?: ReadonlyArray<Standing> | undefined;
  /** The unchanged code between it and an earlier piece of the same function. */
  readonly above?: ReadonlyArray<Line>;
  readonly edits: ReadonlyArray<Edit>;
  readonly warnings: ReadonlyArray<Warning>;
}

/** What a diff holds. A file comes after its hunks. */
export type DiffPart =
  | { readonly hunk: Hunk }
  | { readonly commit: string }
  | { readonly deletedLine: number; readonly path: string | undefined }
  | { readonly file: FileHeader; readonly tally: FileTally };

/** With so many lines changed in white space alone, a formatter has been over the file. */
const REFORMATTED_LINES = 40;
/** A longer hunk is read in parts, so that no file can exhaust memory. */
const HUNK_CHARS = 64_000;
const MAX_BRIDGED_LINES = 40;
const MAX_NAMED = 200;

const GUESSED = "white space or comments, unless inside a string";
const UNSIGNED = "not read: no line has + or -, as in a --word-diff";

/** How many of the removed lines match, and how many of the added. */
const countsOf = (lines: ReadonlyArray<Line>, pattern: RegExp) => {
  const { removed = [], added = [] } = Object.groupBy(
    lines.filter(({ code }) => pattern.test(code)),
    ({ kind }) => kind,
  );
  return { before: removed.length, after: added.length };
};

const testWarnings = (lines: ReadonlyArray<Line>, edits: ReadonlyArray<Edit>): ReadonlyArray<Warning> => {
  const [skips, { before, after }] = [countsOf(lines, SKIPPED_TEST), countsOf(lines, ASSERTION)];
  if (skips.after > skips.before) return [{ text: "a test is skipped" }];
  if (before === 0 || after > before) return [];
  const text = after < before ? "an assertion is removed" : "an assertion is changed";
  const weakens = ({ whole, line, risk }: Edit) =>
    ASSERTION.test(line.code) && (whole ? line.kind === "removed" : risk >= RISK.insertion);
  return edits.filter(weakens).map((edit) => ({ text, edit }));
};

const hazardWarnings = (_: ReadonlyArray<Line>, edits: ReadonlyArray<Edit>): ReadonlyArray<Warning> =>
  edits.some(({ risk }) => risk === RISK.hazard) ? [{ text: "a hazard" }] : [];

const STEP = /\brun:/;

const jobWarnings = (lines: ReadonlyArray<Line>, edits: ReadonlyArray<Edit>): ReadonlyArray<Warning> => {
  if (countsOf(lines, GRANT).after > 0 || countsOf(lines, /\bpermissions:/).before > 0)
    return [{ text: "a permission or a secret" }];
  const hazards = hazardWarnings(lines, edits);
  if (hazards.length > 0) return hazards;
  const { before, after } = countsOf(lines, STEP);
  return edits
    .filter(({ line }) => after < before && STEP.test(line.code))
    .map((edit) => ({ text: "a step is removed", edit }));
};

/** The reader would otherwise see the same lines removed and added, and no reason. */
const lineEndWarnings = (lines: ReadonlyArray<Line>): ReadonlyArray<Warning> =>
  isSameText(lines) && lines.every(({ kind }) => kind !== "context") ? [{ text: "line ends differ" }] : [];

const WARNINGS: Partial<Record<Kind, typeof testWarnings>> = {
  source: lineEndWarnings,
  tests: testWarnings,
  CI: jobWarnings,
  "machine-written": hazardWarnings,
};

/** The versions that some changes raise, if they do nothing else. */
const bumpsOf = (changes: ReadonlyArray<Change>) => {
  const bumps = changes.flatMap(({ removed, added }) =>
    removed.length === added.length ? removed.map(({ code }, at) => bumpOf(code, added[at]?.code ?? "")) : [undefined],
  );
  return bumps.every((bump) => bump !== undefined) ? bumps : undefined;
};

const isInOneFunction = (standingOf: ReturnType<typeof standingFinder>, at: number, line: Line) => {
  const [above, below] = [at, line.at].map((each) => standingOf({ ...line, kind: "context", at: each }).owner);
  return above?.isFunction === true && above.symbol === below?.symbol;
};

/** The new file's lines after line `end` and before `next`, as context. None if they are many. */
const linesBetween = ({ lines, senses }: Side, end: number, next: Line): ReadonlyArray<Line> =>
  next.at - end > MAX_BRIDGED_LINES
    ? []
    : lines.slice(end, next.at - 1).map((code, offset) => {
        const at = end + 1 + offset;
        const { meaning = code, without } = senses[at - 1] ?? {};
        return { kind: "context", text: ` ${code}`, code, at, oldAt: NaN, order: next.order - 0.5, meaning, without };
      });

const fileSurveyor = (file: FileHeader, sides: FileSides | undefined, emit: (part: DiffPart) => void): FileVisitor => {
  const { path } = file;
  const inert = { white_space: 0, comment: 0, annotation: 0 };
  const tally: FileTally = { added: 0, removed: 0, inert, pieces: 0, changed: new Set(), folded: reasonToFold(file) };
  const [language, ownKind, note] = [languageOf(path), kindOf(path), describeFile(file).join(", ")];
  const ownWeight = weightOf(ownKind, path);
  const withMeanings = meaningReader(language, sides);
  const standingOf =
    sides && sides.before.outline.length + sides.after.outline.length > 0 ? standingFinder(sides) : undefined;
  let header = { heading: "", numbered: false };
  let headings = headingTracker("");
  let waiting: Array<DiffLine> = [];
  let waitingChars = 0;
  let comments: Array<Line> = [];
  /** Whether the lines being read may lie in a string that began above them, and those of them that seem inert. */
  let mayBeInString = false;
  let guessed: Array<Line> = [];
  let respacedLines = 0;
  let hasLines = false;
  /** The last new line of the last piece. */
  let lastEnd = 0;

  const emitHunk = (kind: Kind, own: Partial<Hunk> & Pick<Hunk, "lines">) => {
    const reformatted = respacedLines >= REFORMATTED_LINES;
    const weight = kind === ownKind ? ownWeight : weightOf(kind);
    const inertPiece = { place: NaN, symbol: undefined, edits: [], warnings: [] };
    emit({
      hunk: {
        path,
        kind,
        note,
        isNewFile: file.status === "added",
        numbered: header.numbered,
        reformatted,
        weight,
        ...inertPiece,
        ...own,
      },
    });
  };

  /** The one definition that some changes are in, and the labels of all that they touch. */
  const symbolsOf = (lines: ReadonlyArray<Line>) => {
    if (!standingOf) {
      const symbol = ownKind === "docs" ? undefined : headings.over(lines);
      return { symbol, labels: symbol === undefined ? [] : [symbol], isTest: false };
    }
    const owners = lines
      .filter(({ kind, meaning }) => kind !== "context" && meaning !== "")
      .map((line) => shownOwner(standingOf(line)));
    const symbols = new Set(owners.map((owner) => owner?.symbol));
    return {
      symbol: symbols.size === 1 ? owners[0]?.symbol : undefined,
      labels: owners.flatMap((owner) => (owner && !owner.isTest ? owner.label : [])),
      isTest: owners.length > 0 && owners.every((owner) => owner?.isTest),
    };
  };

  const takePiece = ({ lines, changes }: Piece) => {
    const bumps = isManifest(path) ? bumpsOf(changes) : undefined;
    const { symbol, labels, isTest } = symbolsOf(lines);
    const kind = bumps ? "versions" : isTest ? "tests" : isEncoded(path, lines) ? "machine-written" : ownKind;
    for (const label of bumps ?? labels) if (tally.changed.size < MAX_NAMED) tally.changed.add(detached(label));
    const edits = changes.flatMap(editsOf);
    const [first] = lines;
    const isSameFunction = sides && first && lastEnd > 0 && standingOf && isInOneFunction(standingOf, lastEnd, first);
    const above = isSameFunction ? linesBetween(sides.after, lastEnd, first) : [];
    lastEnd = lines.findLast((line) => line.kind !== "removed")?.at ?? (first?.at ?? 1) - 1;
    emitHunk(kind, {
      place: tally.pieces++,
      symbol,
      lines,
      standings: standingOf && lines.map(standingOf),
      above,
      edits,
      warnings: WARNINGS[kind]?.(lines, edits) ?? [],
    });
  };

  const cutter = pieceCutter(language, takePiece, (line) => {
    if (!line.without) respacedLines++;
    if (mayBeInString) return void guessed.push(line);
    inert[line.without ?? "white_space"]++;
    if (line.without) comments.push(line);
  });

  /** They have no edits, so they are quoted after every change that is sure to be one. */
  const emitGuessed = () => {
    for (const lines of batches(guessed.sort((a, b) => a.order - b.order))) {
      tally.pieces++;
      emitHunk(ownKind, { lines, mayBeInString: true, note: [note, GUESSED].filter(Boolean).join(", ") });
    }
    guessed = [];
  };

  const readWaiting = () => {
    if (waiting.length === 0) return;
    mayBeInString = !sides && !language.hasShortLiterals && waiting[0]?.at !== 1;
    for (const line of withMeanings(waiting, header.heading)) {
      headings.see(line);
      cutter.line(line);
    }
    // Comments are kept for a task that asks about them.
    for (const lines of batches(comments.sort((a, b) => a.order - b.order))) emitHunk("comments", { lines });
    [waiting, waitingChars, comments] = [[], 0, []];
  };

  const endHunk = () => {
    if (tally.folded !== undefined) return;
    readWaiting();
    cutter.endHunk();
    emitGuessed();
  };

  return {
    hunk(next) {
      endHunk();
      header = next;
      headings = headingTracker(next.heading);
    },
    line(line) {
      hasLines = true;
      if (line.kind !== "context") tally[line.kind]++;
      if (tally.pieces === 0 && marksAsGenerated(file, line)) tally.folded ??= "generated";
      if (tally.folded !== undefined) return;
      // A deleted file is one entry, yet its lines tell that code elsewhere was moved and not written.
      if (file.status === "deleted") return emit({ deletedLine: lineKey(line), path });
      waiting.push(line);
      if ((waitingChars += line.text.length + 1) <= HUNK_CHARS) return;
      readWaiting();
      emitGuessed();
    },
    end() {
      if (hasLines && tally.added + tally.removed === 0) tally.folded ??= UNSIGNED;
      endHunk();
      emit({ file, tally });
    },
  };
};

/**
 * Hands each part of a diff to `emit`. `sides` has the whole files that are known, by their place in the diff.
 * The result is the diff's size in bytes, or nothing if the text held none.
 */
export const diffSurveyor = (
  emit: (part: DiffPart) => void,
  sides: ReadonlyMap<number, FileSides> = new Map(),
): LineSelector<number | undefined> => {
  let files = 0;
  const parser = diffParser(
    (header) => fileSurveyor({ ...header, path: header.path && detached(header.path) }, sides.get(files++), emit),
    (subject) => emit({ commit: detached(subject) }),
  );
  return {
    step: parser.step,
    finish(inputBytes) {
      parser.end();
      return files > 0 ? inputBytes : undefined;
    },
  };
};

export interface SourceChange {
  /** Among the files of the diff. */
  readonly place: number;
  readonly path: string;
  readonly isNew: boolean;
  readonly lines: Array<DiffLine>;
}

/** The changed source files of a diff, which are worth reading whole. */
export const sourceLister = (): LineSelector<ReadonlyArray<SourceChange>> => {
  const changes: Array<SourceChange> = [];
  let files = 0;
  const parser = diffParser((file) => {
    const { path, status } = file;
    const [place, lines] = [files++, [] as Array<DiffLine>];
    const isSource = path !== undefined && status !== "deleted" && !reasonToFold(file) && kindOf(path) === "source";
    if (isSource) changes.push({ place, path, isNew: status === "added", lines });
    return { hunk() {}, line: (line) => void (isSource && lines.push(line)), end() {} };
  });
  return { step: parser.step, finish: () => (parser.end(), changes.filter(({ lines }) => lines.length > 0)) };
};

/** Whether a parser could fold some of a change, or find that the lexer was wrong to. */
export const mayFold = ({ path, lines }: SourceChange, lexed: FileSides) => {
  const language = languageOf(path);
  if (language.erasesTypes && lines.some(({ kind, code }) => kind !== "context" && /:\s*\S|->|\w</.test(code)))
    return true;
  if (lexed.after.senses.some(({ meaning }) => TEST_ATTRIBUTE.test(meaning))) return true;
  let folds = false;
  const cutter = pieceCutter(
    language,
    () => {},
    () => void (folds = true),
  );
  for (const line of meaningReader(language, lexed)(lines, "")) cutter.line(line);
  cutter.endHunk();
  return folds;
};
