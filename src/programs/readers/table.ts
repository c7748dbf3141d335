import { Effect } from "effect";
import type { Query } from "../../domain/reply/selection.ts";
import { passagesOf, rangeKeeper } from "../../domain/tables/reply/evidence.ts";
import { notesOf, otherSheetFact, tableFact } from "../../domain/tables/reply/facts.ts";
import { readingsOf } from "../../domain/tables/grammar/readings.ts";
import { decodePlan, looksLikePlan, type Plan } from "../../domain/tables/plan/plan.ts";
import { type Author, unsettledNote } from "../../domain/tables/reply/report.ts";
import { passOver } from "../../domain/tables/scan.ts";
import { byRelevance, twinsOf } from "../../domain/tables/question/sheets.ts";
import { NOTHING_MATCHED } from "../../domain/text/ranker.ts";
import { InputError, type Source } from "../../services/fs.ts";
import type { Reader, Reading } from "../pipeline/job.ts";
import { askForPlan, askOfRows } from "../tables/ask.ts";
import { originOf, runPass, type ScannedTable, tablesOf, titleOf } from "../tables/passes.ts";
import { computed } from "../tables/results.ts";
import { scanTables } from "../tables/scans.ts";
import { reader as textReader } from "./text.ts";

/** How much of a reply the profile may fill with common values. */
const PROFILE_SHARE = 0.5;
const NO_FIGURE = "No figure was computed for the question. Those in `table` are of all rows.";
const WHICH_SHEET = "Several sheets have these columns, and a figure is of one. Ask for each by its name.";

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
  };
};

/** With an exact result, there is nothing left to ask a model. */
const settledBy = (reading: Reading, table: ScannedTable, plan: Plan, author: Author) =>
  Effect.map(computed(table, plan, author), ({ text, facts, ...parts }): Reading => ({
    ...reading,
    ...parts,
    facts: { ...facts, other_sheets: reading.facts?.other_sheets },
    settled: text,
  }));

const withCallersPlan = (reading: Reading, table: ScannedTable, { task }: Query) =>
  decodePlan(task).pipe(
    Effect.mapError(({ message }) => new InputError({ message: `The task is not a valid plan: ${message}` })),
    Effect.flatMap((plan) => settledBy(reading, table, plan, "caller")),
  );

const withQuestion = (reading: Reading, table: ScannedTable, { task, thorough = false }: Query, hasTwins: boolean) => {
  const readings = readingsOf(task, { mentions: table.scan.mentions, title: titleOf(table), sheet: table.sheet });
  const { plans, certain, gaps, doubt } = readings;
  const doubting = (why: string | undefined) => ({
    ...reading,
    facts: { ...(why !== undefined && { no_figure: unsettledNote(why) }), ...reading.facts },
  });
  // From a few rows, a model could only guess which is most or how many there are.
  const withoutPlan = (why: string | undefined): Reading =>
    thorough || why === undefined
      ? { ...doubting(why), ask: askOfRows(table, thorough) }
      : { ...doubting(why), settled: NO_FIGURE };
  if (hasTwins && doubt !== undefined)
    return Effect.succeed({ ...reading, facts: { no_figure: WHICH_SHEET, ...reading.facts }, settled: NO_FIGURE });
  if (certain) {
    // Nobody asked for this plan, so its being past a limit is no error.
    return Effect.catch(settledBy(reading, table, certain, "keywords"), ({ message }) =>
      Effect.succeed(withoutPlan(message)),
    );
  }
  return Effect.succeed(
    plans.length > 0 || gaps ? { ...doubting(doubt), ask: askForPlan(table, readings, thorough) } : withoutPlan(doubt),
  );
};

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
    return yield* looksLikePlan(query.task)
      ? withCallersPlan(reading, first, query)
      : withQuestion(reading, first, query, twinsOf(first, others, query).length > 0);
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
