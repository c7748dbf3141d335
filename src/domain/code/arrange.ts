import { Array as Arrays, Number as Numbers } from "effect";
import type { Config } from "../config/config.ts";
import type { Passage, Range } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { writtenBytes } from "../reply/writing.ts";
import { stem } from "../text/words.ts";
import { matchChunk, rankChunks, symbolFit, widened } from "./chunk-ranks.ts";
import type { Document, Span } from "./document.ts";
import { eachLineOnce } from "./each-line-once.ts";
import { type Chunk, holds, textOfLines } from "./outline.ts";
import type { Lexicon } from "./question.ts";
import { type Candidate, type ChunkedFile, likeliestChunks, type Owed, planQuotes } from "./quote-plan.ts";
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

/** Among this many first passages, a file's second best may stand before another file's best. */
const [LEADING, LEADING_IF_TIGHT] = [5, 2];
/** What a passage gives up for not being the best of its file. */
const SECOND_BEST = 0.5;
/** The share of the room that locations may take before the late ones lose their symbol, and before fewer are given. */
const [SYMBOLS_SHARE, LOCATIONS_SHARE] = [0.2, 0.55];
const PASSAGES_PER_FILE = 4;
/** The limit of a first reply. */
const USUAL_LIMIT = 40;
/** The score of a passage that is only located, which lies under the floor for quotes. */
const [LOCATED, FLOOR] = [0.001, 0.005];

/** Each file's best passages, likeliest first. A file's best has the file's own odds, so the files keep their order. */
const entriesOf = ({ question }: Lexicon, files: ReadonlyArray<ChunkedFile>, perFile: number) =>
  files
    .flatMap(({ document, score, lines, chunks }, rank) =>
      widened(document, chunks, question.isLong, perFile).map((chunk, place) => {
        const behind = (chunks[0]?.score ?? 0) - chunk.score + (place > 0 ? SECOND_BEST : 0);
        return { document, lines, chunk, rank, isBest: place === 0, odds: score - behind };
      }),
    )
    .sort((a, b) => b.odds - a.odds);

/** The innermost definition that holds all of a quote. */
const ownerOf = ({ outline }: Document, { start = 0, end = 0 }: Range) =>
  outline.findLast((each) => holds(each, start) && holds(each, end));

/** The text form needs this much less for its frame than the budget allows for. */
const TEXT_SAVING = 280;
/** The marks for what a quote lacks at its two ends. */
const EDGE_BYTES = 14;
const SLACK_SHARE = 0.9;
/** So much of the best line is looked for in a line that must be cut. */
const FOCUS_CHARS = 12;

/**
 * The passages of ranked files in the order of a reply: the likeliest few, then the best of each further file up to
 * `max_results` files, then what else is quoted, then the best of the other files for the model. A larger limit adds
 * the rest, for later pages.
 */
