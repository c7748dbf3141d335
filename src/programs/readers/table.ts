import { Effect } from "effect";
import type { Query } from "../../domain/reply/selection.ts";
import { passagesOf, rangeKeeper } from "../../domain/tables/reply/evidence.ts";
import { briefTableFact, notesOf, otherSheetFact, tableFact } from "../../domain/tables/reply/facts.ts";
import { unusedWords } from "../../domain/tables/model/doubts.ts";
import { keywordPlan } from "../../domain/tables/question/keywords.ts";
import { decodePlan, looksLikePlan } from "../../domain/tables/plan/plan.ts";
import { queryFact } from "../../domain/tables/reply/report.ts";
import { passOver } from "../../domain/tables/scan.ts";
import { byRelevance } from "../../domain/tables/question/sheets.ts";
import { NOTHING_MATCHED } from "../../domain/text/ranker.ts";
import { InputError, type Source } from "../../services/fs.ts";
import type { Reader, Reading } from "../pipeline/job.ts";
import { alreadyRun, askTable, evidenceFor } from "../tables/ask.ts";
import { originOf, runPass, runPlan, type ScannedTable, tablesOf } from "../tables/passes.ts";
import { scanTables } from "../tables/scans.ts";
import { reader as textReader } from "./text.ts";

/** How much of a reply the profile may fill with common values. */
const PROFILE_SHARE = 0.5;
/** Past this, a second pass is made only for a plan that a model or the caller wrote. */
const MAX_KEYWORD_PLAN_BYTES = 200_000_000;

/** The first table's profile and rows, then the matching rows of the other sheets. */
const readingOf = (source: Source, query: Query, first: ScannedTable, others: ReadonlyArray<ScannedTable>): Reading => {
  const matching = others.filter(({ scan }) => scan.ranked.some(({ score }) => score > 0));
  const passages = [first, ...matching].flatMap((table) => passagesOf(table.scan, table.scan.ranked, originOf(table)));
  const anyMatch = matching.length > 0 || first.scan.ranked.some(({ score }) => score > 0);
  const namesColumn = first.scan.mentions.some(({ named }) => named > 0);
  return {
    passages: [...passages.filter(({ score }) => score > 0), ...passages.filter(({ score }) => score <= 0)].slice(
      0,
      query.limit,
    ),
    total: [first, ...others].reduce((sum, { scan }) => sum + scan.profile.rows + (scan.profile.header ? 1 : 0), 0),
    inputBytes: source.size,
    notes: [...notesOf(first.scan), ...(query.terms.length > 0 && !anyMatch && !namesColumn ? [NOTHING_MATCHED] : [])],
    facts: {
      table: tableFact(first.scan, first.sheet, query.budget * PROFILE_SHARE),
      ...(others.length > 0 && {
        other_sheets: others.map(({ scan, sheet }) =>
          otherSheetFact(scan, sheet, (query.budget * PROFILE_SHARE) / 2 / others.length),
        ),
      }),
    },
    layout: { quoted: 2, located: 2 },
    ask: askTable(first, query.thorough === true),
  };
};

const besidePlan = ({ facts }: Reading, { scan, sheet }: ScannedTable) => ({
  ...facts,
  table: briefTableFact(scan, sheet),
});

const withCallersPlan = Effect.fnUntraced(function* (reading: Reading, table: ScannedTable, { task }: Query) {
  const invalid = ({ message }: Error) => new InputError({ message: `The task is not a valid plan: ${message}` });
  const plan = yield* Effect.mapError(decodePlan(task), invalid);
  const outcome = yield* runPlan(table, plan);
  const facts = { query: queryFact(plan, "caller", outcome), ...besidePlan(reading, table) };
  return { ...reading, facts, passages: evidenceFor(table, plan, outcome), ask: alreadyRun(table, plan, outcome) };
});

const withKeywordPlan = Effect.fnUntraced(function* (
  reading: Reading,
  table: ScannedTable,
  { task, thorough = false }: Query,
) {
  const plan = reading.inputBytes > MAX_KEYWORD_PLAN_BYTES ? undefined : keywordPlan(task, table.scan);
  // Nobody asked for this plan, so its being past a limit is no error.
  const outcome = plan && (yield* Effect.orElseSucceed(runPlan(table, plan), () => undefined));
  if (!plan || !outcome) return reading;
  const unused = unusedWords(plan, task, table.scan.mentions);
  const facts = {
    query: { ...queryFact(plan, "keywords", outcome), ...(unused.length > 0 && { unused }) },
    ...besidePlan(reading, table),
  };
  const ask = askTable(table, thorough, unused.length === 0 ? outcome : undefined);
  return { ...reading, facts, passages: evidenceFor(table, plan, outcome), ask };
});

/** JSON that is indented, or not JSON at all, is still worth searching. */
const asText = (source: Source, query: Query) =>
  Effect.map(textReader.select(source, query), (reading) => ({
    ...reading,
    notes: ["It does not have one JSON object a line, so it was read as text.", ...(reading.notes ?? [])],
  }));

export const reader: Reader = {
  select: Effect.fnUntraced(function* (source, query) {
    const [first, ...others] = byRelevance(yield* scanTables(source, query), query);
    if (!first) return yield* new InputError({ message: `${source.path} has no sheet.` });
    const { profile, ranked } = first.scan;
    if (first.syntax === "json_lines" && profile.rows === 0 && ranked.length > 0) return yield* asText(source, query);
    const reading = readingOf(source, query, first, others);
    return yield* (looksLikePlan(query.task) ? withCallersPlan : withKeywordPlan)(reading, first, query);
  }),

  /** In a workbook, `page` is a sheet's number. */
  slice: Effect.fnUntraced(function* (source, range) {
    const tables = yield* tablesOf(source);
    const chosen = tables.filter((_, at) => range.page === undefined || range.page === at + 1);
    const parts = yield* Effect.forEach(chosen, (table) =>
      runPass(table, () => passOver(table.syntax, rangeKeeper(range, originOf(table)))),
    );
    return parts.flat();
  }),
};
