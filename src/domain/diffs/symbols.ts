// The definitions that changed lines belong to: from a file's outlines where we have them, else from the diff's own lines.
import { Function as Fn } from "effect";
import type { Definition, Outline } from "../code/outline.ts";
import type { FileSides, Line, Side } from "./meaning.ts";
import type { DiffLine } from "./parser.ts";

const HEADING_CHARS = 200;
/** More than the lines that can be waiting to be cut into pieces. */
const KEPT_HEADINGS = 65_536;

/** `function parse(` and `class Range {` as `parse` and `Range`. */
const symbolOf = (heading: string) =>
  /\b(?:class|interface|struct|enum|impl|trait|def|function|fn|fun|const|func(?: \([^)]*\))?) +([\w$]+)/.exec(
    heading,
  )?.[1] ?? /([\w$]{1,80})\((?!.*;$)/.exec(heading)?.[1];

/**
 * The unindented line that each piece of a hunk stands under. The hunk's own heading holds only until the next such
 * line, and a closing brace ends it.
 */
export const headingTracker = (first: string) => {
  let headings = [{ at: 0, text: first }];
  return {
    see({ kind, at, code }: DiffLine) {
      if (kind !== "removed" && /^[\w$}]/.test(code)) headings.push({ at, text: code });
      if (headings.length > 2 * KEPT_HEADINGS) headings = headings.slice(-KEPT_HEADINGS);
    },
    /** Nothing for changes that lie under more than one. Pieces must be asked for in order. */
    over(lines: ReadonlyArray<DiffLine>) {
      const changed = lines.filter(({ kind }) => kind !== "context");
      // A removed line stood before the line that has its number.
      const places = changed.map(({ kind, at }) => (kind === "removed" ? at - 1 : at));
      const added = places.filter((_, index) => changed[index]?.kind === "added");
      const [from = 0, to = 0] = [added[0] ?? places[0], added.at(-1) ?? places.at(-1)];
      const above = headings.findLastIndex(({ at }) => at <= from);
      if (above > 0) headings = headings.slice(above);
      const [heading, next] = headings;
      const crosses =
        (next !== undefined && next.at <= to) || (added.length === 0 && changed.some(({ code }) => /^\w/.test(code)));
      return crosses ? undefined : symbolOf(heading?.text.slice(0, HEADING_CHARS) ?? "");
    },
  };
};

/** For each line, the outermost function around it, or else the innermost definition. */
const ownersIn = (outline: Outline) => {
  const owners: Array<Definition | undefined> = [];
  for (const definition of outline) {
    if (owners[definition.line]?.kind === "function") continue;
    for (let line = definition.start; line <= definition.end; line++) owners[line] = definition;
  }
  return owners;
};

export const TEST_ATTRIBUTE = /^\s*#\[(?:(?:\w+::)?test|cfg\(test\))\]$/;

/** Rust keeps its tests in the source file, under an attribute. */
const testsIn = ({ outline, senses }: Side) =>
  outline.filter(({ start, line }) =>
    senses.slice(start - 1, line).some(({ meaning }) => TEST_ATTRIBUTE.test(meaning)),
  );

/** A definition that only one side of the diff has. */
export interface Whole {
  /** Tells it from the others of its file. */
  readonly key: string;
  readonly name: string;
  readonly symbol: string;
  readonly isAdded: boolean;
  /** How many of its lines have a word of code. */
  readonly lines: number;
  /** The language or a framework may call it, or the file's other side has its name already. */
  readonly mayRunUnnamed: boolean;
}

export interface Owner {
  readonly symbol: string;
  /** For the overview: with a `+` if it was added, and a `-` if it is gone. */
  readonly label: string;
  readonly isFunction: boolean;
  /** A constant or a field on one line. */
  readonly isOneLine: boolean;
  readonly isTest: boolean;
  readonly whole: Whole | undefined;
  /** Its first lines in the new file, if another function there has the same name. */
  readonly signature: ReadonlyArray<Pick<Line, "at" | "code" | "meaning" | "without">>;
}

