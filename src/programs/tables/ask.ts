import { Effect } from "effect";
import type { Answer } from "../../domain/reply/answer.ts";
import { passagesOf } from "../../domain/tables/reply/evidence.ts";
import { doubtsAbout } from "../../domain/tables/model/doubts.ts";
import { agree, type Outcome } from "../../domain/tables/plan/execute.ts";
import { listsRows, type Plan } from "../../domain/tables/plan/plan.ts";
import { planOf, planPrompt } from "../../domain/tables/model/prompt.ts";
import { queryFact, sentenceOf } from "../../domain/tables/reply/report.ts";
import { withoutArithmetic } from "../../domain/tables/model/prose.ts";
import { focusWords } from "../../domain/text/words.ts";
import { AttemptFailed } from "../../services/ollama.ts";
import { explain } from "../pipeline/explain.ts";
import type { Strategy } from "../pipeline/job.ts";
import { thoroughly } from "../pipeline/thorough.ts";
import { originOf, runPlan, type ScannedTable } from "./passes.ts";

/** The longest header that is quoted, with its location. */
const HEADER_CHARS = 800;

/** Beside a figure, rows only show what the filter let through. */
const EXAMPLE_ROWS = 3;
/** Work on each row's words, which no plan does. */
const JUDGES_ROWS =
  /\b(?:classify|categori[sz]e|translate|sentiment|(?:label|tag|rate|summari[sz]e) (?:all|each|every))\b/i;

/** The header and the rows that a plan matched; if it matched none, the rows that come closest. */
export const evidenceFor = (table: ScannedTable, plan: Plan, { rows }: Outcome) => {
  const shown = listsRows(plan) ? Infinity : plan.filter.length > 0 ? EXAMPLE_ROWS : 1;
  const matched = rows.map((row, at) => ({ row, score: at < shown ? 1 : 0 }));
  return passagesOf(table.scan, rows.length > 0 ? matched : table.scan.ranked, originOf(table));
};

const answerOf = (table: ScannedTable, plan: Plan, author: "model" | "caller", outcome: Outcome): Answer => ({
  text: sentenceOf(plan, outcome),
  facts: { query: queryFact(plan, author, outcome) },
  passages: evidenceFor(table, plan, outcome),
  // The figures are exact; that the plan is what the question meant is the model's word.
  confidence: author === "model" ? "medium" : "high",
  seen: table.scan.profile.rows + 1,
});

/** For a plan that the caller wrote there is nothing to ask. */
export const alreadyRun =
  (table: ScannedTable, plan: Plan, outcome: Outcome): Strategy =>
  () =>
    Effect.succeed(answerOf(table, plan, "caller", outcome));

const explainRows = explain(
  "These are only some rows of a table. Answer from what they say. Never count or calculate.",
);

/** For what no plan answers, such as why a logged job failed. */
const readRows: Strategy = (attempt) => Effect.map(explainRows(attempt), withoutArithmetic);

/** Every row, a batch at a time, each batch under the header. */
const readEveryRow =
  ({ scan }: ScannedTable): Strategy =>
  (whole) => {
    const header = scan.profile.header ? whole.selection.passages.slice(0, 1) : [];
    const readBatch: Strategy = ({ selection, promptChars, ...batch }) => {
      const passages = [...new Set([...header, ...selection.passages])];
      const attempt = { ...batch, selection: { ...selection, passages }, promptChars: promptChars + HEADER_CHARS };
      return Effect.map(readRows(attempt), (answer) => ({ ...answer, seen: selection.passages.length }));
    };
    return thoroughly(readBatch)(whole);
  };

const unverified = (message: string) => new AttemptFailed({ code: "unverified", message });

/**
 * The model writes a plan, code checks it against the question and runs it, and code words the answer.
 * `known` is the result of a plan that code made from every word of the question.
 */
export const askTable = (table: ScannedTable, thorough: boolean, known?: Outcome): Strategy =>
  Effect.fnUntraced(function* (attempt) {
    const { task, promptChars, chat } = attempt;
    const { mentions } = table.scan;
    const read = thorough ? readEveryRow(table) : readRows;
    const needsNoPlan = focusWords(task).length === 0 || mentions.length === 0 || (thorough && JUDGES_ROWS.test(task));
    if (needsNoPlan) return yield* read(attempt);
    const draft = yield* chat(planPrompt(task, table.scan, promptChars));
    if (draft.action === "read") return yield* read(attempt);

    const plan = planOf(draft);
    const [doubt] = doubtsAbout(plan, task, mentions);
    if (doubt !== undefined) return yield* unverified(doubt);
    const outcome = yield* Effect.mapError(runPlan(table, plan), ({ message }) => unverified(message));
    if (known && !agree(known, outcome))
      return yield* unverified("The model's plan disagrees with the question's own words.");
    return answerOf(table, plan, "model", outcome);
  });
