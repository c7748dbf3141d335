import type { Query } from "../reply/selection.ts";
import { csvParser } from "./parse/csv.ts";
import { jsonLinesParser } from "./parse/json-lines.ts";
import { type Profile, profiler } from "./profile/profile.ts";
import { type Mention, mentionsOf } from "./question/mentions.ts";
import type { RowSink, Shape } from "./row.ts";
import { type RankedRow, rowRanker } from "./question/row-ranker.ts";

/** A `sheet` is the CSV that a workbook's sheet is turned into, a line for each of its rows. */
export type Syntax = "delimited" | "json_lines" | "sheet";

/** A pure fold over a table's text. */
export interface Pass<A> {
  push(chunk: string): void;
  finish(): A;
}

/** The first pass over a table: what is true of it, and the rows that a query is about. */
export interface Scan {
  readonly profile: Profile;
  readonly mentions: ReadonlyArray<Mention>;
  readonly ranked: ReadonlyArray<RankedRow>;
}

const BEST_ROWS = 40;

export const passOver = <A>(syntax: Syntax, sink: RowSink & { finish(shape: Shape): A }): Pass<A> => {
  const parser =
    syntax === "json_lines"
      ? jsonLinesParser(sink)
      : csvParser(sink, syntax === "sheet" ? { delimiter: ",", newline: "\n" } : undefined);
  return { push: (chunk) => parser.push(chunk), finish: () => sink.finish(parser.end()) };
};

/** With a `known` profile, it only searches. */
export const scanner = (syntax: Syntax, query: Query, known?: Profile): Pass<Scan> => {
  const profiles = profiler();
  const ranker = rowRanker(query, { mayBeLog: syntax === "json_lines" });
  return passOver(syntax, {
    row(row) {
      if (!known) profiles.row(row);
      ranker.add(row);
    },
    aside: ranker.add,
    finish(shape) {
      const profile = known ?? profiles.finish(shape);
      const ranked = ranker.finish();
      const bestRows = ranked.slice(0, BEST_ROWS).flatMap(({ row, score }) => (score > 0 ? [row] : []));
      return { profile, mentions: mentionsOf(profile.columns, query, bestRows), ranked };
    },
  });
};
