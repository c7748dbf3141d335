import { shortened } from "./cells.ts";
import type { Profile } from "./profile.ts";
import type { Mention } from "./question-mentions.ts";
import { type Phrase, phrasesOf, type Sense, type Term } from "./question-phrases.ts";
import { queriesFor } from "./question-sql.ts";
import { ENGLISH, FOREIGN, SUPERLATIVE, WANTS_PROSE } from "./question-words.ts";

const MAX_TASK_CHARS = 400;
const MAX_COMBINATIONS = 500;
const [MAX_NAMED_WORDS, MAX_NAMED_CHARS] = [3, 30];
/** Figures that take every row to find, though the grammar has no word for them. */
const OTHER_FIGURE =
  /\b(?:percent(?:age|ile)?|p(?:50|75|9\d)|fraction|proportion|ratio|(?:opening|closing) balance|balance (?:by|per))\b/i;
const COMPUTING = /^(?:function|count|distinct|rank)$/;

/** In "origin ATL" and "the North region", the column beside a value says whose it is. */
const narrowed = (phrase: Phrase, at: number, phrases: ReadonlyArray<Phrase>): Phrase => {
  const isOperator = ({ senses: [sense] }: Phrase) => sense?.kind === "compare" || sense?.kind === "not";
  const isApart = ({ lead }: Phrase) => lead.some((word) => /^(?:in|from|for|to|at|with|and|or)$/.test(word));
  const before = isApart(phrase) ? undefined : phrases.slice(0, at).findLast((other) => !isOperator(other));
  const after = phrases[at + 1]?.lead.length === 0 ? phrases[at + 1] : undefined;
  const keys = [before, after].flatMap((other) => other?.senses.filter((sense) => sense.kind === "key") ?? []);
  const senses = phrase.senses.filter(
    (sense) => sense.kind === "value" && keys.some((key) => "column" in key && key.column === sense.column),
  );
  return senses.length > 0 ? { ...phrase, senses } : phrase;
};

const combinations = (phrases: ReadonlyArray<Phrase>) =>
  phrases.reduce((count, { senses }) => count * senses.length, 1) > MAX_COMBINATIONS
    ? []
    : phrases.reduce<ReadonlyArray<ReadonlyArray<Term>>>(
        (starts, { senses, lead }) => starts.flatMap((start) => senses.map((sense) => [...start, { ...sense, lead }])),
        [[]],
      );

const wantsFigure = (task: string, phrases: ReadonlyArray<Phrase>) => {
  const has = (kind: Sense["kind"]) => phrases.some(({ senses }) => senses.some((sense) => sense.kind === kind));
  const groups = phrases.some(
    ({ senses }, at) => senses[0]?.kind === "by" && phrases[at + 1]?.senses[0]?.kind === "key",
  );
  const computes = phrases.some(({ text, senses }) =>
    senses.length === 0 ? SUPERLATIVE.test(text) : senses.some(({ kind }) => COMPUTING.test(kind)),
  );
  return (
    (computes || groups || OTHER_FIGURE.test(task) || (has("compare") && has("number"))) && !WANTS_PROSE.test(task)
  );
};

/**
 * The arithmetic is exact whatever the query, so the risk is a query for another question. A word that is passed over
 * may be a condition, so a question has a reading only if every word has a meaning and every meaning a place.
 */
export const readingsOf = (task: string, profile: Profile, mentions: ReadonlyArray<Mention>, title: string) => {
  const phrases = task.length > MAX_TASK_CHARS ? [] : phrasesOf(task, mentions, title).map(narrowed);
  const found = combinations(phrases)
    .map((terms) => queriesFor(terms, profile))
    .filter((queries) => queries !== undefined);
  const unknown = phrases
    .filter(({ senses }) => senses.length === 0)
    .slice(0, MAX_NAMED_WORDS)
    .map(({ text }) => JSON.stringify(shortened(text, MAX_NAMED_CHARS)))
    .join(", ");
  const why = unknown ? `No column or value is called ${unknown}.` : "The question's words settle no query.";
  return {
    /** The queries of its only reading. */
    certain: new Set(found.map((queries) => queries.join().toLowerCase())).size === 1 ? found[0] : undefined,
    /** Why it has no figure, if it wants one. */
    doubt: found.length > 0 || wantsFigure(task, phrases) ? why : undefined,
    /** It is not in English, so nothing says whether it wants a figure. */
    foreign: FOREIGN.test(unknown) && !ENGLISH.test(task),
  };
};
