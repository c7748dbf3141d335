// Shares the room of a search's reply among the definitions that the task names and the chunks that match it best.
import { type Placed, referencesIn } from "./calls.ts";
import type { RankedChunk } from "./chunk-ranks.ts";
import type { Document, Span } from "./document.ts";
import { type Chunk, type Definition, holds } from "./outline.ts";
import type { Lexicon } from "./question.ts";
import { bytesOf, condense, linesIn, wholeDefinition, worthFor } from "./quotes.ts";

/** A chunk, with the lines that the task gives for its file. */
export interface Candidate {
  readonly document: Document;
  readonly chunk: Chunk;
  readonly lines: ReadonlyArray<number>;
}

export interface ChunkedFile extends Omit<Candidate, "chunk"> {
  readonly score: number;
  readonly prior: number;
  /** Best first. */
  readonly chunks: ReadonlyArray<RankedChunk>;
}

// These are all on the scale of the scores: logarithms of odds.
/** How far below the best a chunk may lie and still be quoted. */
const QUOTED_WITHIN = 6;
/** What a helper, and the chunk next door, have less than the leading chunk that speaks for them. */
const [HELPER, NEIGHBOUR] = [2, 2.5];
/** What a chunk loses for lying outside any definition, as imports do. */
const LOOSE = 1.5;
/** How much a file's role counts once more, and how much it counts that many of its chunks match alike. */
const [ROLE_WEIGHT, CROWDING_WEIGHT] = [0.3, 0.5];

const LEADING_CHUNKS = 4;
const NEIGHBOUR_LINES = 4;
const MAX_TRIED = 80;

const logSum = (values: ReadonlyArray<number>) => {
  const most = values.reduce((a, b) => Math.max(a, b), -Infinity);
  return most + Math.log(values.reduce((sum, value) => sum + Math.exp(value - most), 0));
};

const charsOf = ({ lineOffsets }: Document, { start, end }: Span) =>
  (lineOffsets[end] ?? 0) - (lineOffsets[start - 1] ?? 0);

const calledIn = ({ document, chunk: { owner } }: Candidate) => {
  const references = owner?.kind === "function" ? referencesIn({ document, definition: owner }) : [];
  return new Set(references.filter(({ isCall }) => isCall).map(({ name }) => name));
};

const areNeighbours = ({ document, chunk }: Candidate, other: Candidate) =>
  document === other.document &&
  Math.max(chunk.start - other.chunk.end, other.chunk.start - chunk.end) <= NEIGHBOUR_LINES;

/** The chunks that are worth quoting, best first. */
export const likeliestChunks = (files: ReadonlyArray<ChunkedFile>): ReadonlyArray<Candidate> => {
  const all = files
    .flatMap(({ document, lines, score, prior, chunks }) => {
      const scores = chunks.map((chunk) => chunk.score - (chunks[0]?.score ?? 0));
      const base = score + ROLE_WEIGHT * Math.min(0, prior) - CROWDING_WEIGHT * logSum(scores);
      return chunks.map((chunk, at) => ({
        document,
        lines,
        chunk,
        odds: base + (scores[at] ?? 0) - (chunk.owner ? 0 : LOOSE),
      }));
    })
    .sort((a, b) => b.odds - a.odds);
  // What a task describes is often done by a helper or a neighbour that has fewer of its words.
  const leading = all.slice(0, LEADING_CHUNKS).map((leader) => ({ leader, called: calledIn(leader) }));
  const namesakes = Map.groupBy(all, ({ chunk }) => chunk.owner?.name);
  const lentTo = (each: Candidate) =>
    leading.flatMap(({ leader, called }) => {
      const { owner } = each.chunk;
      const isHelper = owner?.kind === "function" && owner !== leader.chunk.owner && called.has(owner.name);
      return [
        ...(isHelper ? [leader.odds - HELPER - Math.log(namesakes.get(owner.name)?.length ?? 1)] : []),
        ...(leader !== each && areNeighbours(leader, each) ? [leader.odds - NEIGHBOUR] : []),
      ];
    });
  return all
    .map((each) => ({ ...each, odds: logSum([each.odds, ...lentTo(each)]) }))
    .sort((a, b) => b.odds - a.odds)
    .slice(0, MAX_TRIED)
    .filter(({ odds }, _, [best]) => best && odds > best.odds - QUOTED_WITHIN);
};