export const arrange = (
  lexicon: Lexicon,
  files: ReadonlyArray<Omit<ChunkedFile, "chunks">>,
  owed: Owed,
  { max_results: mostFiles, max_candidates: pickedAmong }: Config["search"],
  { limit, budget: jsonBudget, format = "json" }: Query,
): Pick<Selection, "passages" | "total" | "layout"> => {
  const budget = jsonBudget + (format === "json" ? 0 : TEXT_SAVING);
  const locationBytes = ({ path }: Document, { start, end, owner }: Chunk, withSymbol = true) =>
    writtenBytes(format, { path, start, end, symbol: withSymbol ? owner?.symbol : undefined });
  const bytesOfAll = (some: Iterable<Candidate>, withSymbol: (at: number) => boolean) =>
    Numbers.sumAll(Array.from(some, ({ document, chunk }, at) => locationBytes(document, chunk, withSymbol(at))));

  const chunked = files.map((file) => ({ ...file, chunks: rankChunks(lexicon, file.document, file.lines) }));
  const entries = entriesOf(lexicon, chunked, PASSAGES_PER_FILE * Math.ceil(limit / USUAL_LIMIT));
  const inFirstFiles = entries.filter(({ rank }) => rank < mostFiles);
  const bests = entries.filter(({ isBest }) => isBest);
  const withLeading = (count: number): ReadonlyArray<Candidate> => [
    ...new Set([...inFirstFiles.slice(0, count), ...bests.slice(0, mostFiles)]),
  ];
  // Where paths are long, second passages give way to the files' best.
  const leading = bytesOfAll(withLeading(LEADING), () => false) > budget * LOCATIONS_SHARE ? LEADING_IF_TIGHT : LEADING;
  const first = withLeading(leading);
  const isCrowded = bytesOfAll(first, () => true) > budget * SYMBOLS_SHARE;
  const keepsSymbol = (at: number) => !isCrowded || at < leading;
  const headingBytes = (document: Document, quoted: Chunk) => {
    const isLocated = first.some(
      (entry) =>
        entry.document.path === document.path && holds(entry.chunk, quoted.start) && holds(entry.chunk, quoted.end),
    );
    return (
      EDGE_BYTES +
      (isLocated ? 0 : locationBytes(format === "json" ? document : { ...document, path: undefined }, quoted))
    );
  };
  const passageFor = ({ document, chunk, lines }: Candidate, score: number) =>
    passageOf(lexicon, document, chunk, score, lines);
  const places = first.map((entry) => passageFor(entry, 0));
  const likeliest = likeliestChunks(chunked.slice(0, mostFiles), budget);

  /** Such a quote is needed, so that no other grows at its cost. */
  const hasRareTerm = ({ path }: Document, lines: ReadonlyArray<number>) =>
    owed.rare.some((site) => site.document.path === path && site.lines.some((line) => lines.includes(line)));

  const shownIn = (room: number): ReadonlyArray<Passage> => {
    const plan = planQuotes(lexicon, first[0], likeliest, owed, room, headingBytes);
    const quotedSpans: Array<Span & Pick<Document, "path">> = [];
    const located = Arrays.zipWith(first, places, (entry, place) => ({ ...entry, place })).flatMap(
      ({ document, chunk, place }, at): ReadonlyArray<Passage> => {
        if (
          quotedSpans.some((span) => span.path === document.path && holds(span, chunk.start) && holds(span, chunk.end))
        )
          return [];
        // JSON promises short ranges. In the text form, a function stays in one piece however long it is.
        const span = format === "json" ? chunk : plan.around(document, chunk);
        const own = plan.take(document, span);
        const isQuoted = own.length > 0 || at === 0;
        const score = (isQuoted ? 1 : LOCATED) / (1 + at);
        const passage = {
          ...place,
          symbol: isQuoted || keepsSymbol(at) ? place.symbol : undefined,
          score,
          needed: at === 0 || hasRareTerm(document, own),
        };
        if (own.length === 0) return [passage];
        const { text, focus = 0 } = place;
        const quote = quoteOf(document, own, text.slice(focus, focus + FOCUS_CHARS));
        quotedSpans.push({ ...span, path: document.path });
        // A passage that spans several members would show a gap for each that is not quoted.
        const isWider =
          span.start < chunk.start || span.end > chunk.end || (format !== "json" && chunk.owner?.kind !== "function");
        return [
          isWider
            ? { ...passage, ...quote, focus: 0, symbol: ownerOf(document, quote)?.symbol ?? passage.symbol }
            : { ...passage, brief: quote },
        ];
      },
    );
    const further = plan.rest().map(({ document, lines, owner }, at): Passage => {
      return {
        path: document.path,
        symbol: owner?.symbol,
        ...quoteOf(document, lines),
        score: 1 / (1 + first.length + at),
        needed: hasRareTerm(document, lines) || (owner?.kind === "function" && owner === first[0]?.chunk.owner),
      };
    });
    // The text form names a file once for all its quotes, and they are counted as cheaply only if they are together.
    const all = eachLineOnce([...located, ...further], ({ score }) => score > LOCATED);
    return format === "json"
      ? all
      : [...Map.groupBy(all, ({ path, score }) => (score > LOCATED ? path : score)).values()].flat();
  };
  const bytesOf = (passages: ReadonlyArray<Passage>) =>
    Numbers.sumAll(
      passages.map((passage, at) => {
        const quote = passage.score > LOCATED ? (passage.brief ?? passage) : { text: undefined };
        return writtenBytes(format, { ...passage, ...quote }, passages[at - 1]) + (passage.brief ? EDGE_BYTES : 0);
      }),
    );
  // The plan only estimates the cost of headings and gaps, so it is made again with what the first one left or lacked.
  const room = budget - bytesOfAll(first, keepsSymbol);
  const draft = shownIn(room);
  const again = shownIn(room + (budget - bytesOf(draft)) * SLACK_SHARE);
  const shown = bytesOf(again) <= Math.max(budget, bytesOf(draft)) ? again : draft;

  const later = new Set([...bests.slice(0, pickedAmong), ...(limit > USUAL_LIMIT ? entries : [])]);
  const unquoted = [...later].filter((entry) => !first.includes(entry)).map((entry) => passageFor(entry, 0));
  return {
    passages: [...shown, ...unquoted].slice(0, Math.max(limit, shown.length)),
    total: Numbers.sumAll(chunked.map(({ chunks }) => chunks.length)),
    // A model's pick from beyond these is added to them, and takes the place of none.
    layout: { quoted: shown.findLastIndex(({ score }) => score > LOCATED) + 1, located: shown.length, floor: FLOOR },
  };
};
