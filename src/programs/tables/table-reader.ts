// Answers from tables: by the caller's SQL, by SQL that code writes for a plain question, or with the rows that match.
import { basename } from "node:path";
import { Effect } from "effect";
import { jsonBytes } from "../../domain/reply/passage.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { otherTableFact, type Profile, sketchText, tableFact } from "../../domain/tables/profile.ts";
import { mentionsOf } from "../../domain/tables/question-mentions.ts";
import { readingsOf } from "../../domain/tables/question-readings.ts";
import { type Author, headlineOf, queryFact, remarkTexts, type Result } from "../../domain/tables/result.ts";
import { plural } from "../../domain/text/plural.ts";
import { focusWords } from "../../domain/text/question.ts";
import { NOTHING_MATCHED } from "../../domain/text/ranker.ts";
import { InputError, type Source } from "../../services/fs.ts";
import { Tables } from "../../services/tables.ts";
import type { Reader, Reading } from "../pipeline/job.ts";
import { replyShape } from "../pipeline/reply-size.ts";
import { askForSql, askOfRows } from "./table-strategies.ts";

type Sources = ReadonlyArray<Source>;

/** How much of a reply the profile may fill with common values. */
const PROFILE_SHARE = 0.5;
/** Up to this many further tables have their whole profile in a reply. */
const MAX_PROFILED_OTHERS = 5;
const MAX_SQL_CHARS = 20_000;
const OLD_PLAN = /^\s*\{\s*"(?:filter|group|aggregate|sort|limit)"/;
const LOOKS_LIKE_SQL = /^\s*(?:select\s[^]*\sfrom\s+\S|with\s+\w+\s+as\s*\()/i;
const CONTESTED = "Which one leads depends on whether the total, the average or the extreme is meant.";

const sizeOf = (sources: Sources) => sources.reduce((sum, { size }) => sum + size, 0);

/** With an exact result, there is nothing left to ask a model. */
const readingOf = Effect.fnUntraced(function* (sources: Sources, result: Result, by: Author, { budget }: Query) {
  const { format, mostBytes } = yield* replyShape;
  const [headline, notes] = [headlineOf(result), remarkTexts(result.remarks)];
  const bytes = result.rows.reduce((sum, row) => sum + jsonBytes(Object.values(row)) + Object.keys(row).length, 0);
  const advice = `Not all fit: expand with max_bytes ${Math.min(mostBytes, Math.ceil((bytes + 1000) / 1000) * 1000)} shows more`;
  return {
    headline: bytes > budget ? `partial: ${headline.replace(/^computed: /, "")}. ${advice}` : headline,
    passages: [],
    total: 0,
    inputBytes: sizeOf(sources),
    notes: format === "json" ? notes : notes.filter((text) => !headline.includes(text)),
    facts: { query: queryFact(result, by) },
    settled: "",
  } satisfies Reading;
});

export const readBySql = Effect.fnUntraced(function* (sources: Sources, sql: string, query: Query) {
  if (sql.length > MAX_SQL_CHARS)
    return yield* new InputError({ message: `sql has ${sql.length} characters; the limit is ${MAX_SQL_CHARS}.` });
  const result = yield* (yield* Tables).query(sources, sql);
  if (!("failure" in result)) return yield* readingOf(sources, result, "caller", query);
  return yield* new InputError({
    message: result.failure,
    detail: sketchText(result.tables, Math.max(200, query.budget - 400)),
  });
});

/** Each table with what the question says of it, the likeliest first: by its name, its columns and values, its size. */
const byRelevance = (profiles: ReadonlyArray<Profile>, query: Query) => {
  const asked = new Set(focusWords([query.task, ...query.terms].join(" ")));
  const read = profiles.map((profile) => {
    const { path = "", sheet = "", hidden, rows, columns } = profile;
    const mentions = mentionsOf(columns, query);
    const readings = readingsOf(query.task, profile, mentions, `${basename(path)} ${sheet}`);
    const name = focusWords(sheet);
    const said = name.filter((word) => asked.has(word)).length;
    const isNamed =
      query.terms.includes(sheet) || query.terms.includes(profile.name)
        ? 100
        : said > 0 && said === name.length
          ? 1.5
          : 0;
    const fit = isNamed + mentions.filter(({ inFull, values }) => inFull || values.length > 0).length;
    const signals = [
      Number(rows > 0 && (!hidden || isNamed > 0)),
      Number(isNamed === 100),
      Number(!!readings.certain),
      fit,
      said,
    ];
    return { profile, mentions, readings, signals };
  });
  return read.sort(
    (a, b) =>
      b.signals.map((signal, at) => signal - (a.signals[at] ?? 0)).find(Boolean) ?? b.profile.rows - a.profile.rows,
  );
};

/** The result of a question, or why it has none. A ranking by two figures counts only if both have the same leader. */
const runQueries = Effect.fnUntraced(function* (sources: Sources, [sql = "", rival]: ReadonlyArray<string>) {
  const { query } = yield* Tables;
  const result = yield* query(sources, sql);
  if ("failure" in result) return result.failure;
  const other = rival === undefined ? result : yield* query(sources, rival);
  const leaderOf = ({ rows: [first = {}] }: Result) => JSON.stringify(Object.values(first)[0]);
  return "failure" in other || leaderOf(other) !== leaderOf(result) ? CONTESTED : result;
});

const readByQuestion = Effect.fnUntraced(function* (sources: Sources, query: Query) {
  const tables = yield* Tables;
  const [first, ...others] = byRelevance(
    yield* tables.profiles(sources, [query.task, ...query.terms].join(" ")),
    query,
  );
  if (!first) return yield* new InputError({ message: `${sources[0]?.path} has no table.` });
  const { profile, mentions, readings, signals } = first;
  const twins = others.filter((other) => other.readings.certain && other.signals.join() === signals.join());
  const own = new Set(profile.columns.map(({ name }) => name));
  const needsJoin =
    others.some((other) => other.mentions.some(({ column, inFull }) => inFull && !own.has(column.name))) &&
    mentions.some(({ inFull, values }) => inFull || values.length > 0);
  const profileFacts = (bytes: number) => ({
    table: tableFact(profile, mentions, bytes),
    ...(others.length > 0 && {
      other_sheets: others.map((other) =>
        bytes > 0 && others.length <= MAX_PROFILED_OTHERS
          ? tableFact(other.profile, other.mentions, bytes / others.length)
          : otherTableFact(other.profile),
      ),
    }),
  });
  const outcome =
    twins.length > 0
      ? `Several tables have these columns: ${[first, ...twins].map((each) => each.profile.name).join(", ")}.`
      : readings.certain
        ? yield* runQueries(sources, readings.certain)
        : needsJoin
          ? "The question names columns of several tables."
          : readings.doubt;
  if (typeof outcome === "object") {
    const reading = yield* readingOf(sources, outcome, "keywords", query);
    return (yield* replyShape).format === "json"
      ? { ...reading, facts: { ...reading.facts, ...profileFacts(0) } }
      : reading;
  }

  // Some rows cannot give a figure, unless they are the whole table.
  const isWorthSearch = outcome === undefined || query.thorough || sizeOf(sources) <= query.budget / 2;
  const found = isWorthSearch ? yield* tables.search(sources, query) : { passages: [], total: 0, notes: [] };
  const named = mentions.filter((mention) => mention.named > 0);
  const remarks = [
    ...named.flatMap(({ column }) => column.remarks),
    ...profile.remarks,
    ...mentions.flatMap(({ column }) => column.remarks),
  ];
  const why =
    outcome && (named.flatMap(({ column }) => column.remarks).find(({ isDoubt }) => isDoubt)?.text ?? outcome);
  const anyMatch = found.passages.some(({ score }) => score > 0);
  const mayWriteSql = (outcome !== undefined || readings.foreign) && twins.length === 0 && !query.thorough;
  return {
    ...found,
    headline:
      why || anyMatch ? undefined : `no row has these words. ${profile.name} has ${plural(profile.rows, "row")}`,
    inputBytes: sizeOf(sources),
    notes: [
      ...(profile.rows === 0
        ? [profile.columns.length > 0 ? "The table has a header and no rows." : "The table is empty."]
        : []),
      ...remarkTexts(remarks).filter((text) => text !== why),
      ...found.notes.filter((text) => text !== NOTHING_MATCHED),
    ],
    facts: {
      ...(why && { no_figure: `${why} For an exact figure, pass sql.` }),
      ...profileFacts(query.budget * PROFILE_SHARE),
    },
    layout: { quoted: 2, located: 2, floor: 0.3 },
    ask: mayWriteSql ? askForSql(sources, outcome === undefined) : askOfRows(query.thorough ?? false),
    settled: twins.length > 0 && !query.thorough ? "" : undefined,
  } satisfies Reading;
});

const selectAll: NonNullable<Reader["selectAll"]> = (sources, query) => {
  if (OLD_PLAN.test(query.task))
    return Effect.fail(
      new InputError({
        message: "A plan in JSON is no longer read. Pass sql, such as: SELECT region, sum(price) FROM t GROUP BY 1",
      }),
    );
  return LOOKS_LIKE_SQL.test(query.task) ? readBySql(sources, query.task, query) : readByQuestion(sources, query);
};

export const reader: Reader = {
  selectAll,
  select: (source, query) => selectAll([source], query),
  slice: (source, range) => Tables.use((tables) => tables.slice(source, range)),
};