interface Planned {
  readonly document: Document;
  readonly owner: Definition | undefined;
  lines: ReadonlyArray<number>;
}

/** A chunk gets this share of the room that is left, within these bounds in bytes. */
const [CHUNK_SHARE, LEAST_BYTES, MOST_BYTES] = [0.3, 600, 2500];
/** The share of the room for the definitions that a task names, when it is about more than them. */
const NAMED_SHARE = 0.4;
/** With less room than the first nothing more is quoted, and with less than the second only what fits whole. */
const [MIN_QUOTE_BYTES, MIN_PART_BYTES] = [150, 250];
/** A type up to this size is quoted whole in place of its member; a named one, up to this share of the room. */
const [SMALL_TYPE_BYTES, SMALL_TYPE_SHARE] = [1000, 0.6];

/** Chooses the lines to quote in `room` bytes. `headingBytes` is what a quote of some lines costs beside them. */
export const planQuotes = (
  lexicon: Lexicon,
  close: ReadonlyArray<Candidate>,
  named: ReadonlyArray<Placed>,
  room: number,
  headingBytes: (document: Document, quoted: Chunk) => number,
) => {
  const planned: Array<Planned> = [];
  let left = room;

  const add = ({ document, chunk, lines: given }: Candidate, bytes: number, isOwed: boolean) => {
    const known = new Set(planned.flatMap((each) => (each.document.path === document.path ? each.lines : [])));
    const type = chunk.owner?.kind === "type" ? chunk.owner : chunk.owner?.memberOf;
    const part = type && charsOf(document, type) <= Math.min(bytes, SMALL_TYPE_BYTES) ? wholeDefinition(type) : chunk;
    const all = condense(document, part, bytes - headingBytes(document, part), worthFor(lexicon, document, given));
    const lines = all.filter((line) => !known.has(line));
    const [start = 0, end = 0] = [lines[0], lines.at(-1)];
    const cost = bytesOf(document, lines) + headingBytes(document, { start, end, owner: part.owner });
    if (lines.length === 0 || (cost > left && !isOwed)) return;
    left -= cost;
    planned.push({ document, owner: part.owner, lines });
  };

  const isIn = ({ document, definition }: Placed, candidate: Candidate) =>
    candidate.document.path === document.path && holds(definition, candidate.chunk.end);
  // In a long task, a type is quoted well enough by its members that match.
  const isSmall = ({ document, definition }: Placed) => charsOf(document, definition) <= SMALL_TYPE_SHARE * room;
  const owed = named.filter(
    (each) =>
      isSmall(each) ||
      !(
        each.definition.kind === "type" &&
        lexicon.question.isLong &&
        close.slice(0, 3).some((candidate) => isIn(each, candidate))
      ),
  );
  for (const each of owed) {
    const isSubject = !lexicon.question.isLong && close.slice(0, 1).some((best) => isIn(each, best));
    const share = isSubject ? 1 : each.definition.kind === "type" && !isSmall(each) ? 0 : NAMED_SHARE;
    const lines = close.find((candidate) => isIn(each, candidate))?.lines ?? [];
    add(
      { document: each.document, chunk: wholeDefinition(each.definition), lines },
      Math.max(MIN_QUOTE_BYTES, Math.min(left, (room * share) / owed.length)),
      true,
    );
  }
  for (const candidate of close) {
    if (left < MIN_QUOTE_BYTES) break;
    if (left < MIN_PART_BYTES && charsOf(candidate.document, candidate.chunk) > left && planned.length > 0) continue;
    const share = close.length === 1 ? left : Math.min(MOST_BYTES, Math.max(LEAST_BYTES, left * CHUNK_SHARE));
    add(candidate, Math.min(left, share), planned.length === 0);
  }

  return {
    /** The planned lines inside a span, which are then no longer planned. */
    take(document: Document, span: Span) {
      const own = planned.filter((each) => each.document.path === document.path);
      const taken = own.flatMap(({ lines }) => lines.filter((line) => holds(span, line)));
      for (const each of own) each.lines = each.lines.filter((line) => !holds(span, line));
      return linesIn(
        document,
        taken.map((line) => ({ start: line, end: line })),
      );
    },
    rest: () => planned.filter(({ lines }) => lines.length > 0),
  };
};
