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

/** One entry of a reply's `evidence`. */
export interface Evidence extends Location {
  /** How often the same thing occurs in the source, when more than once. */
  readonly count?: number | undefined;
  /** What our code says of the entry, such as "deleted, 150000 lines". Never a quote, never the model's. */
  readonly note?: string | undefined;
  /** A slice of the source's text; a cut is marked with `…`. */
  readonly text?: string | undefined;
}

/** The one currency between the stages of the pipeline. */
export interface Passage extends Evidence {
  /** Empty for an entry that is only a location or a note. */
  readonly text: string;
  /** Above zero when the passage answers the query. Others fill the prompt and later pages, not the first reply. */
  readonly score: number;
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

/** Equal for two passages that are the same piece of the same source. */
export const identityOf = Fn.memoize(
  ({ path, start, end, page, text }: Passage) =>
    `${path ?? ""}:${page ?? ""}:${start ?? ""}-${end ?? ""}:${hash("sha1", text, "base64url")}`,
);

export const jsonBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** What a passage costs in a reply when it is quoted whole, its comma included. */
export const entryBytes = (entry: Evidence) => jsonBytes(evidenceOf(entry)) + 1;

/** `src/range.ts:41-43`, `report.pdf p.7` or `lines 3-9`. */
export const describeLocation = ({ path, start, end, page }: Location) => {
  if (page !== undefined) return `${path ?? ""} p.${page}`.trim();
  if (start === undefined) return path ?? "";
  const lines = end === undefined || end === start ? `${start}` : `${start}-${end}`;
  return path === undefined ? `line${lines.includes("-") ? "s" : ""} ${lines}` : `${path}:${lines}`;
};
