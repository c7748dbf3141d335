import { hash } from "node:crypto";
import { Function as Fn } from "effect";

/** Where a passage stands in its source. Lines and pages count from 1. */
export interface Location {
  /** Relative to its root, with forward slashes; absent for inline text. */
  readonly path?: string | undefined;
  readonly start?: number | undefined;
  readonly end?: number | undefined;
  readonly page?: number | undefined;
  /** The function, class or heading that the passage belongs to. */
  readonly symbol?: string | undefined;
}

/** In `lines`: this line of the text is our own mark for lines that were left out. It is `…`, or `… why`. */
export const GAP = 0;

/** For each line of a text, its number in the source. `null` is a quoted line that has none, such as a removed one. */
export type LineNumbers = ReadonlyArray<number | null>;

/** One entry of a reply's `evidence`. */
export interface Evidence extends Location {
  /** How often the same thing occurs in the source, when more than once. */
  readonly count?: number | undefined;
  /** What our code says of the entry, such as "deleted, 150000 lines". Never a quote, never the model's. */
  readonly note?: string | undefined;
  /** A slice of the source's text; a cut is marked with `…`. */
  readonly text?: string | undefined;
  /** Not needed when the text is exactly the lines from `start` to `end`. The JSON reply leaves it out. */
  readonly lines?: LineNumbers | undefined;
}

/** Some text of a source, with the numbers of its lines. */
export interface Quote {
  readonly text: string;
  readonly lines?: LineNumbers | undefined;
}

/** A unit that a reader needs whole, such as a function or a diagnostic. The stages of the pipeline pass these on. */
export interface Passage extends Evidence {
  /** Empty for an entry that is only a location or a note. */
  readonly text: string;
  /** Its worth: above zero when it answers the query. Others fill the prompt and later pages, not the first reply. */
  readonly score: number;
  /** The answer is incomplete without it. If it does not fit, the reply says so and names the call that gets it. */
  readonly needed?: boolean | undefined;
  /** A shorter form that still makes sense alone, for when the whole does not fit. */
  readonly brief?: Quote | undefined;
  /** Its place in the reply, where that is neither its rank nor its place in its file, as in a story told in time. */
  readonly order?: number | undefined;
  /** The offset in `text` to keep in view when the passage must be cut; its start by default. */
  readonly focus?: number | undefined;
  /** Surrounding source text that the model is shown and the reply is not. */
  readonly context?: string | undefined;
}

/** A part of a source that a caller names. */
export type Range = Omit<Location, "symbol">;

export const evidenceOf = ({ path, start, end, page, symbol, count, note, text }: Evidence): Evidence => ({
  path,
  start,
  end,
  page,
  symbol,
  count,
  note,
  text: text || undefined,
});

/** A passage in its shorter form, if it has one. */
export const inBrief = (passage: Passage): Passage => ({ ...passage, ...passage.brief, brief: undefined });

export interface NumberedLine {
  readonly number: number | null;
  readonly text: string;
  /** What the lines left out just above this one are, such as "library frames". */
  readonly after?: string | undefined;
}

/** A quote of chosen lines, given in the source's order, with a mark for each gap between them. */
export const excerpt = (chosen: ReadonlyArray<NumberedLine>) => {
  const texts: Array<string> = [];
  const lines: Array<number | null> = [];
  let [start, end]: ReadonlyArray<number | undefined> = [];
  for (const { number, text, after } of chosen) {
    if (after !== undefined || (number !== null && end !== undefined && number > end + 1)) {
      texts.push(after ? `… ${after}` : "…");
      lines.push(GAP);
    }
    for (const part of text.split("\n")) {
      texts.push(part);
      lines.push(number);
    }
    [start, end] = [start ?? number ?? undefined, number ?? end];
  }
  return { start, end, text: texts.join("\n"), lines };
};

/** The number of each line of an entry's text. Where the numbers are not certain, there are none. */
export const numbersOf = ({ start, end = start, page, text = "", lines }: Evidence): LineNumbers => {
  const texts = text.split("\n");
  if (lines?.length === texts.length) return lines;
  const isExact = start !== undefined && page === undefined && end === start + texts.length - 1;
  return texts.map((_, at) => (isExact ? start + at : null));
};

/** Equal for two passages that are the same piece of the same source. */
export const identityOf = Fn.memoize(
  ({ path, start, end, page, text, note = "" }: Passage) =>
    `${path ?? ""}:${page ?? ""}:${start ?? ""}-${end ?? ""}:${hash("sha1", text || note, "base64url")}`,
);

/** Each passage once. Of two that are the same piece, the first stays, with its own score. */
export const eachOnce = (passages: ReadonlyArray<Passage>) =>
  [...Map.groupBy(passages, identityOf).values()].flatMap((same) => same.slice(0, 1));

export const jsonBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** What a passage costs in the JSON reply when it is quoted whole, its comma included. */
export const entryBytes = (entry: Evidence) => jsonBytes(evidenceOf(entry)) + 1;

/** `src/range.ts:41-43`, `report.pdf p.7` or `lines 3-9`. */
export const describeLocation = ({ path, start, end, page }: Location) => {
  if (page !== undefined) return `${path ?? ""} p.${page}`.trim();
  if (start === undefined) return path ?? "";
  const lines = end === undefined || end === start ? `${start}` : `${start}-${end}`;
  return path === undefined ? `line${lines.includes("-") ? "s" : ""} ${lines}` : `${path}:${lines}`;
};
