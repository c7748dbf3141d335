import { Effect } from "effect";
import {
  agree,
  isLacking,
  sqlPrompts,
  takesOtherColumn,
  withoutArithmetic,
} from "../../domain/tables/model-prompts.ts";
import { sketchText } from "../../domain/tables/profile.ts";
import { queryFact, remarkTexts } from "../../domain/tables/result.ts";
import type { Source } from "../../services/fs.ts";
import { Tables } from "../../services/tables.ts";
import { explain, unverified } from "../pipeline/explain.ts";
import type { Strategy } from "../pipeline/job.ts";
import { thoroughly } from "../pipeline/thorough.ts";

/** The longest header that is quoted, with its location. */
const HEADER_CHARS = 800;

const explainRows = explain({
  manner: "point",
  goal: "These are only some rows of a table. Answer from what they say. Never count or calculate.",
});

const readRows: Strategy = (attempt) => Effect.map(explainRows(attempt), withoutArithmetic);

/** Every row, a batch at a time, each batch under the first passage, which is the header. */
const readEveryRow: Strategy = (whole) => {
  const header = whole.selection.passages.slice(0, 1).filter(({ text }) => !text.startsWith("{"));
  const readBatch: Strategy = ({ selection, promptChars, ...batch }) => {
    const passages = [...new Set([...header, ...selection.passages])];
    const attempt = { ...batch, selection: { ...selection, passages }, promptChars: promptChars + HEADER_CHARS };
    return Effect.map(readRows(attempt), (answer) => ({ ...answer, seen: selection.passages.length }));
  };
  return thoroughly(readBatch)(whole);
};

/** The model reads rows, for a question that computes nothing. */
export const askOfRows = (thorough: boolean) => (thorough ? readEveryRow : readRows);

/** The model writes a query, which is fenced like any other. It is shown if a second one gives the same result. */
export const askForSql = (sources: ReadonlyArray<Source>, mayWantProse: boolean): Strategy =>
  Effect.fnUntraced(function* (attempt) {
    const tables = yield* Tables;
    const sketches = yield* tables.sketches(sources);
    const [first, second] = sqlPrompts(attempt.task, sketchText(sketches, attempt.promptChars));
    const { missing, sql } = yield* attempt.chat(first);
    if (sql.trim() === "" || isLacking(missing, sketches))
      return yield* mayWantProse
        ? readRows(attempt)
        : unverified("The model found no query that answers the question.");
    if (takesOtherColumn(sql, attempt.task))
      return yield* unverified("The model's query uses a column that the question does not name.");
    const result = yield* tables.query(sources, sql);
    if ("failure" in result) return yield* unverified(`The model's query failed: ${result.failure}`);
    if (result.tables.length === 0 || result.matched === 0)
      return yield* unverified("The model's query matched no row.");
    const other = yield* tables.query(sources, (yield* attempt.chat(second)).sql);
    if ("failure" in other || !agree(result, other))
      return yield* unverified("Asked in another way, the model wrote a query with another result.");
    return {
      facts: { query: queryFact(result, "model"), no_figure: "" },
      passages: [],
      // The figures are exact. That the query is what the question meant is the model's word.
      confidence: "medium",
      uncertainties: ["Check that the local model's SQL is what you asked.", ...remarkTexts(result.remarks)],
      seen: attempt.selection.total,
    };
  });
