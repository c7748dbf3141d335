// What a line of a diff means to its language, so that a change is folded only where that stays the same.
// oxlint-disable no-control-regex
import type { Outline } from "../code/outline.ts";
import { type Language, lexedSpans, type Span } from "./languages.ts";
import type { DiffLine } from "./parser.ts";

/** One line of one side of a file. */
export interface Sense {
  /** The line without comments and erased annotations. White space that has a meaning is written as marks. */
  readonly meaning: string;
  /** What was taken out of it. */
  readonly without: "comment" | "annotation" | undefined;
  /** It ends inside a comment or an annotation. */
  readonly isOpen: boolean;
}

export interface Line extends DiffLine, Omit<Sense, "isOpen"> {
  /** Its line in the old file. */
  readonly oldAt: number;
}

/** A whole file, before or after the change. */
export interface Side {
  readonly lines: ReadonlyArray<string>;
  readonly senses: ReadonlyArray<Sense>;
  readonly outline: Outline;
}

export interface FileSides {
  readonly before: Side;
  readonly after: Side;
}

// The marks are control characters, and a text's own are written out, so that none can be taken for a mark.
const [SPACE, TAB, LINE_END, INDENT] = ["\x01", "\x02", "\x03", "\x04"];
const [OPEN, CONTINUED, COMMENT, ANNOTATION] = ["\x05", "\x06", "\x07", "\x08"];
const MARKS = /[\x01-\x08\x0e]/g;
const escaped = (text: string) => text.replace(MARKS, (mark) => `\x0e${mark.charCodeAt(0)}`);

const asLiteral = (text: string) =>
  escaped(text).replaceAll(" ", SPACE).replaceAll("\t", TAB).replaceAll("\n", `${LINE_END}\n${CONTINUED}${LINE_END}`);

/** A line's indentation, a run of white space that has a meaning, or the end of a line inside a literal. */
export const SPACING = String.raw`\x04[\x01\x02]*|[\x01-\x03]+`;
export const isIndent = (token: string) => token.startsWith(INDENT);
export const isSpacing = (token: string) => token >= SPACE && token < INDENT;
/** The line starts inside a literal, so its indentation is part of a value. */
export const isInLiteral = ({ meaning }: Pick<Sense, "meaning">) => isSpacing(meaning.charAt(0));
export const readable = (token: string) => token.replaceAll(SPACE, " ").replaceAll(TAB, "\t");

const withoutTrailingSpace = (text: string) => {
  let end = text.length;
  while (text[end - 1] === " " || text[end - 1] === "\t") end--;
  return text.slice(0, end);
};

/** Each line of a text that ends with a line end. */
export const sensesOf = (text: string, spans: ReadonlyArray<Span>, { layout }: Language): ReadonlyArray<Sense> => {
  let [marked, offset, depth] = ["", 0, 0];
  const inBrackets = (found: string) => {
    if (found === "\n") return depth > 0 ? `\n${CONTINUED}` : found;
    depth = Math.max(0, depth + ("([{".includes(found) ? 1 : -1));
    return found;
  };
  const addCodeUpTo = (end: number) => {
    const code = escaped(text.slice(offset, end));
    marked += layout === "indented" ? code.replace(/[()[\]{}\n]/g, inBrackets) : code;
  };
  for (const { from, to, kind } of spans) {
    addCodeUpTo(from);
    const [own, mark] = [text.slice(from, to), kind === "comment" ? COMMENT : ANNOTATION];
    marked +=
      kind === "literal"
        ? asLiteral(own)
        : mark + own.replace(/[^\n]+/g, "").replaceAll("\n", `${OPEN}\n${CONTINUED}${mark}`);
    offset = to;
  }
  addCodeUpTo(text.length);
  return marked.split("\n").map((line) => {
    const without = line.includes(ANNOTATION) ? "annotation" : line.includes(COMMENT) ? "comment" : undefined;
    const isContinued = line.startsWith(CONTINUED);
    const bare = isContinued ? line.slice(1) : line;
    const rest = withoutTrailingSpace(without ? bare.replace(/[\x05\x07\x08]/g, " ") : bare);
    const isIndented = layout === "indented" && !isContinued && rest !== "";
    const meaning = isIndented ? rest.replace(/^[ \t]*/, (indent) => INDENT + asLiteral(indent)) : rest;
    return { meaning, without, isOpen: line.endsWith(OPEN) };
  });
};

