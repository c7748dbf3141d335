import { Effect, Equal } from "effect";
import { executor, knownOutcome, type Outcome } from "../../domain/tables/plan/execute.ts";
import { listsRows, type Plan } from "../../domain/tables/plan/plan.ts";
import { passagesOf } from "../../domain/tables/reply/evidence.ts";
import { profileBeside } from "../../domain/tables/reply/facts.ts";
import { type Author, queryFact, sentenceOf } from "../../domain/tables/reply/report.ts";
import { passOver } from "../../domain/tables/scan.ts";
import { InputError } from "../../services/fs.ts";
import { originOf, runPass, type ScannedTable } from "./passes.ts";

const CONTESTED = "Which one leads depends on whether the total, the average or the extreme is meant.";

/** The header, then the rows that a plan lists, or one that shows what its filter let through or has its extreme. */
const evidenceFor = (table: ScannedTable, plan: Plan, { rows, matched }: Outcome) => {
  const hasExample = plan.filter.length > 0 || plan.aggregate.some(({ fn }) => fn === "min" || fn === "max");
  const shown = listsRows(plan) ? Infinity : Number(hasExample);
  const own = rows.map((row, at) => ({ row, score: Number(at < shown) }));
  // If it matched no row, those that come closest.
  return passagesOf(table.scan, matched > 0 ? own : table.scan.ranked, originOf(table), { samples: matched === 0 });
};

/** Runs a plan, in a second pass that reads each column as the first one found it, for its parts of a reply. */
export const computed = Effect.fnUntraced(function* (table: ScannedTable, plan: Plan, author: Author) {
  const { scan, syntax, sheet, ran } = table;
  const columns = scan.mentions.map(({ column }) => column);
  const outcome =
    knownOutcome(scan.profile, plan) ??
    (ran && Equal.equals(ran.plan, plan) ? ran.outcome : undefined) ??
    (yield* runPass(table, () => passOver(syntax, executor(columns, plan))));
  if (author !== "caller" && plan.sort && outcome.contested) return yield* new InputError({ message: CONTESTED });
  return {
    text: `${sheet === undefined ? "" : `In sheet ${sheet}: `}${sentenceOf(plan, outcome)}`,
    facts: { query: queryFact(plan, author, outcome), table: profileBeside(plan, scan, sheet) },
    passages: evidenceFor(table, plan, outcome),
  };
});
