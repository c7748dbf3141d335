import type { Passage } from "./passage.ts";

/** What a selector is asked for. */
export interface Query {
  /** Empty when the caller gave none. */
  readonly task: string;
  /** Words or phrases that the caller expects in the answer. */
  readonly terms: ReadonlyArray<string>;
  /** The most passages to return: tens for one reply, thousands for `thorough` and late pages of `expand`. */
  readonly limit: number;
  /** The model is to read every passage. */
  readonly thorough?: boolean | undefined;
  /** The bytes that the reply has for evidence, as `entryBytes` counts them. */
  readonly budget: number;
}

/** How a reply shares its room among the passages. */
export interface Layout {
  /** Passages are cut around their focus so that at least this many have text. */
  readonly quoted: number;
  /** Room is kept so that at least this many are named, the late ones without text. */
  readonly located: number;
  /** No more are named, though there be room. The others are still shown to the model, and by `expand`. */
  readonly most?: number;
}

/**
 * Fields that code computed for the reply, such as `outcome` or `table`. Where they take too much room, the longest
 * list in them loses its tail, which is counted in `omitted` under the list's name and comes back through `expand`.
 */
export type Facts = Readonly<Record<string, unknown>>;

/** How many of each thing, by its name in the plural. */
export type Counts = Readonly<Record<string, number>>;

/** Facts that depend on which passages were quoted or shown to the model, such as the files that nobody reviewed. */
export interface Coverage {
  /** The most that `describe` returns, as JSON. */
  readonly bytes: number;
  describe(seen: ReadonlyArray<Passage>): Facts;
}

/** What code found in the input, before any model. */
export interface Selection {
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
