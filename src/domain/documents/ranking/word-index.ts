import { TOKEN, wordsOfToken } from "../../text/words.ts";
import type { Part } from "../document.ts";
import { mapping, type Work } from "../../work/work.ts";
import { gistOrder } from "../gist.ts";
import { isContentsEntry, isRow } from "../lines.ts";
import { type Window, windowsOf } from "../windows.ts";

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
  /** The part's lines, and after them its `symbol` as one more. */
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
    const texts = [...part.text.split("\n"), part.symbol ?? ""];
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
