import { shortened } from "./cells.ts";
import type { Column } from "./profile.ts";
import { ofType, type Phrase, relatedSenses, type Sense, type Term } from "./question-names.ts";
import { phrasesOf, type Subject } from "./question-phrases.ts";
import { planFrom } from "./question-plan.ts";
import type { Plan } from "./question-sql.ts";
import { ENGLISH, FOREIGN, SUPERLATIVE, WANTS_PROSE } from "./question-words.ts";

const MAX_TASK_CHARS = 400;
const MAX_COMBINATIONS = 500;
/** Guesses are made among this many of the most relevant columns. */
const MAX_GUESSED_COLUMNS = 40;
const [MAX_NAMED_WORDS, MAX_NAMED_CHARS] = [3, 30];
/** Figures that take every row to find, though the grammar has no word for them. */
const OTHER_FIGURE =
  /\b(?:percent(?:age|ile)?|p(?:50|75|9\d)|fraction|proportion|ratio|(?:opening|closing) balance|balance (?:by|per))\b/i;
const COMPUTING = /^(?:function|count|distinct|rank)$/;

/** What unknown words may be taken for: a related column, or the text that some column contains. */
const guessesFor = ({ text }: Phrase, previous: Phrase | undefined, columns: ReadonlyArray<Column>) => {
  const [before] = previous?.senses ?? [];
  return before?.kind === "compare" && before.op === "contains"
    ? ofType(columns, "text").map((column): Sense => ({ kind: "value", value: text, column }))
    : relatedSenses(columns, text).map((sense) => ({ ...sense, guessed: true }));
};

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

const callsForFigure = ({ text, senses }: Phrase) =>
  senses.length === 0 ? SUPERLATIVE.test(text) : senses.some(({ kind }) => COMPUTING.test(kind));

const quoted = (phrases: ReadonlyArray<Phrase>) =>
  phrases
    .slice(0, MAX_NAMED_WORDS)
    .map(({ text }) => JSON.stringify(shortened(text, MAX_NAMED_CHARS)))
    .join(", ");

/** Why a question has no figure, if it wants one. */
const doubtOf = (task: string, phrases: ReadonlyArray<Phrase>, hasReading: boolean) => {
  const unknown = phrases.filter(({ senses }) => senses.length === 0);
  const has = (kind: Sense["kind"]) => phrases.some(({ senses }) => senses.some((sense) => sense.kind === kind));
  const groups = phrases.some(
    ({ senses: [sense] }, at) => sense?.kind === "by" && phrases[at + 1]?.senses[0]?.kind === "key",
  );
  const computes =
    phrases.some(callsForFigure) || OTHER_FIGURE.test(task) || (has("compare") && has("number")) || groups;
  if (!hasReading && (!computes || WANTS_PROSE.test(task))) return undefined;
  return unknown.length > 0
    ? `No column or value is called ${quoted(unknown)}.`
    : "The question's words settle no query.";
};

/** Letter case does not matter to a filter. */
const identityOf = (plan: Plan) => JSON.stringify(plan).toLowerCase();

/**
 * The arithmetic is exact whatever the plan, so the risk is a plan for another question. A word that is passed over
 * may be a condition, so a question has a reading only if every word has a meaning and every meaning a place.
 */
export const readingsOf = (task: string, subject: Subject) => {
  const columns = subject.mentions.map(({ column }) => column);
  const known = task.length > MAX_TASK_CHARS ? [] : phrasesOf(task, subject);
  const phrases = known
    .map((phrase, at) =>
      phrase.senses.length === 0
        ? { ...phrase, senses: guessesFor(phrase, known[at - 1], columns.slice(0, MAX_GUESSED_COLUMNS)) }
        : phrase,
    )
    .map(narrowed);
  const found = combinations(phrases).flatMap((terms) => {
    const plan = planFrom(terms, columns);
    return plan ? [{ plan, isGuess: terms.some(({ guessed }) => guessed) }] : [];
  });
  const plans = [...new Map(found.map(({ plan }) => [identityOf(plan), plan])).values()];
  const unknown = quoted(known.filter(({ senses }) => senses.length === 0));
  return {
    /** Every plan that has a place for each of the question's words. */
    plans,
    /** The only one, if it rests on no guess. */
    certain: plans.length === 1 && found.some(({ isGuess }) => !isGuess) ? plans[0] : undefined,
    doubt: doubtOf(task, known, plans.length > 0),
    /** It is not in English, so nothing says whether it wants a figure. */
    foreign: FOREIGN.test(unknown) && !ENGLISH.test(task),
  };
};
