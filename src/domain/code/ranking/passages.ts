import type { Passage } from "../../reply/passage.ts";
import { stem } from "../../text/words.ts";
import { type Chunk, holds } from "../outline/chunks.ts";
import type { Document } from "../outline/document.ts";
import { textOfLines } from "../outline/outline.ts";
import type { Lexicon } from "../question/lexicon.ts";
import { matchChunk, symbolFit } from "./chunk-matches.ts";

const NEAR_LINES = 12;
const LONG_LINE_CHARS = 200;

/** The line to keep in view when a quote is cut: one that the task gives, else the one that has most of it. */
const focusLine = (lexicon: Lexicon, document: Document, chunk: Chunk, lines: ReadonlyArray<number>) => {
  const { owner, start, end } = chunk;
  const given = lines.find((line) => holds(chunk, line));
  const declared = owner && holds(chunk, owner.line) ? owner.line : undefined;
  if (given !== undefined) return given;
  if (owner && declared && symbolFit(lexicon.question, owner) > 0) return declared;
  let [best, most] = [declared ?? start, 0];
  for (let line = start; line <= end; line++) {
    const match = matchChunk(lexicon, document, { start: line, end: line, owner: undefined });
    const found = match ? match.words * (1 + match.quoted) * (line === declared ? 2 : 1) : 0;
    if (found > most) [best, most] = [line, found];
  }
  // A comment above a definition is best read with the definition.
  return declared && best < declared && declared - best < NEAR_LINES ? declared : best;
};

const focusColumn = ({ question, worth }: Lexicon, line: string) => {
  if (line.length < LONG_LINE_CHARS) return 0;
  const lower = line.toLowerCase();
  const columns = question.concepts.map(({ word }, at) => ({
    column: lower.indexOf(stem(word).slice(0, -1) || word),
    worth: worth[at] ?? 0,
  }));
  return columns.filter(({ column }) => column >= 0).sort((a, b) => b.worth - a.worth)[0]?.column ?? 0;
};

/** `seed` is the part of a widened chunk that matched best. */
export const passageOf = (
  lexicon: Lexicon,
  document: Document,
  chunk: Chunk & { readonly seed?: Chunk },
  score: number,
  lines: ReadonlyArray<number> = [],
): Passage => {
  const { start, end, owner, seed = chunk } = chunk;
  const line = focusLine(lexicon, document, seed, lines);
  const above = line > start ? textOfLines(document, start, line - 1).length + 1 : 0;
  const focus = above + focusColumn(lexicon, textOfLines(document, line));
  return {
    path: document.path,
    start,
    end,
    symbol: owner?.symbol,
    text: textOfLines(document, start, end),
    score,
    focus,
  };
};
