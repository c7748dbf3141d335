import type { Piece } from "../text/ranker.ts";
import { lineWindows } from "../text/windows.ts";
import { TOKEN, wordsOfToken } from "../text/words.ts";
import { mapping, type Work } from "../work/work.ts";
import { gistOrder } from "./gist.ts";
import { isContentsEntry, isRow, type Part } from "./part.ts";
import { symbolOf } from "./pdf-document.ts";

/** A passage before it is scored. Together, a document's windows hold all of its text, once. */
export interface Window {
  readonly part: Part;
  readonly piece: Piece;
  /** Its first and last line within its part, counted from 0. */
  readonly from: number;
  readonly to: number;
  /** The weight of its most important heading, which is its focus, or 0. */
  readonly weight: number;
}

/** Short sections, and the bold cells of a table, share a window. */
const MIN_SECTION_CHARS = 200;

export const offsetOfLine = (text: string, line: number) =>
  text.split("\n", line).reduce((sum, { length }) => sum + length + 1, 0);

/** The heading that a line of a page stands under; none for a heading itself. */
export const headingOver = ({ headings, symbol, tables = [] }: Part, lines: ReadonlyArray<string>, line: number) => {
  const isInTable = (at: number) => tables.some(({ head, to }) => at >= head && at <= to);
  const above = headings.findLast((heading) => heading.line <= line && !isInTable(heading.line));
  return above === undefined ? symbol : above.line === line ? undefined : symbolOf(lines[above.line] ?? "");
};

const pageWindows = (part: Part) => {
  const lines = part.text.split("\n");
  const weights = new Map(part.headings.map(({ line, weight }) => [line, weight]));
  const windows: Array<Window> = [];
  const cutter = lineWindows(undefined, ({ start: from = 0, end: to = from, text }) => {
    let [weight, focus] = [0, 0];
    for (let line = from; line < to; line++) {
      if ((weights.get(line) ?? 0) > weight)
        [weight, focus] = [weights.get(line) ?? 0, offsetOfLine(text, line - from)];
    }
    const piece = { page: part.page, symbol: headingOver(part, lines, from), text, focus };
    windows.push({ part, piece, from, to, weight });
  });
  let sinceHeading = 0;
  lines.forEach((line, at) => {
    if (weights.has(at) && !weights.has(at - 1) && sinceHeading >= MIN_SECTION_CHARS) {
      cutter.flush();
      sinceHeading = 0;
    }
    cutter.step(line, at);
    sinceHeading += line.length;
  });
  cutter.flush();
  return windows;
};

export const windowsOf = (part: Part): ReadonlyArray<Window> => {
  if (part.page !== undefined) return pageWindows(part);
  const { start, end, symbol, note, text, headings } = part;
  return [{ part, piece: { start, end, symbol, note, text }, from: 0, to: Infinity, weight: headings[0]?.weight ?? 0 }];
};

/** Left out on both sides, so that "statement of the income" is the phrase "Statements of Income". */
const GLUE = new Set(["of", "and", "the", "for", "to", "in", "on", "by", "from", "s"]);
const LAST_DIGIT = "9".charCodeAt(0);
const MAX_MEMOISED = 50_000;
const MIN_ENTRIES = 4;
const SPLIT_WORD = /\p{L}\p{Ll}-/u;

/** A number, a hash or a piece of a UUID, which means nothing in parts. */
const isId = (token: string) => token.length >= 4 && /^(?=\D*\d)[\da-f]+$/i.test(token);

const wordsOfOne = (token: string) =>
  isId(token) ? [token.toLowerCase()] : wordsOfToken(token).filter((word) => !GLUE.has(word));

export const wordsOf = (text: string) => (text.match(TOKEN) ?? []).flatMap(wordsOfOne);

export interface IndexedLine {
  /** Where the line's words end in its part's `words`. */
  readonly end: number;
  /** How many of them are not numbers. */
  readonly width: number;
  readonly kind: "text" | "heading" | "row" | "entry";
}

