// Quotes of a definition that leave out what matters least: comments first, then the statements that do not match.
import { Array as Arrays } from "effect";
import { cutAround } from "../reply/cut.ts";
import { excerpt } from "../reply/passage.ts";
import { matchChunk } from "./chunk-ranks.ts";
import type { Document, Span } from "./document.ts";
import { type Definition, holds, textOfLines } from "./outline.ts";
import type { Lexicon } from "./question.ts";
import { codeLine, type Statement, statementsIn, withGuards } from "./statements.ts";

/** A line's number in the text reply, or its escapes in JSON. */
const LINE_BYTES = 5;
const GAP_BYTES = 10;
const MAX_LINE_BYTES = 300;
/** So many empty lines and closing brackets are quoted, since a mark for their gap would be no shorter. */
const BRIDGED_LINES = 2;
const WITH_COMMENTS = 1.25;

export const linesOf = ({ start, end }: Span) => Arrays.range(start, end);

export const bytesOf = (document: Document, lines: ReadonlyArray<number>) =>
  lines.reduce(
    (sum, line, at) =>
      sum +
      Math.min(MAX_LINE_BYTES, Buffer.byteLength(textOfLines(document, line))) +
      LINE_BYTES +
      (line > (lines[at - 1] ?? line) + 1 ? GAP_BYTES : 0),
    0,
  );

const isTrivial = (document: Document, line: number) => /^\s*(?:end|[)\]};,]*)\s*$/.test(textOfLines(document, line));

/** The lines of some statements in order, each once. */
export const linesIn = (document: Document, statements: Iterable<Span>) => {
  const lines = [...new Set(Array.from(statements, linesOf).flat())].sort((a, b) => a - b);
  return lines.flatMap((line, at) => {
    const next = lines[at + 1] ?? line;
    const between = next - line > 1 && next - line <= BRIDGED_LINES + 1 ? Arrays.range(line + 1, next - 1) : [];
    return between.every((each) => isTrivial(document, each)) ? [line, ...between] : [line];
  });
};

/** A long line cut around `word`. No part of a token stays at a cut, since masking would not know it for a secret. */
export const shortLine = (text: string, bytes = MAX_LINE_BYTES, word = "") => {
  const cut = cutAround({ text, focus: Math.max(0, text.indexOf(word)) }, bytes);
  return cut === text ? text : cut.replace(/^…[^,;]{0,50}[\w+/=.-]*/, "…").replace(/(?<![\w+/=.-])[\w+/=.-]+…$/, "…");
};

/** Some lines with a mark for each gap. A very long line is cut around `word`. */
export const quoteOf = (document: Document, lines: ReadonlyArray<number>, word = "") =>
  excerpt(lines.map((number) => ({ number, text: shortLine(textOfLines(document, number), MAX_LINE_BYTES, word) })));

/** How much a statement is wanted. Zero leaves it to its neighbours. */
export type Worth = (statement: Statement) => number;

/** By the words of a question, and by the lines that it gives. */
export const worthFor =
  (lexicon: Lexicon, document: Document, given: ReadonlyArray<number> = []): Worth =>
  ({ start, end }) => {
    const chunk = { start, end, owner: undefined };
    const match = matchChunk(lexicon, document, chunk);
    const said = match ? (match.words + match.pairs) * (1 + Math.log1p(match.quoted)) : 0;
    return said / lexicon.totalWorth + (given.some((line) => holds(chunk, line)) ? 10 : 0);
  };

/** What a statement inherits from the condition that it is under, and from those beside it. */
const [FROM_PARENT, FROM_NEIGHBOUR] = [0.5, 0.3];
/** What a statement that ends the function is worth without a match, as a share of the best. */
const EXIT_WORTH = 0.1;
const EXIT = /^\s*(?:return|raise|throw|yield)\b/;

const byWorth = (document: Document, statements: ReadonlyArray<Statement>, worth: Worth) => {
  const own = new Map(statements.map((statement) => [statement, worth(statement)]));
  const best = own.values().reduce((a, b) => Math.max(a, b), 1e-6);
  const of = (statement: Statement | undefined) => (statement && own.get(statement)) ?? 0;
  return statements
    .map((statement, at) => ({
      statement,
      worth:
        of(statement) +
        (statement.parent?.parent ? FROM_PARENT * of(statement.parent) : 0) +
        FROM_NEIGHBOUR * (of(statements[at - 1]) + of(statements[at + 1])) +
        (EXIT.test(codeLine(document, statement.start)) ? EXIT_WORTH * best : 0),
    }))
    .sort((a, b) => b.worth - a.worth);
};

/**
 * The lines to quote of `part`, in about `bytes`: all its code if that fits, else its best statements with the
 * conditions around them. The signature of `owner`, which may lie above the part, always comes.
 */
export const condense = (
  document: Document,
  part: Span & { readonly owner: Definition | undefined },
  bytes: number,
  worth: Worth,
): ReadonlyArray<number> => {
  const { owner } = part;
  const all = statementsIn(document, { start: Math.min(owner?.line ?? Infinity, part.start), end: part.end });
  const inPart = all.filter(({ end }) => end >= part.start);
  // A parser takes the annotations above a method for its first lines.
  const isSignature = ({ start, end }: Span) =>
    owner && end >= owner.line && textOfLines(document, start, end).includes(owner.name);
  const chosen = new Set(all.filter(isSignature).slice(0, 1));
  const whole = linesIn(document, new Set([...chosen, ...inPart.flatMap(withGuards)]));
  const needed = bytesOf(document, whole);
  // A gap makes a reader ask again, so comments stay where they cost little.
  const gapless = linesOf({ start: whole[0] ?? part.start, end: part.end });
  if (bytesOf(document, gapless) <= Math.min(bytes, needed * WITH_COMMENTS) && whole.length > 0) return gapless;
  if (needed <= bytes) return whole;

  let left = bytes - bytesOf(document, linesIn(document, chosen));
  const places = new Map(all.map((statement, at) => [statement, at]));
  const beside = (statement: Statement, step: number) => all[(places.get(statement) ?? NaN) + step];
  const touches = (statement: Statement) => [-1, 1].some((step) => chosen.has(beside(statement, step) ?? statement));
  for (const [place, { statement, worth: value }] of byWorth(document, inPart, worth).entries()) {
    if (place > 0 && (isTrivial(document, statement.start) || (value === 0 && !touches(statement)))) continue;
    // A condition says little without the first thing that it decides.
    const next = beside(statement, 1);
    const deepest = next?.parent === statement && statement.parent ? next : statement;
    const added = withGuards(deepest).filter((each) => !chosen.has(each));
    const cost = bytesOf(document, linesIn(document, added)) + (touches(statement) ? 0 : GAP_BYTES);
    if (cost > left && place > 0) continue;
    left -= cost;
    for (const each of added) chosen.add(each);
  }
  return linesIn(document, chosen);
};

/** A definition as a part for `condense`. */
export const wholeDefinition = (owner: Definition) => ({ start: owner.start, end: owner.end, owner });

/** The comments above a definition are kept if they make it no more than this much longer. */
const WITH_PREAMBLE = 1.3;

/** Every line of a definition, so that its quote has no gap. */
export const unbroken = (document: Document, { start, line, end }: Definition) => {
  const [all, own] = [linesOf({ start, end }), linesOf({ start: line, end })];
  return bytesOf(document, all) <= bytesOf(document, own) * WITH_PREAMBLE ? all : own;
};
