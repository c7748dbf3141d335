import type { Contents } from "../logs/baseline.ts";
import type { Window } from "../logs/log-time.ts";
import type { Facts } from "./facts.ts";
import type { Passage } from "./passage.ts";
import type { ReplyFormat } from "./reply.ts";

export type { Facts };

/** What a selector is asked for. */
export interface Query {
  /** Empty when the caller gave none. */
  readonly task: string;
  /** Words or phrases that the caller expects in the answer. */
  readonly terms: ReadonlyArray<string>;
  /** Pages or slides to quote whole, such as "3-5,9". */
  readonly pages?: string | undefined;
  /** The most passages to return: tens for one reply, thousands for `thorough` and late pages of `expand`. */
  readonly limit: number;
  /** The model is to read every passage. */
  readonly thorough?: boolean | undefined;
  /** The bytes that the reply has for evidence, as `entryBytes` counts them. */
  readonly budget: number;
  /** For a log: the times to read, and the lines of a good run to compare it with. */
  readonly window?: Window | undefined;
  readonly baseline?: Contents | undefined;
  /** How the reply is written, for a reader that plans its room closely. JSON if absent. */
  readonly format?: ReplyFormat | undefined;
}

/** How a reply shares its room among the passages. */
export interface Layout {
  /** This many of the best are quoted even if they must be cut. The others are quoted whole or not at all. */
  readonly quoted: number;
  /** Room is kept so that at least this many are named, the late ones without text. */
  readonly located: number;
  /** No more are named, though there be room. The others are still shown to the model, and by `expand`. */
  readonly most?: number;
  /** A passage worth less than this share of the best one is not quoted, unless it is `needed`. */
  readonly floor?: number;
  /** Passages with no score wait for `expand`, even where all would fit. */
  readonly scoredOnly?: boolean;
  /** The order has a meaning, as in a chain of calls. It is kept, and the reply ends at the first needed part that does not fit. */
  readonly inSequence?: boolean;
}

/** How many of each thing, by its name in the plural. */
export type Counts = Readonly<Record<string, number>>;

/** Facts that depend on which passages were quoted or shown to the model, such as the files that nobody reviewed. */
export interface Coverage {
  /** The most that `describe` returns, as JSON. */
  readonly bytes: number;
  /** `seen` are those that were `quoted` or shown to the model. */
  describe(seen: ReadonlyArray<Passage>, quoted?: ReadonlyArray<Passage>): Facts;
}

/** What code found in the input, before any model. */
export interface Selection {
  /** What happened, for the first line of the text reply: "failed: 2 tests, 1 cause". It has no full stop. */
  readonly headline?: string | undefined;
  /** Added to the headline when every `needed` passage is shown: "All source changes are shown". */
  readonly whenComplete?: string | undefined;
  /** Best first, at most `limit`. A passage is best kept under about 1,200 bytes. */
  readonly passages: ReadonlyArray<Passage>;
  /** How many passages the whole input has. */
  readonly total: number;
  readonly inputBytes: number;
  /** Short sentences on what was not or could not be read; they become `uncertainties`. */
  readonly notes?: ReadonlyArray<string> | undefined;
  /** Counts, beside that of passages, for the reply's `omitted`. */
  readonly omitted?: Counts | undefined;
  readonly facts?: Facts | undefined;
  readonly coverage?: Coverage | undefined;
  readonly layout?: Layout | undefined;
}

/** A pure fold over lines that keeps a bounded set of candidates, so that size costs time and not memory. */
export interface LineSelector<Result = Selection> {
  /** A very long line arrives in pieces, each with the same number. */
  step(line: string, number: number): void;
  finish(inputBytes: number): Result;
}
