import { Effect } from "effect";
import type { Readings } from "../../domain/tables/grammar/readings.ts";
import { amongReadings } from "../../domain/tables/model/draft.ts";
import { ownPlan } from "../../domain/tables/model/own-plan.ts";
import { planPrompt } from "../../domain/tables/model/prompt.ts";
import { withoutArithmetic } from "../../domain/tables/model/prose.ts";
import { AttemptFailed } from "../../services/ollama.ts";
import { explain } from "../pipeline/explain.ts";
import type { Strategy } from "../pipeline/job.ts";
import { thoroughly } from "../pipeline/thorough.ts";
import type { ScannedTable } from "./passes.ts";
import { computed } from "./results.ts";

/** The longest header that is quoted, with its location. */
const HEADER_CHARS = 800;

const explainRows = explain(
  "These are only some rows of a table. Answer from what they say. Never count or calculate.",
);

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

/** Work on each row's words, which no plan does. */
const JUDGES_ROWS =
  /\b(?:classify|categori[sz]e|translate|sentiment|(?:label|tag|rate|summari[sz]e) (?:all|each|every))\b/i;

const unverified = (message: string) => new AttemptFailed({ code: "unverified", message });

/** The model reads rows, for a question that computes nothing. */
export const askOfRows = (table: ScannedTable, thorough: boolean) => (thorough ? readEveryRow(table) : readRows);

/** The model writes a plan, code checks it against the question and runs it, and code words the answer. */
export const askForPlan = (table: ScannedTable, { plans, gaps, unknown }: Readings, thorough: boolean): Strategy =>
  Effect.fnUntraced(function* (attempt) {
    if (thorough && JUDGES_ROWS.test(attempt.task)) return yield* readEveryRow(table)(attempt);
    const { scan } = table;
    const brief = gaps
      ? ownPlan(
          gaps,
          scan.mentions.map(({ column }) => column),
        )
      : amongReadings(plans);
    const draft = yield* attempt.chat(planPrompt(attempt.task, scan, brief, attempt.promptChars));
    if (draft.action === "decline" && (thorough || gaps?.foreign)) return yield* askOfRows(table, thorough)(attempt);
    const plan =
      draft.action === "decline" ? "The model found no plan that answers the question." : brief.accept(draft);
    if (typeof plan === "string") return yield* unverified(plan);
    const result = yield* Effect.mapError(computed(table, plan, "model"), ({ message }) => unverified(message));
    return {
      ...result,
      facts: { ...result.facts, no_figure: "" },
      // The figures are exact; that the plan is what the question meant is the model's word.
      confidence: "medium",
      uncertainties: unknown ? [`Only the model read ${unknown}: check the plan.`] : [],
      seen: scan.profile.rows + 1,
    };
  });