export interface IndexedPart {
  readonly part: Part;
  /** Ids in the document's vocabulary. */
  readonly words: Uint32Array;
  /** The part's lines, and after them its `symbol` and `title` as one more. */
  readonly lines: ReadonlyArray<IndexedLine>;
  readonly windows: ReadonlyArray<Window>;
  /** The share of its lines that are rows of figures. */
  readonly rows: number;
  /** From 0 to 1: how much it looks like a table of contents or an index. */
  readonly contents: number;
}

/** A document as word ids, so that a question costs one pass over integers. */
export interface WordIndex {
  readonly parts: ReadonlyArray<IndexedPart>;
  readonly vocabulary: ReadonlyMap<string, number>;
  /** All windows in reading order, and in the order in which a summary wants them. */
  readonly windows: ReadonlyArray<Window>;
  readonly gist: ReadonlyArray<Window>;
  readonly characters: number;
}

/** A hyphen at a line's end may split "depreci-ation" or join "long-term", so both readings are indexed. */
const rejoin = (line: Array<string>, next: Array<string>) => {
  const [head = "", tail = ""] = [line.pop(), next.shift()];
  line.push(head + tail);
  line.unshift(head, tail);
};

const unescaped = (json: string) =>
  json.replace(/\\(?:u([\da-f]{4})|.)/gi, (_, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : " ",
  );

const partIndexer = () => {
  const vocabulary = new Map<string, number>();
  const tokens = new Map<string, ReadonlyArray<number>>();

  const idOf = (word: string) => {
    if (!vocabulary.has(word)) vocabulary.set(word, vocabulary.size);
    return vocabulary.get(word) ?? 0;
  };

  const idsOf = (token: string) => {
    const known = tokens.get(token);
    if (known) return known;
    const ids = wordsOfOne(token).map(idOf);
    if (tokens.size < MAX_MEMOISED) tokens.set(token, ids);
    return ids;
  };

  const index = (part: Part): IndexedPart => {
    const texts = [...part.text.split("\n"), `${part.symbol ?? ""} ${part.title ?? ""}`];
    const headings = new Set([...part.headings.map(({ line }) => line), texts.length - 1]);
    const words: Array<number> = [];
    const tokensByLine = texts.map((text): Array<string> => (part.escaped ? unescaped(text) : text).match(TOKEN) ?? []);
    const lines = texts.map((text, at): IndexedLine => {
      const [own = [], next = []] = [tokensByLine[at], tokensByLine[at + 1]];
      if (SPLIT_WORD.test(text.slice(-3)) && /^\p{Ll}/u.test(next[0] ?? "")) rejoin(own, next);
      let width = 0;
      for (const token of own) {
        const ids = idsOf(token);
        for (const id of ids) words.push(id);
        if (token.charCodeAt(0) > LAST_DIGIT) width += ids.length;
      }
      const kind = headings.has(at) ? "heading" : isRow(text) ? "row" : isContentsEntry(text) ? "entry" : "text";
      return { end: words.length, width, kind };
    });
    const count = (wanted: IndexedLine["kind"]) => lines.filter(({ kind }) => kind === wanted).length;
    const contents = count("entry") < MIN_ENTRIES ? 0 : Math.min(1, (2 * count("entry")) / lines.length);
    const rows = count("row") / lines.length;
    return { part, words: new Uint32Array(words), lines, windows: windowsOf(part), rows, contents };
  };

  return { index, vocabulary };
};

export function* indexOf(unindexed: ReadonlyArray<Part>): Work<WordIndex> {
  const { index, vocabulary } = partIndexer();
  const parts = yield* mapping(unindexed, index);
  const windows = parts.flatMap((part) => part.windows);
  const characters = unindexed.reduce((sum, { text }) => sum + text.length, 0);
  return { parts, vocabulary, windows, gist: yield* gistOrder(windows), characters };
}
