// Quotes a large diff in fewer bytes. Every changed line of code stays, or is named as a copy of one that does.
import { GAP, type Passage, type Quote } from "../reply/passage.ts";
import { formatOf } from "../text/formats.ts";
import { detached } from "../text/lines.ts";
import { IMPORT } from "./hazards.ts";
import { languageOf } from "./languages.ts";
import { isInLiteral, type Line } from "./meaning.ts";
import { hasCutLine, isPlain, spanOf, textOfLine } from "./quotes.ts";
import { repeatsIn } from "./repeats.ts";
import { isChanged, isInSignature, type Row, type Unit } from "./units.ts";

export const CONDENSED_NOTE =
  "To save room, code is indented by one space a level, and its blank lines and comments are skipped.";

/** So many unchanged lines between two changes are always shown. */
const INNER_LINES = 2;
const TAB = " ".repeat(8);

/** Other files keep their lines as they are, since white space or a neighbour may say what a value means. */
const isCode = ({ path, rows }: Unit) =>
  !rows[0]?.piece.hunk.mayBeInString && formatOf(path) === "code" && languageOf(path).layout !== "exact";

const indentOf = ({ code }: Line) => /^[ \t]*/.exec(code)?.[0] ?? "";
const widthOf = (indent: string) => indent.replaceAll("\t", TAB).length;

/** A blank line, or a comment that did not change. */
const saysNothing = (line: Line) => line.meaning === "" && (!isChanged(line) || line.code.trim() === "");

/** The changed lines, short stretches between them, the signature of an overload, and a line that opens the block of a change or that a change opens. */
const leanRows = (rows: ReadonlyArray<Row>) =>
  rows.filter((row, at) => {
    if (isChanged(row) || isInLiteral(row) || isInSignature(row)) return true;
    if (IMPORT.test(row.code)) return false;
    const near = (step: number) => Array.from({ length: INNER_LINES }, (_, far) => rows[at + step * (far + 1)]);
    const [above, below] = [near(-1), near(1)];
    const [up = -1, down = -1] = [above, below].map((side) => side.findIndex((each) => each && isChanged(each)));
    const opens = (head: Line | undefined, next: Line | undefined) =>
      head && next && widthOf(indentOf(head)) < widthOf(indentOf(next));
    return (
      (up >= 0 && down >= 0 && up + down < INNER_LINES) ||
      (down === 0 && opens(row, below[0])) ||
      (up === 0 && opens(above[0], row))
    );
  });

/** Units that are read as one text share their levels of indentation. */
const blockOf = ({ path, whole, symbol }: Unit) => `${path} ${whole?.key ?? symbol ?? ""}`;

const levelsOf = (units: ReadonlyArray<Unit>) => {
  const rows = units.flatMap((unit) => unit.rows).filter((row) => !saysNothing(row) && !isInLiteral(row));
  const indents = new Set([...(units[0]?.symbol === undefined ? [""] : []), ...rows.map(indentOf)]);
  return new Map([...indents].sort((a, b) => widthOf(a) - widthOf(b)).map((indent, level) => [indent, level]));
};

type Marks = ReturnType<typeof repeatsIn>;

const quoteOf = (unit: Unit, shown: ReadonlySet<Row>, marks: Marks, levels?: ReadonlyMap<string, number>): Quote => {
  const texts: Array<string> = [];
  const lines: Array<number | null> = [];
  /** The line after the last one seen, whether code was skipped since the last one shown, and the open run. */
  let [next, isGap] = [0, false];
  let mark: ReturnType<Marks["get"]>;
  const closeGap = () => {
    if (mark || (isGap && texts.length > 0)) {
      texts.push(mark ? `… ${mark.text}` : "…");
      lines.push(GAP);
    }
    [mark, isGap] = [undefined, false];
  };
  for (const [at, row] of unit.rows.entries()) {
    const isRemoved = row.kind === "removed";
    // Within a piece, a removed line may stand before or after the line that took its place.
    if (!isRemoved || row.piece !== unit.rows[at - 1]?.piece) {
      isGap ||= next > 0 && row.at - (row.foldedAbove ?? 0) > next;
      next = Math.max(next, row.at + Number(!isRemoved));
    }
    if (marks.has(row)) mark = marks.get(row);
    else if (!shown.has(row)) isGap ||= !saysNothing(row);
    else {
      closeGap();
      const level = isInLiteral(row) ? undefined : levels?.get(indentOf(row));
      const code = level === undefined ? row.code : " ".repeat(level) + row.code.trimStart();
      texts.push(textOfLine(row, row.piece, code));
      lines.push(isRemoved || !row.piece.hunk.numbered ? null : row.at);
    }
  }
  if (mark) closeGap();
  return { text: detached(texts.join("\n")), lines };
};

/** A unit's passage with the least context that places its changes, and with all that its pieces have. */
export interface Condensed {
  readonly unit: Unit;
  readonly lean: Passage;
  readonly full: Passage;
}

export const condensed = (units: ReadonlyArray<Unit>): ReadonlyArray<Condensed> => {
  const levels = new Map([...Map.groupBy(units.filter(isCode), blockOf)].map(([block, own]) => [block, levelsOf(own)]));
  const forms = units.map((unit) => {
    const all = isCode(unit) ? unit.rows.filter((row) => !saysNothing(row)) : unit.rows;
    return { unit, path: unit.path, all, lines: isCode(unit) ? leanRows(all) : all };
  });
  const marks = repeatsIn(forms.filter(({ unit, all }) => isCode(unit) && all[0]?.piece.hunk.numbered));
  return forms.map(({ unit, all, lines }, at) => {
    const { path, symbol, whole } = unit;
    const pieces = [...new Set(unit.rows.filter(isChanged).map(({ piece }) => piece))];
    const warning = pieces.find((piece) => piece.warning)?.warning;
    // What happened to the file as a whole is said once.
    const isNoted = units[at - 1]?.path !== path || pieces[0]?.hunk.mayBeInString;
    const notes = [
      isNoted && pieces[0]?.hunk.note,
      unit.note,
      warning,
      pieces.some(hasCutLine) && "a long line is cut",
    ];
    const passageOf = (rows: ReadonlyArray<Row>): Passage => ({
      path,
      ...(pieces[0]?.hunk.numbered && spanOf(rows)),
      // A whole definition shows its own name, but not that of its type.
      symbol: whole && whole.symbol === whole.name ? undefined : symbol,
      note: notes.filter(Boolean).join(", ") || undefined,
      ...quoteOf(unit, new Set(rows), marks, levels.get(blockOf(unit))),
      score: Math.max(...pieces.map(({ score }) => score)),
    });
    const lean = passageOf(lines);
    const isWorthMore =
      pieces.some(({ around }) => around) ||
      !(all.some(({ code }) => IMPORT.test(code)) || lines.some((row) => marks.has(row)));
    const hasMore = isWorthMore && lines.length < all.length && isPlain(all);
    return { unit, lean, full: hasMore ? { ...passageOf(all), brief: { text: lean.text, lines: lean.lines } } : lean };
  });
};
