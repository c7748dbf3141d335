import { Number as Numbers } from "effect";
import type { Config } from "../config/config.ts";
import { entryBytes, type Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { stem } from "../text/words.ts";
import type { Placed } from "./calls.ts";
import { matchChunk, type RankedChunk, rankChunks, symbolFit, widened } from "./chunk-ranks.ts";
import type { Document } from "./document.ts";
import { type Chunk, holds, textOfLines } from "./outline.ts";
import type { Lexicon } from "./question.ts";
import { type Candidate, planQuotes } from "./quote-plan.ts";
import { quoteOf } from "./quotes.ts";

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

interface RankedFile {
  readonly document: Document;
  readonly score: number;
  readonly lines: ReadonlyArray<number>;
}

/** Among this many first passages, a file's second best may stand before another file's best. */
const [LEADING, LEADING_IF_TIGHT] = [5, 2];
/** What a passage gives up for not being the best of its file. */
const SECOND_BEST = 0.5;
/** The share of the room that locations may take before the late ones lose their symbol. */
const LOCATIONS_SHARE = 0.55;
const PASSAGES_PER_FILE = 4;
/** The limit of a first reply. */
const USUAL_LIMIT = 40;
/** The score of a passage that is only located, which lies under the floor for quotes. */
const [LOCATED, FLOOR] = [0.001, 0.005];

/** Each file's best passages, likeliest first. A file's best has the file's own odds, so the files keep their order. */
const entriesOf = (lexicon: Lexicon, files: ReadonlyArray<RankedFile>, perFile: number) => {
  const chunks: Array<Candidate> = [];
  const entries = files.flatMap(({ document, score, lines }, rank) => {
    const ranked = rankChunks(lexicon, document, lines);
    const oddsOf = (chunk: RankedChunk, place: number) =>
      score - ((ranked[0]?.score ?? 0) - chunk.score) - (place > 0 ? SECOND_BEST : 0);
    ranked.forEach((chunk, place) => chunks.push({ document, lines, chunk, odds: oddsOf(chunk, place) }));
    return widened(document, ranked, lexicon.question.isLong, perFile).map((chunk, place) => {
      return { document, lines, chunk, rank, isBest: place === 0, odds: oddsOf(chunk, place) };
    });
  });
  return { chunks: chunks.sort((a, b) => b.odds - a.odds), entries: entries.sort((a, b) => b.odds - a.odds) };
};

const locationBytes = (entries: Iterable<Candidate>, withSymbols: boolean) =>
  Array.from(entries).reduce((sum, { document: { path }, chunk: { start, end, owner } }) => {
    return sum + entryBytes({ path, start, end, symbol: withSymbols ? owner?.symbol : undefined });
  }, 0);

const overlap = (a: Candidate, b: Candidate) =>
  a.document.path === b.document.path && a.chunk.start <= b.chunk.end && b.chunk.start <= a.chunk.end;

/**
 * The passages of ranked files in the order of a reply: the likeliest few, then the best of each further file up to
 * `max_results` files, then what else is quoted, then the best of the other files for the model. A larger limit adds
 * the rest, for later pages. `named` are the definitions that the task names.
 */
export const arrange = (
  lexicon: Lexicon,
  files: ReadonlyArray<RankedFile>,
  named: ReadonlyArray<Placed>,
  { max_results: mostFiles, max_candidates: pickedAmong }: Config["search"],
  { limit, budget }: Query,
): Pick<Selection, "passages" | "total" | "layout"> => {
  const { chunks, entries } = entriesOf(lexicon, files, PASSAGES_PER_FILE * Math.ceil(limit / USUAL_LIMIT));
  const inFirstFiles = entries.filter(({ rank }) => rank < mostFiles);
  const bests = entries.filter(({ isBest }) => isBest);
  const room = budget * LOCATIONS_SHARE;
  // Where paths are long, second passages give way to the files' best.
  const isTight =
    locationBytes(new Set([...inFirstFiles.slice(0, LEADING), ...bests.slice(0, mostFiles)]), false) > room;
  const first: ReadonlyArray<Candidate> = [
    ...new Set([...inFirstFiles.slice(0, isTight ? LEADING_IF_TIGHT : LEADING), ...bests.slice(0, mostFiles)]),
  ];
  const isCrowded = locationBytes(first, true) > budget * LOCATIONS_SHARE ** 2;
  const keepsSymbol = (at: number) => !isCrowded || at < (isTight ? LEADING_IF_TIGHT : LEADING);
  const forQuotes = budget - Numbers.sumAll(first.map((entry, at) => locationBytes([entry], keepsSymbol(at))));

  const paths = new Set(first.map(({ document }) => document.path));
  const isLocated = (candidate: Candidate) => first.some((entry) => overlap(entry, candidate));
  const plan = planQuotes(
    lexicon,
    chunks.filter(({ document }) => paths.has(document.path)),
    named,
    forQuotes,
    isLocated,
  );

  const passageFor = ({ document, chunk, lines }: Candidate, score: number) =>
    passageOf(lexicon, document, chunk, score, lines);
  const located = first.map((entry, at): Passage => {
    const own = plan.take(entry.document, entry.chunk);
    const passage = passageFor(entry, (own.length > 0 || at === 0 ? 1 : LOCATED) / (1 + at));
    if (own.length > 0)
      return {
        ...passage,
        brief: quoteOf(entry.document, own, passage.text.slice(passage.focus, (passage.focus ?? 0) + NEAR_LINES)),
      };
    return keepsSymbol(at) ? passage : { ...passage, symbol: undefined };
  });
  const further = plan.rest().map(({ document, lines, owner }, at): Passage => {
    return {
      path: document.path,
      symbol: owner?.symbol,
      ...quoteOf(document, lines),
      score: 1 / (1 + first.length + at),
    };
  });
  const later = new Set([...bests.slice(0, pickedAmong), ...(limit > USUAL_LIMIT ? entries : [])]);
  const unquoted = [...later].filter((entry) => !first.includes(entry)).map((entry) => passageFor(entry, 0));
  const shown = [...located, ...further];
  return {
    passages: [...shown, ...unquoted].slice(0, limit),
    total: chunks.length,
    // A model's pick from beyond these is added to them, and takes the place of none.
    layout: { quoted: shown.findLastIndex(({ score }) => score > LOCATED) + 1, located: shown.length, floor: FLOOR },
  };
};
