import type { Config } from "../config/config.ts";
import { entryBytes, type Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { stem, TOKEN } from "../text/words.ts";
import { matchChunk, rankChunks, symbolFit, widened } from "./chunk-ranks.ts";
import type { Document } from "./document.ts";
import { type Chunk, holds, lastName, textOfLines } from "./outline.ts";
import type { Lexicon } from "./question.ts";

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

const QUOTED = 3;
/** Among this many first passages, a file's second best may stand before another file's best. */
const [LEADING, LEADING_IF_TIGHT] = [5, 2];
/** What a passage gives up for not being the best of its file. */
const SECOND_BEST = 0.5;
/** The share of the room that locations may take before the late ones lose their symbol. */
const LOCATIONS_SHARE = 0.55;
const PASSAGES_PER_FILE = 4;
/** The limit of a first reply. */
const USUAL_LIMIT = 40;

/** Each file's best passages, likeliest first. A file's best has the file's own odds, so the files keep their order. */
const entriesOf = (lexicon: Lexicon, files: ReadonlyArray<RankedFile>, perFile: number) => {
  let total = 0;
  const entries = files.flatMap(({ document, score, lines }, rank) => {
    const ranked = rankChunks(lexicon, document, lines);
    total += ranked.length;
    return widened(document, ranked, lexicon.question.isLong, perFile).map((chunk, place) => {
      const behind = (ranked[0]?.score ?? 0) - chunk.score + (place > 0 ? SECOND_BEST : 0);
      return { document, lines, chunk, rank, isBest: place === 0, odds: score - behind };
    });
  });
  return { total, entries: entries.sort((a, b) => b.odds - a.odds) };
};

type Entry = ReturnType<typeof entriesOf>["entries"][number];

const locationBytes = (entries: Iterable<Entry>, withSymbols: boolean) =>
  Array.from(entries).reduce((sum, { document: { path }, chunk: { start, end, owner } }) => {
    return sum + entryBytes({ path, start, end, symbol: withSymbols ? owner?.symbol : undefined });
  }, 0);

/**
 * The passages of ranked files in the order of a reply: the likeliest few, then the best of each further file up to
 * `named` files, then the best of the others for the model. A larger limit adds the rest, for later pages.
 */
export const arrange = (
  lexicon: Lexicon,
  files: ReadonlyArray<RankedFile>,
  { max_results: named, max_candidates: pickedAmong }: Config["search"],
  { limit, budget }: Query,
): Pick<Selection, "passages" | "total" | "layout"> => {
  const { total, entries } = entriesOf(lexicon, files, PASSAGES_PER_FILE * Math.ceil(limit / USUAL_LIMIT));
  const inNamed = entries.filter(({ rank }) => rank < named);
  const bests = entries.filter(({ isBest }) => isBest);
  const candidates = bests.slice(0, Math.max(named, pickedAmong));
  const room = budget * LOCATIONS_SHARE;
  // Where paths are long, second passages and the model's further candidates give way to the named files.
  const isTight = locationBytes(new Set([...inNamed.slice(0, LEADING), ...candidates]), false) > room;
  const first = new Set([...inNamed.slice(0, isTight ? LEADING_IF_TIGHT : LEADING), ...bests.slice(0, named)]);
  const offered = isTight ? first : new Set([...first, ...candidates]);
  const isCrowded = locationBytes(offered, true) > room;

  const chosen = limit > USUAL_LIMIT ? new Set([...offered, ...entries]) : offered;
  const passages = [...chosen].slice(0, limit).map((entry, at): Passage => {
    const passage = passageOf(lexicon, entry.document, entry.chunk, first.has(entry) ? 1 / (1 + at) : 0, entry.lines);
    const isLate = at >= (isTight ? QUOTED : LEADING) && offered.has(entry);
    return isCrowded && isLate ? { ...passage, symbol: undefined } : passage;
  });
  // A model's pick from beyond the named files is added to them, and takes the place of none.
  return { passages, total, layout: { quoted: QUOTED, located: offered.size } };
};

/** Most uses are better named than quoted. */
export const USES_LAYOUT = { quoted: 3, located: 20 };

/**
 * For "who calls X", the passages of ranked files that have X itself and not just its words: the best of each file,
 * then the second best of each, and so on. A private function's callers are all in the file that defines it.
 */
export const usesIn = (lexicon: Lexicon, files: ReadonlyArray<{ document: Document }>): ReadonlyArray<Passage> => {
  if (!lexicon.question.asksForUses) return [];
  const name = lastName(lexicon.question.title);
  const hasName = (line: string) => line.includes(name) && line.match(TOKEN)?.includes(name);
  return files
    .flatMap(({ document }) =>
      rankChunks(lexicon, document)
        .flatMap((chunk) => {
          const at = textOfLines(document, chunk.start, chunk.end).split("\n").findIndex(hasName);
          return at === -1 ? [] : [{ document, chunk, line: chunk.start + at }];
        })
        .map((use, place) => ({ ...use, place })),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ document, chunk, line }, at) => passageOf(lexicon, document, chunk, 1 / (1 + at), [line]));
};
