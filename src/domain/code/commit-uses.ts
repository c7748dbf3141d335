// Where a name is used: in the patch of a commit that added or removed it, and in a file as it is now.
import { Array as Arrays } from "effect";
import { COMMENT, type Commit, headersAndPatches, isInSource, readableFilesIn, type Use, wordsIn } from "./commits.ts";
import { documentOf, type Span } from "./document.ts";
import { byRole, roleOf } from "./file-roles.ts";
import { enclosing, fitsChunk, holds, lineCount, type Outline } from "./outline.ts";
import { codeOf } from "./statements.ts";
import { isInImport, lineAt, offsetsOf } from "./symbols.ts";

/** The lines on each side of a use, and the most uses of a file and of a commit. */
const [LINES_AROUND, USES_IN_FILE, MAX_USES] = [7, 3, 5];

interface Row {
  readonly line: string;
  readonly hunk: number;
  readonly at: number;
}

const isNear = (a: Row, b: Row) => a.hunk === b.hunk && Math.abs(a.at - b.at) <= LINES_AROUND;

/** The first of the rows that were added in place of a removed one, however many more were removed after it. */
const addedFor = (rows: ReadonlyArray<Row>, { line, hunk, at }: Row) => {
  const below = line[0] === "-" ? rows.slice(at).filter((row) => row.hunk === hunk) : [];
  const rest = Arrays.dropWhile(below, (row) => row.line[0] === "-");
  return Arrays.takeWhile(rest, (row) => row.line[0] === "+").slice(0, LINES_AROUND);
};

/** The rows near some of them and those that took their place, with `undefined` for each gap. */
const linesNear = (rows: ReadonlyArray<Row>, chosen: ReadonlyArray<Row>) => {
  const added = new Set(chosen.flatMap((each) => addedFor(rows, each)));
  return rows
    .filter((row) => added.has(row) || chosen.some((each) => isNear(each, row)))
    .flatMap(({ line, at, hunk }, place, near) => {
      const above = near[place - 1];
      return above && (above.hunk !== hunk || above.at < at - 1) ? [undefined, line] : [line];
    });
};

/** The words of the other side's lines beside a use, which the use's own side lacks there. */
const replacedWords = (rows: ReadonlyArray<Row>, use: Row) => {
  const near = rows.slice(Math.max(0, use.at - LINES_AROUND), use.at + LINES_AROUND + 1);
  const wordsOf = (isOther: boolean) =>
    wordsIn(
      near
        .filter(({ line, hunk }) => hunk === use.hunk && !COMMENT.test(line))
        .filter(({ line }) => (line[0] !== " " && line[0] !== use.line[0]) === isOther)
        .map(({ line }) => line),
    );
  return [...new Set(wordsOf(true)).difference(new Set(wordsOf(false)))];
};

/**
 * The uses of a name in a commit's `log`, outside the definition. Those that replaced the most come first, since they
 * say what came before. Tests, docs and comments count only if no source code has one.
 */
export const usesChanged = (
  commit: Commit,
  log: string,
  name: string,
  isReadable: (path: string) => boolean,
): ReadonlyArray<Use> => {
  const known = new Set(commit.isExcerpt ? [] : commit.lines.map((line) => line.slice(1)));
  const isUse = ({ line }: Row) => line[0] !== " " && !known.has(line.slice(1)) && offsetsOf(line, name).length > 0;
  const candidates = readableFilesIn(headersAndPatches(log)[0]?.patch ?? "", isReadable)
    .map(({ path, hunks }) => ({
      path,
      rows: hunks.flatMap((lines, hunk) => lines.map((line) => ({ line, hunk }))).map((row, at) => ({ ...row, at })),
    }))
    .filter(({ rows }) => rows.some(isUse))
    .sort((a, b) => byRole(roleOf(a.path), roleOf(b.path)))
    .filter(({ path }, at) => at === 0 || roleOf(path) === "source")
    .flatMap((file) => file.rows.filter(isUse).map((row) => ({ file, row, replaced: replacedWords(file.rows, row) })))
    .sort((a, b) => b.replaced.length - a.replaced.length);
  const inCode = candidates.filter(({ row }) => !COMMENT.test(row.line));
  const taken: typeof candidates = [];
  for (const use of inCode.length > 0 ? inCode : candidates) {
    const others = taken.filter(({ file }) => file === use.file);
    const isNew = !others.some(({ row }) => isNear(row, use.row));
    if (isNew && others.length < USES_IN_FILE && taken.push(use) >= MAX_USES) break;
  }
  return [...Map.groupBy(taken, ({ file }) => file)].map(([{ path, rows }, own]) => ({
    path,
    lines: linesNear(
      rows,
      own.map(({ row }) => row),
    ),
    replaced: own.flatMap(({ replaced }) => replaced),
  }));
};

/** Git finds a commit by the files in which a name's count changed. If those are tests or docs, its `uses` may be in source. */
export const seenInSource = (commit: Commit, uses: ReadonlyArray<Use>, name: string): Commit => {
  const use = uses.find(({ path }) => roleOf(path) === "source");
  if (!use || !commit.isExcerpt || isInSource(commit)) return commit;
  const lines = use.lines.flatMap((line) =>
    line && line[0] !== " " && offsetsOf(line, name).length > 0 ? [line] : [],
  );
  return {
    ...commit,
    path: use.path,
    lines,
    event: commit.event ? `${commit.event}, ${commit.path}` : `also in ${commit.path}`,
  };
};

/** The functions of a file that use a name. Outside a function, and in a long one, they are the lines around the use. */
export const blocksUsing = (path: string, text: string, outline: Outline, name: string) => {
  const document = documentOf(path, text);
  const code = codeOf(document);
  const lines = offsetsOf(text, name).flatMap((at) => (code[at] === " " ? [] : [lineAt(document, at)]));
  const blocks: Array<{ readonly path: string; readonly span: Span; readonly label: string }> = [];
  for (const line of Arrays.dedupe(lines)) {
    const owner = outline.find((each) => each.kind === "function" && holds(each, line)) ?? enclosing(outline, line);
    const isDeclared = owner?.kind === "type" || owner?.name === name || isInImport(document, line);
    if (isDeclared || blocks.some(({ span }) => holds(span, line))) continue;
    const [start, end] = owner ? [owner.line, owner.end] : [1, lineCount(document)];
    const span =
      owner && fitsChunk(document, start, end)
        ? { start, end }
        : { start: Math.max(start, line - LINES_AROUND), end: Math.min(end, line + LINES_AROUND) };
    const isWhole = owner && span.start === start && span.end === end;
    blocks.push({
      path,
      span,
      label: isWhole ? owner.symbol : `lines ${span.start}-${span.end} of ${owner?.symbol ?? path}`,
    });
  }
  return blocks;
};
