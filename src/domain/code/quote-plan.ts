// Shares the room of a search's reply among the definitions that the task names and the chunks that match it best.
import { entryBytes } from "../reply/passage.ts";
import type { Placed } from "./calls.ts";
import type { Document, Span } from "./document.ts";
import { type Chunk, type Definition, holds } from "./outline.ts";
import type { Lexicon } from "./question.ts";
import { bytesOf, condense, wholeDefinition, worthFor } from "./quotes.ts";

export interface Candidate {
  readonly document: Document;
  readonly chunk: Chunk;
  /** The lines that the task gives with its path. */
  readonly lines: ReadonlyArray<number>;
  /** The logarithm of the odds that it is the one wanted. */
  readonly odds: number;
}

interface Planned {
  readonly document: Document;
  readonly owner: Definition | undefined;
  lines: ReadonlyArray<number>;
}

export const TUNE = { share: 0.4, least: 350, most: 2500, within: 6, named: 0.4, min: 120, bend: 0 };

/** `candidates` come best first. One that `isLocated` has its heading paid for. */
export const planQuotes = (
  lexicon: Lexicon,
  candidates: ReadonlyArray<Candidate>,
  named: ReadonlyArray<Placed>,
  room: number,
  isLocated: (candidate: Candidate) => boolean,
) => {
  const planned: Array<Planned> = [];
  let left = room;

  const add = (candidate: Candidate, bytes: number, isOwed: boolean) => {
    const { document, chunk } = candidate;
    const known = new Set(planned.flatMap((each) => (each.document.path === document.path ? each.lines : [])));
    const worth = worthFor(lexicon, document, candidate.lines);
    const lines = condense(document, chunk, bytes, worth).filter((line) => !known.has(line));
    const hasHeading = isLocated(candidate) && lines.every((line) => holds(chunk, line));
    const heading = hasHeading ? 0 : entryBytes({ path: document.path, ...chunk, symbol: chunk.owner?.symbol });
    const cost = bytesOf(document, lines) + heading + QUOTE_FRAME_BYTES;
    if (lines.length === 0 || (cost > left && !isOwed)) return;
    left -= cost;
    planned.push({ document, owner: chunk.owner, lines });
  };

  const [best] = candidates;
  const close = candidates.filter(({ odds }) => best && odds > best.odds - TUNE.within).slice(0, MAX_TRIED);
  const isIn = ({ document, definition }: Placed, candidate: Candidate) =>
    candidate.document.path === document.path && holds(definition, candidate.chunk.end);
  const owed = named.filter(
    (each) =>
      !(
        each.definition.kind === "type" &&
        lexicon.question.isLong &&
        close.slice(0, 3).some((candidate) => isIn(each, candidate))
      ),
  );
  for (const each of owed) {
    // A task that is nothing but the name has its definition first, and wants it whole.
    const isSubject = best !== undefined && isIn(each, best) && !lexicon.question.isLong;
    const share = isSubject ? 1 / owed.length : each.definition.kind === "type" ? 0 : TUNE.named / owed.length;
    const lines = candidates.find((candidate) => isIn(each, candidate))?.lines ?? [];
    add(
      { ...each, chunk: wholeDefinition(each.definition), lines, odds: 0 },
      Math.max(TUNE.min, Math.min(left, room * share) - 100),
      true,
    );
  }
  for (const candidate of close) {
    if (left < TUNE.min) break;
    const isAlone = close.length === 1;
    const bytes = Math.min(
      left - QUOTE_FRAME_BYTES,
      isAlone ? left : Math.min(TUNE.most, Math.max(TUNE.least, left * TUNE.share)),
    );
    add(candidate, bytes, planned.length === 0);
  }

  return {
    /** The planned lines inside a span, which are then no longer planned. */
    take(document: Document, span: Span) {
      const own = planned.filter((each) => each.document.path === document.path);
      const taken = own.flatMap(({ lines }) => lines.filter((line) => holds(span, line)));
      for (const each of own) each.lines = each.lines.filter((line) => !holds(span, line));
      return taken.sort((a, b) => a - b);
    },
    rest: () => planned.filter(({ lines }) => lines.length > 0),
  };
};

const MAX_TRIED = 60;
/** A quote's field in JSON, and the marks at its edges. */
const QUOTE_FRAME_BYTES = 25;
