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
