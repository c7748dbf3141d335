import { Effect } from "effect";
import { chosenPlan, planPrompt } from "../../domain/tables/model/prompt.ts";
import { withoutArithmetic } from "../../domain/tables/model/prose.ts";
import type { Plan } from "../../domain/tables/plan/plan.ts";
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

const unverified = (message: string) => new AttemptFailed({ code: "unverified", message });

/** The model reads rows, for a question that computes nothing. */
export const askOfRows = (table: ScannedTable, thorough: boolean) => (thorough ? readEveryRow(table) : readRows);

/** The model writes a plan, which code runs and words only if it is one of the question's `readings`. */
export const askForPlan = (table: ScannedTable, readings: ReadonlyArray<Plan>): Strategy =>
  Effect.fnUntraced(function* ({ task, promptChars, chat }) {
    const plan = chosenPlan(yield* chat(planPrompt(task, table.scan, readings, promptChars)), readings);
    if (!plan) return yield* unverified("The model wrote no plan that the question's words allow.");
    const result = yield* Effect.mapError(computed(table, plan, "model"), ({ message }) => unverified(message));
    // The figures are exact; that the plan is what the question meant is the model's word.
    return { ...result, confidence: "medium", seen: table.scan.profile.rows + 1 };
  });