const textOf = (lines: ReadonlyArray<string>) => lines.map((line) => `${line}\n`).join("");

/** The end of a block comment, in lines that begin inside it. */
const COMMENT_TAIL = /^(?:[ \t]*\*(?:[ \t](?:(?!\*\/).)*)?\n){0,200}[ \t]*\*(?:[ \t](?:(?!\*\/).)*\*)?\//;
const BEFORE_A_LITERAL = /(?:[=(,:[]|\breturn)[ \t]*[\w.@$]*$/;

/** One side of a hunk whose file is not at hand. If its first line may be inside a literal, all of it counts as one. */
const guessedSenses = (lines: ReadonlyArray<DiffLine>, language: Language, heading: string) => {
  const text = textOf(lines.map(({ code }) => code));
  const isFileStart = lines[0]?.at === 1;
  if (isFileStart) return sensesOf(text, lexedSpans(text, language, true), language);

  const hasBlocks = lines[0]?.kind === "context" && lexedSpans("/**/", language, false)[0]?.kind === "comment";
  const opening = hasBlocks && COMMENT_TAIL.test(text) ? "/* " : "";
  const spans = lexedSpans(opening + text, language, false);
  const long = spans.find(
    ({ kind, from, to }) => kind === "literal" && /^["'`].*\n/.test((opening + text).slice(from, to)),
  );
  const mayClose = long && !BEFORE_A_LITERAL.test((opening + text).slice(Math.max(0, long.from - 80), long.from));
  const isUnderLiteral = lexedSpans(`${heading}\n`, language, false).some(({ to }) => to > heading.length);
  if (mayClose || isUnderLiteral) return sensesOf(text, [{ from: 0, to: text.length, kind: "literal" }], language);
  return sensesOf(opening + text, spans, language);
};

const verbatim = (line: Line): Line => ({ ...line, meaning: asLiteral(line.code) + LINE_END, without: undefined });

const codesOf = (lines: ReadonlyArray<Line>, kind: Line["kind"]) =>
  textOf(lines.filter((line) => line.kind === kind).map(({ code }) => code));

export const isSameText = (lines: ReadonlyArray<Line>) => codesOf(lines, "removed") === codesOf(lines, "added");

/** Lines reach us without their line ends, so a change of those is the same text removed and added. */
const withLineEnds = (run: ReadonlyArray<Line>) =>
  isSameText(run)
    ? run.map((line) => (line.kind === "removed" ? { ...line, meaning: line.meaning + LINE_END } : line))
    : run;

/** Gives the lines of a file's hunks their meanings, a hunk at a time and in order. */
export const meaningReader = (language: Language, sides: FileSides | undefined) => {
  /** How far the old file's line numbers are ahead of the new one's. */
  let ahead = 0;
  return (hunk: ReadonlyArray<DiffLine>, heading: string): ReadonlyArray<Line> => {
    const sensesWithout = (other: Line["kind"]) =>
      guessedSenses(
        hunk.filter(({ kind }) => kind !== other),
        language,
        heading,
      );
    const [before, after] = sides
      ? [sides.before.senses, sides.after.senses]
      : [sensesWithout("added"), sensesWithout("removed")];
    const start = (hunk[0]?.at ?? 1) - 1;
    let [old, now] = sides ? [start + ahead, start] : [0, 0];
    const isInStep = () => (before[old - 1]?.isOpen ?? false) === (after[now - 1]?.isOpen ?? false);

    // To open a comment above unchanged code and close it below is a change of meaning, though it adds only comments.
    // So lines wait until both sides are in a comment or both are out of one, and it is known what lay between.
    const lines: Array<Line> = [];
    let waiting: Array<Line> = [];
    let altersContext = false;
    const settle = (isAltered: boolean) => {
      const settled = isAltered ? waiting.map(verbatim) : language.mindsLineEnds ? withLineEnds(waiting) : waiting;
      for (const line of settled) lines.push(line);
      [waiting, altersContext] = [[], false];
    };
    for (const { kind, text, code, at, order } of hunk) {
      if (kind === "context" && waiting.length > 0 && isInStep()) settle(altersContext);
      const [was, is] = [kind === "added" ? undefined : before[old++], kind === "removed" ? undefined : after[now++]];
      const lineOf = (own: Line["kind"], sense: Sense | undefined): Line => {
        const signed = own === kind ? text : (own === "added" ? "+" : "-") + code;
        return {
          kind: own,
          text: signed,
          code,
          at,
          order,
          oldAt: at + ahead,
          meaning: sense?.meaning ?? code,
          without: sense?.without,
        };
      };
      const differs = kind === "context" && waiting.length > 0 && was?.meaning !== is?.meaning;
      // Git often takes the brace that ends a type for the one that ends a function.
      if (differs && !/\w/.test(code) && (was?.without || is?.without))
        waiting.push(lineOf("removed", was), lineOf("added", is));
      else {
        altersContext ||= differs;
        waiting.push(lineOf(kind, is ?? was));
      }
      if (kind !== "context") ahead += kind === "removed" ? 1 : -1;
      else if (isInStep()) settle(altersContext);
    }
    settle(altersContext || !isInStep());
    return lines;
  };
};

/** A file's text before and after its diff, given either. Nothing if the diff is not of that file. */
export const bothTexts = (text: string, diff: ReadonlyArray<DiffLine>) => {
  const known = text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
  const otherSide = (own: "added" | "removed") => {
    const other: Array<string> = [];
    let [next, ahead] = [0, 0];
    for (const { kind, text, code, at } of diff) {
      const place = at - 1 + (own === "removed" ? ahead : 0);
      if (place < next || place > known.length || text.length > code.length + 1) return undefined;
      while (next < place) other.push(known[next++] ?? "");
      if ((kind === own || kind === "context") && known[next++] !== code) return undefined;
      if (kind !== own) other.push(code);
      if (kind !== "context") ahead += kind === "removed" ? 1 : -1;
    }
    return textOf([...other, ...known.slice(next)]);
  };
  const before = otherSide("added");
  if (before !== undefined) return { before, after: textOf(known) };
  const after = otherSide("removed");
  return after === undefined ? undefined : { before: textOf(known), after };
};

const WORD = /[\p{L}\p{M}\p{N}\p{Cs}_$"'`@#\\]/u;
const OPERATOR = /[-+*/%&|^<>=!?:.~]/;
/** After these, a line break cannot end a statement. */
const UNFINISHED = /(?:[([{,;=:?&|*%<]|=>|[^+]\+|[^-]-)$/;

/** Whether two tokens would be read as one, or as others, without white space between them. */
const wouldJoin = (last: string, next: string) =>
  (WORD.test(last) && WORD.test(next)) ||
  (OPERATOR.test(last) && OPERATOR.test(next) && !(last === "=" && "-+!*&".includes(next))) ||
  /^(?:\d\.|\.\d|\/\w)$/.test(last + next);

/** Some lines with all that their language ignores taken out. Equal for two texts only if they mean the same. */
export const essentialText = (lines: ReadonlyArray<Pick<Line, "meaning">>, { layout, continues }: Language) => {
  const meanings = lines.map(({ meaning }) => meaning).filter(Boolean);
  if (layout === "exact") return meanings.join("\n");
  const text = meanings.map((meaning) => meaning.replace(/^[ \t]+/, "")).join("\n");
  if (layout === "spaced") return text;
  return text.replace(/[ \t\n]+/g, (gap, at: number) => {
    const [above, below] = [text.slice(Math.max(0, at - 2), at), text.slice(at + gap.length, at + gap.length + 2)];
    if (layout === "lines" && gap.includes("\n") && !UNFINISHED.test(above) && !continues?.test(below)) return "\n";
    return wouldJoin(above.slice(-1), below.charAt(0)) ? " " : "";
  });
};