const MAX_SIGNATURE_LINES = 4;

/** Up to the line that ends the parameters. */
const signatureOf = ({ lines, senses }: Side, { line, end }: Definition) => {
  const head = senses
    .slice(line - 1, Math.min(end, line - 1 + MAX_SIGNATURE_LINES))
    .map(({ meaning, without }, at) => ({
      at: line + at,
      code: (lines[line - 1 + at] ?? "").trimEnd(),
      meaning,
      without,
    }));
  const last = head.findIndex(({ meaning }) => meaning.includes(")") && !/^\s*@|,$/.test(meaning));
  return last < 0 ? head : head.slice(0, last + 1);
};

const CALLED_BY_THE_LANGUAGE = /^(?:__\w+|init|initialize|main|constructor)$/;
const DECORATED = /^\W*?@|\boverride\b/;

const finderIn = (own: Side, other: Side, sign: string) => {
  const [definitions, tests] = [ownersIn(own.outline), testsIn(own)];
  const kept = new Set(other.outline.map(({ symbol }) => symbol));
  const namesakes = Map.groupBy(own.outline, ({ symbol }) => symbol);
  let otherWords: ReadonlySet<string> | undefined;

  const wholeOf = Fn.memoize(({ name, symbol, start, line, end }: Definition): Whole => {
    otherWords ??= new Set(other.senses.flatMap(({ meaning }) => meaning.match(/[\w$]+/g) ?? []));
    const isDecorated = own.senses.slice(start - 1, line).some(({ meaning }) => DECORATED.test(meaning));
    return {
      key: `${sign}${line}`,
      name,
      symbol,
      isAdded: sign === "+",
      lines: own.senses.slice(start - 1, end).filter(({ meaning }) => /\w/.test(meaning)).length,
      mayRunUnnamed: isDecorated || CALLED_BY_THE_LANGUAGE.test(name) || otherWords.has(name),
    };
  });

  const ownerOf = Fn.memoize((definition: Definition): Owner => {
    const { symbol, memberOf, kind, line, end } = definition;
    const whole = kept.has(symbol)
      ? undefined
      : wholeOf(memberOf && !kept.has(memberOf.symbol) ? memberOf : definition);
    const isOverload = kind === "function" && (namesakes.get(symbol)?.length ?? 0) > 1;
    return {
      symbol,
      label: whole ? sign + whole.symbol : symbol,
      isFunction: kind === "function",
      isOneLine: kind !== "function" && line === end,
      isTest: tests.some(({ start, end }) => start <= line && line <= end),
      whole,
      signature: isOverload && sign === "+" ? signatureOf(own, definition) : [],
    };
  });

  return (line: number) => definitions[line] && ownerOf(definitions[line]);
};

/** Where a line of a diff stands. */
export interface Standing {
  /** Its definition, on the side that has the line. */
  readonly owner: Owner | undefined;
  /** For a removed line, the function that now surrounds its place, or starts there if its own is gone. */
  readonly host?: Owner | undefined;
  /** For an unchanged line, the definition that it was in, if that is another. */
  readonly former?: Owner | undefined;
}

export const standingFinder = ({ before, after }: FileSides) => {
  const [inOld, inNew] = [finderIn(before, after, "-"), finderIn(after, before, "+")];
  return ({ kind, at, oldAt }: Line): Standing => {
    if (kind === "added") return { owner: inNew(at) };
    const [owner, next] = [inOld(oldAt), inNew(at)];
    if (kind === "context") return { owner: next, former: owner?.symbol === next?.symbol ? undefined : owner };
    const isInside = next?.symbol === inNew(at - 1)?.symbol || (owner?.whole && next?.whole);
    return { owner, host: next?.isFunction && next.isTest === owner?.isTest && isInside ? next : undefined };
  };
};

/** A line taken from the middle of what is now another function is shown there, and so goes by that name. */
export const shownOwner = ({ owner, host }: Standing) => (owner?.whole ? owner : (host ?? owner));
