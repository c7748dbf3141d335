/** A named part of a file. Lines count from 1. */
export interface Definition {
  readonly name: string;
  /** The name with those of the types around it, such as `Cart.total`. */
  readonly symbol: string;
  readonly kind: "type" | "function" | "value" | "section";
  /** The first line, its comments and decorators included. */
  readonly start: number;
  /** The line that declares it. */
  readonly line: number;
  readonly end: number;
  /** How many definitions lie around it. */
  readonly depth: number;
  /** The innermost type around it. */
  readonly memberOf: Definition | undefined;
}

/** In the order of the file, so a definition comes before those inside it. */
export type Outline = ReadonlyArray<Definition>;

/** A definition as a parser finds it. Its name may be qualified already, as `Cart::total` is. */
export type Declaration = Pick<Definition, "name" | "kind" | "line" | "end">;

/** The innermost definition around a line. */
export const enclosing = (outline: Outline, line: number) =>
  outline.findLast(({ start, end }) => start <= line && line <= end);

/** The definition itself if it is a type, else the innermost type around it. */
export const typeAround = (inner: Definition | undefined) => (inner?.kind === "type" ? inner : inner?.memberOf);

/** A text with the offset of each line's start, and one more for its end. */
export interface Lines {
  readonly text: string;
  readonly lineOffsets: ArrayLike<number>;
}

export const lineCount = ({ lineOffsets }: Lines) => lineOffsets.length - 1;

/** Lines `start` to `end` with LF between them and none at the end. */
export const textOfLines = ({ text, lineOffsets }: Lines, start: number, end = start) =>
  text
    .slice(lineOffsets[start - 1], lineOffsets[end])
    .replaceAll("\r\n", "\n")
    .replace(/\n$/, "");

const PREAMBLE =
  /^\s*(?:\/\/|\/\*|\*[\s/]|\*$|#(?!\s*(?:include|define|undef|if|el|endif|pragma))|--|@|\[\w|template\b)/;

const firstLineOf = (lines: Lines, line: number, floor: number) => {
  let start = line;
  while (start - 1 > floor && PREAMBLE.test(textOfLines(lines, start - 1))) start--;
  return start;
};

export const lastName = (name: string) => name.slice(Math.max(name.lastIndexOf("."), name.lastIndexOf(":")) + 1);

/** What lies deeper is read as a part of the definition around it. */
const MAX_DEPTH = 32;

/** Nests declarations, names them in full and gives each the comments above it. */
export const outlineOf = (lines: Lines, declarations: ReadonlyArray<Declaration>): Outline => {
  const outline: Array<Definition> = [];
  const open: Array<Definition> = [];
  for (const { name, kind, line, end } of declarations.toSorted((a, b) => a.line - b.line || b.end - a.end)) {
    let floor = outline.at(-1)?.line ?? 0;
    if (line === floor) continue;
    while ((open.at(-1)?.end ?? line) < line) floor = open.pop()?.end ?? floor;
    const parent = open.at(-1);
    if (open.length >= MAX_DEPTH || (parent?.kind === "function" && kind === "value")) continue;
    const isSection = kind === "section";
    const definition = {
      name: isSection ? name : lastName(name),
      symbol: parent && !isSection && parent.kind !== "section" ? `${parent.name}.${name}` : name,
      kind,
      start: isSection ? line : firstLineOf(lines, line, floor),
      line,
      end: Math.min(end, parent?.end ?? end),
      depth: open.length,
      memberOf: typeAround(parent),
    };
    outline.push(definition);
    open.push(definition);
  }
  return outline;
};

/** A run of lines that can stand as a passage: a definition, a part of a long one, or what lies between two. */
export interface Chunk {
  readonly start: number;
  readonly end: number;
  /** The innermost definition around it. */
  readonly owner: Definition | undefined;
}

/** The longest passage. Its quote is cut to fit the reply; its lines tell the agent what to read. */
const MAX_CHUNK_LINES = 80;
const WINDOW_LINES = 40;
const MAX_CHUNK_CHARS = 4000;

export const holds = ({ start, end }: Pick<Chunk, "start" | "end">, line: number) => start <= line && line <= end;

/** Whether some lines are few and short enough to be one passage. */
export const fitsChunk = ({ lineOffsets }: Lines, start: number, end: number) =>
  end - start < MAX_CHUNK_LINES && (lineOffsets[end] ?? 0) - (lineOffsets[start - 1] ?? 0) <= MAX_CHUNK_CHARS;

/** Nothing but space, closing brackets or `end`, up to the line's end. */
const EMPTY_LINE = /[ \t\f]*(?:(?:end|[{}()[\];,]{1,4})[ \t]*)?\r?(?:\n|$)/y;

const isBlank = ({ text, lineOffsets }: Lines, line: number) => {
  EMPTY_LINE.lastIndex = lineOffsets[line - 1] ?? 0;
  return EMPTY_LINE.test(text);
};

/** Covers a file with chunks, in order. A function is split only if it is long; a type is split into its members. */
export const chunksOf = (lines: Lines, outline: Outline): ReadonlyArray<Chunk> => {
  const chunks: Array<Chunk> = [];
  let next = 0;

  const windows = (from: number, to: number, owner: Definition | undefined) => {
    for (let start = from; start <= to;) {
      while (start <= to && isBlank(lines, start)) start++;
      if (start > to) return;
      let end = to;
      if (to - start >= WINDOW_LINES * 1.5) {
        end = start + WINDOW_LINES;
        while (end < start + WINDOW_LINES * 1.4 && !isBlank(lines, end + 1)) end++;
      }
      while (end > start && !fitsChunk(lines, start, end)) end--;
      const after = end + 1;
      while (end > start && end !== owner?.end && isBlank(lines, end)) end--;
      chunks.push({ start, end, owner });
      start = after;
    }
  };

  const cover = (from: number, to: number, owner: Definition | undefined) => {
    let start = from;
    for (let inner = outline[next]; inner && inner.line <= to; inner = outline[next]) {
      next++;
      if (inner.line < start) continue;
      windows(start, inner.start - 1, owner);
      const hasMembers = inner.kind !== "function" && (outline[next]?.line ?? Infinity) <= inner.end;
      const first = Math.max(start, inner.start);
      if (hasMembers || !fitsChunk(lines, first, inner.end)) cover(first, inner.end, inner);
      else chunks.push({ start: first, end: inner.end, owner: inner });
      start = inner.end + 1;
    }
    windows(start, to, owner);
  };

  cover(1, lineCount(lines), undefined);
  return chunks;
};
