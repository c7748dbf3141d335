// Shares the room of a search's reply among the definitions that the task names and the chunks that match it best.
import { Array as Arrays } from "effect";
import { type Placed, referencesIn } from "./calls.ts";
import type { RankedChunk } from "./chunk-ranks.ts";
import { type Document, type Span, wholeOf } from "./document.ts";
import { type Chunk, type Definition, holds, textOfLines, typeAround } from "./outline.ts";
import type { Lexicon } from "./question.ts";
import { bytesOf, condense, linesIn, linesOf, unbroken, wholeDefinition, worthFor } from "./quotes.ts";
import { shareOut, surroundings, wholeWithin } from "./surroundings.ts";
import { statementsIn } from "./statements.ts";
import { IMPORT, isInImport } from "./symbols.ts";

/** A chunk, with the lines that the task gives for its file. */
export interface Candidate {
  readonly document: Document;
  readonly chunk: Chunk;
  readonly lines: ReadonlyArray<number>;
}

/** A candidate with the logarithm of its odds. */
interface Likely extends Candidate {
  readonly odds: number;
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
const [HELPER, NEIGHBOUR] = [3, 2.5];
/** What a chunk loses for being imports or a constant of one line. */
const LOOSE = 3;
/** How much a file's role counts once more, and how much it counts that many of its chunks match alike. */
const [ROLE_WEIGHT, CROWDING_WEIGHT] = [0.3, 0.5];

/** In a tight room the best file gains this if it is at most so many times as large, since a reader would open it next. */
const [SMALL_FILE, SMALL_FILE_ROOMS] = [1.5, 4];

const LEADING_CHUNKS = 4;
const NEIGHBOUR_LINES = 4;
const MAX_TRIED = 80;

const logSum = (values: ReadonlyArray<number>) => {
  const most = values.reduce((a, b) => Math.max(a, b), -Infinity);
  return most + Math.log(values.reduce((sum, value) => sum + Math.exp(value - most), 0));
};

const charsOf = ({ lineOffsets }: Document, { start, end }: Span) =>
  (lineOffsets[end] ?? 0) - (lineOffsets[start - 1] ?? 0);

const isLoose = ({ owner }: Chunk) => !owner || (owner.kind === "value" && owner.line === owner.end);

/** Imports and short constants are quoted for their own sake only if nothing matches better. */
const isBoilerplate = ({ document, chunk }: Candidate) =>
  chunk.owner
    ? chunk.owner.kind === "value" && chunk.end - chunk.owner.line < 2
    : linesOf(chunk).some((line) => IMPORT.test(textOfLines(document, line)));

const calledIn = ({ document, chunk: { owner } }: Candidate) => {
  const references = owner?.kind === "function" ? referencesIn({ document, definition: owner }) : [];
  return new Set(references.filter(({ isCall }) => isCall).map(({ name }) => name));
};

const areNeighbours = ({ document, chunk }: Candidate, other: Candidate) =>
  document === other.document &&
  Math.max(chunk.start - other.chunk.end, other.chunk.start - chunk.end) <= NEIGHBOUR_LINES;

/** The chunks that are worth quoting, best first. */
export const likeliestChunks = (files: ReadonlyArray<ChunkedFile>, room: number): ReadonlyArray<Likely> => {
  const isTight = room < ROOM_FOR_UNBROKEN;
  const all = files
    .flatMap(({ document, lines, score, prior, chunks }, rank) => {
      const scores = chunks.map((chunk) => chunk.score - (chunks[0]?.score ?? 0));
      const base =
        score +
        ROLE_WEIGHT * Math.min(0, prior) -
        CROWDING_WEIGHT * logSum(scores) +
        (isTight && rank === 0 && document.text.length <= room * SMALL_FILE_ROOMS ? SMALL_FILE : 0);
      return chunks.map((chunk, at) => ({
        document,
        lines,
        chunk,
        odds: base + (scores[at] ?? 0) - (isLoose(chunk) ? LOOSE : 0),
      }));
    })
    .sort((a, b) => b.odds - a.odds);
  const namesakes = Map.groupBy(all, ({ chunk }) => chunk.owner?.name);
  /** What a task describes is often done by a helper or a neighbour that has fewer of its words. */
  const lentBy = (leaders: typeof all) => {
    const leading = leaders.map((leader) => ({ leader, called: calledIn(leader) }));
    const lentTo = (each: Candidate) =>
      leading.flatMap(({ leader, called }) => {
        const { owner } = each.chunk;
        const isHelper = owner?.kind === "function" && owner !== leader.chunk.owner && called.has(owner.name);
        return [
          ...(isHelper ? [leader.odds - HELPER - Math.log(namesakes.get(owner.name)?.length ?? 1)] : []),
          ...(leader.chunk !== each.chunk && areNeighbours(leader, each) ? [leader.odds - NEIGHBOUR] : []),
        ];
      });
    return all.map((each) => ({ ...each, odds: logSum([each.odds, ...lentTo(each)]) })).sort((a, b) => b.odds - a.odds);
  };
  // The second round reaches the helpers of helpers.
  return lentBy(lentBy(all.slice(0, LEADING_CHUNKS)).slice(0, isTight ? LEADING_CHUNKS : LEADING_CHUNKS * 3))
    .slice(0, MAX_TRIED)
    .filter((each, at, [best]) => at === 0 || (best && each.odds > best.odds - QUOTED_WITHIN && !isBoilerplate(each)));
};

export interface Planned {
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

/** So many of the best units come without a gap, each if it takes at most this share of the room that is left. */
const [UNBROKEN_UNITS, UNBROKEN_SHARE] = [3, 0.55];
/** In less room than this, a function without its comments leaves more for the next. */
const ROOM_FOR_UNBROKEN = 3500;
/** In that much room, a later chunk is quoted only if this share of its code fits. */
const WORTHWHILE_PART = 0.3;

/** With room to spare, a function of this size is completed, and a type comes whole for its best member. */
const [SHORT_FUNCTION_BYTES, WHOLE_TYPE_BYTES] = [1300, 3500];
/** A question of more words than this is about more than the type that it names. */
const NAME_WORDS = 3;

/** The best function comes whole, before anything else, if it takes at most this share of the room. */
const BEST_SHARE = 0.78;
/** Once so many bytes are quoted, a chunk must lie this near the best, since a large room is only a ceiling. */
const [AMPLE_BYTES, AMPLE_WITHIN] = [5000, 3.5];

/** The share of the room for the code around rare terms, and the most for a lone such line outside the best matches. */
const [RARE_SHARE, RARE_LINE_BYTES] = [0.6, 450];
/** A function with a rare term comes whole if it takes at most this many times its share. */
const NEARLY = 1.5;
/** All the best file's code is quoted if it takes at most this share, and has so many of the first few matches. */
const [WHOLE_FILE_SHARE, WHOLE_FILE_MATCHES, FIRST_MATCHES] = [0.7, 3, 6];

/** All the code of the best file if it is small and has several of the best matches. */
const smallBestFile = (close: ReadonlyArray<Candidate>, room: number): ReadonlyArray<Planned> => {
  const document = close[0]?.document;
  const matches = close.slice(0, FIRST_MATCHES).filter((each) => each.document === document);
  if (!document || matches.length < WHOLE_FILE_MATCHES || document.text.length > room * SMALL_FILE_ROOMS) return [];
  const code = linesIn(
    document,
    statementsIn(document, wholeOf(document)).filter(({ start }) => !isInImport(document, start)),
  );
  if (bytesOf(document, code) > room * WHOLE_FILE_SHARE) return [];
  const byOwner = Map.groupBy(code, (line) =>
    document.outline.find((each) => each.kind !== "value" && holds(each, line)),
  );
  return Array.from(byOwner, ([owner, lines]) => ({ document, owner, lines }));
};

/** What is quoted whatever the ranking says. */
export interface Owed {
  /** The definitions that the task names. */
  readonly named: ReadonlyArray<Placed>;
  /** The lines that have a term which the index cannot hold, such as `Q{`. */
  readonly literal: ReadonlyArray<Planned>;
  /** The lines that have a term which is rare in the source, by the definition that they stand in. */
  readonly rare: ReadonlyArray<Planned>;
}

/** Chooses the lines to quote in `room` bytes. `headingBytes` is what a quote of some lines costs beside them. */
export const planQuotes = (
  lexicon: Lexicon,
  leader: Candidate | undefined,
  close: ReadonlyArray<Likely>,
  { named, literal, rare }: Owed,
  room: number,
  headingBytes: (document: Document, quoted: Chunk) => number,
) => {
  const planned: Array<Planned> = [];
  let left = room;

  /** False if the lines add nothing or do not fit. */
  const addLines = ({ document, owner, lines: all }: Planned, isOwed = false) => {
    const known = new Set(planned.flatMap((each) => (each.document.path === document.path ? each.lines : [])));
    const lines = all.filter((line) => !known.has(line));
    const [start = 0, end = 0] = [lines[0], lines.at(-1)];
    const cost = bytesOf(document, lines) + headingBytes(document, { start, end, owner });
    if (lines.length === 0 || (cost > left && !isOwed)) return false;
    left -= cost;
    planned.push({ document, owner, lines });
    return true;
  };

  const addRare = () => {
    const around = shareOut(rare, Math.min(left, room * RARE_SHARE), ({ document, owner, lines: own }, most) => {
      const isLikely = close
        .slice(0, FIRST_MATCHES)
        .some((each) => each.document.path === document.path && own.some((line) => holds(each.chunk, line)));
      const share = isLikely ? most : Math.min(most, RARE_LINE_BYTES * own.length ** 2);
      const heading = headingBytes(document, { start: own[0] ?? 0, end: own.at(-1) ?? 0, owner });
      const whole = owner?.kind === "function" && wholeWithin({ document, definition: owner }, share * NEARLY);
      const lines =
        whole && own.every((line) => whole.includes(line)) ? whole : surroundings(document, own, share - heading);
      return { lines, cost: heading + bytesOf(document, lines) };
    });
    const blocks = rare.map((site) => ({ ...site, lines: around.get(site) ?? site.lines }));
    // A block that does not fit leaves the lines themselves.
    for (const each of [...blocks, ...rare]) addLines(each);
  };

  /** Functions that have their lines already, and are not yet counted among the units. */
  const reserved = new Set<Definition | undefined>();
  const reserve = ({ document, chunk: { owner } }: Candidate) => {
    if (owner?.kind !== "function" || owner.end - owner.line > room) return;
    const lines = unbroken(document, owner);
    if (bytesOf(document, lines) <= room * BEST_SHARE && addLines({ document, owner, lines })) reserved.add(owner);
  };

  let units = 0;
  const addUnit = (unit: Planned, isOwed: boolean) => {
    const wasReserved = reserved.delete(unit.owner);
    if (addLines(unit, isOwed) || wasReserved) units++;
  };

  const add = ({ document, chunk, lines: given }: Candidate, bytes: number, isOwed: boolean) => {
    const type = typeAround(chunk.owner);
    const isSmall = (each: Definition | undefined) => each && charsOf(document, each) <= WHOLE_TYPE_BYTES;
    const mayBeUnbroken = units < UNBROKEN_UNITS && room >= ROOM_FOR_UNBROKEN;
    for (const owner of mayBeUnbroken ? [units === 0 && isSmall(type) ? type : undefined, chunk.owner] : []) {
      const lines =
        owner && charsOf(document, { start: owner.line, end: owner.end }) <= left ? unbroken(document, owner) : [];
      const fits = lines.length > 0 && bytesOf(document, lines) <= Math.max(bytes, left * UNBROKEN_SHARE);
      if (fits) return addUnit({ document, owner, lines }, isOwed);
    }
    const part = type && charsOf(document, type) <= Math.min(bytes, SMALL_TYPE_BYTES) ? wholeDefinition(type) : chunk;
    const lines = condense(document, part, bytes - headingBytes(document, part), worthFor(lexicon, document, given));
    const isSliver = () => lines.length < WORTHWHILE_PART * condense(document, part, Infinity, () => 0).length;
    if (!isOwed && room >= ROOM_FOR_UNBROKEN && units >= UNBROKEN_UNITS && isSliver()) return;
    addUnit({ document, owner: part.owner, lines }, isOwed);
  };

  for (const each of literal) addLines(each, true);
  if (leader) reserve(leader);
  const isIn = ({ document, definition }: Placed, candidate: Candidate) =>
    candidate.document.path === document.path && holds(definition, candidate.chunk.end);
  const isLargeType = ({ document, definition }: Placed) =>
    definition.kind === "type" && charsOf(document, definition) > SMALL_TYPE_SHARE * room;
  // In a long task, a large type is quoted well enough by its members that match.
  const hasMember = (each: Placed) => close.slice(0, UNBROKEN_UNITS).some((candidate) => isIn(each, candidate));
  const owed = named.filter((each) => !(isLargeType(each) && lexicon.question.isLong && hasMember(each)));
  for (const each of owed) {
    const asksForMore = lexicon.question.concepts.filter(({ isGuess }) => !isGuess).length > NAME_WORDS;
    const isSubject =
      !lexicon.question.isLong &&
      !(asksForMore && isLargeType(each)) &&
      close.slice(0, 1).some((best) => isIn(each, best));
    const share = isSubject ? 1 : isLargeType(each) ? 0 : NAMED_SHARE;
    const lines = close.find((candidate) => isIn(each, candidate))?.lines ?? [];
    const bytes = Math.max(MIN_QUOTE_BYTES, Math.min(left, (room * share) / owed.length));
    add({ document: each.document, chunk: wholeDefinition(each.definition), lines }, bytes, true);
  }
  addRare();
  for (const part of smallBestFile(close, Math.min(room, left / WHOLE_FILE_SHARE))) addLines(part);
  for (const candidate of close) {
    if (left < MIN_QUOTE_BYTES) break;
    if (room - left > AMPLE_BYTES && candidate.odds < (close[0]?.odds ?? 0) - AMPLE_WITHIN) break;
    if (left < MIN_PART_BYTES && charsOf(candidate.document, candidate.chunk) > left && units > 0) continue;
    const share = close.length === 1 ? left : Math.min(MOST_BYTES, Math.max(LEAST_BYTES, left * CHUNK_SHARE));
    add(candidate, Math.min(left, share), planned.length === 0 || (units === 0 && rare.length === 0));
  }
  // A reader who gets a part of the right function asks for the rest of it.
  const begun = [
    ...close.slice(0, FIRST_MATCHES).map(({ document, chunk: { owner } }) => ({ document, owner })),
    ...rare,
  ];
  const functions = begun.flatMap(({ document, owner }) =>
    owner?.kind === "function" ? [{ document, definition: owner }] : [],
  );
  const distinct = Arrays.dedupeWith(
    functions,
    (a, b) => a.document.path === b.document.path && a.definition.line === b.definition.line,
  );
  for (const [at, each] of room >= ROOM_FOR_UNBROKEN ? distinct.entries() : []) {
    const lines = wholeWithin(each, at < UNBROKEN_UNITS ? room * BEST_SHARE : SHORT_FUNCTION_BYTES);
    if (lines) addLines({ document: each.document, owner: each.definition, lines });
  }

  const asLines = (document: Document, lines: ReadonlyArray<number>) =>
    linesIn(
      document,
      lines.map((line) => ({ start: line, end: line })),
    );

  return {
    /** A span together with every planned function or type that reaches into it. */
    around(document: Document, span: Span): Span {
      const reaching = planned.filter(
        ({ document: { path }, owner, lines }) =>
          path === document.path && owner && lines.some((line) => holds(span, line)),
      );
      const lines = reaching.flatMap((each) => each.lines);
      return { start: Math.min(span.start, ...lines), end: Math.max(span.end, ...lines) };
    },
    /** The planned lines inside a span, which are then no longer planned. */
    take(document: Document, span: Span) {
      const own = planned.filter((each) => each.document.path === document.path);
      const taken = own.flatMap(({ lines }) => lines.filter((line) => holds(span, line)));
      for (const each of own) each.lines = each.lines.filter((line) => !holds(span, line));
      return asLines(document, taken);
    },
    /** What has not been taken, with the lines of one definition together. */
    rest: () =>
      [
        ...Map.groupBy(
          planned.filter(({ lines }) => lines.length > 0),
          ({ document, owner, lines }) => `${document.path} ${owner?.line ?? -(lines[0] ?? 0)}`,
        ).values(),
      ].flatMap(([first, ...more]) =>
        first
          ? [
              {
                ...first,
                lines: asLines(
                  first.document,
                  [first, ...more].flatMap(({ lines }) => lines),
                ),
              },
            ]
          : [],
      ),
  };
};
