import { Array as Arrays } from "effect";
import { shortened } from "../cells/values.ts";
import type { Plan } from "../plan/plan.ts";
import type { Column } from "../profile/column.ts";
import { BEYOND_PLANS, ENGLISH, FOREIGN, SUPERLATIVE, WANTS_PROSE } from "./lexicon.ts";
import { ofType, relatedSenses } from "./names.ts";
import { phrasesOf } from "./phrases.ts";
import type { Subject } from "./senses.ts";
import { planFrom } from "./sentence.ts";
import type { Phrase, Sense, Term } from "./terms.ts";

/** A question with words that code cannot place, but a model may. */
export interface Gaps {
  readonly phrases: ReadonlyArray<Phrase>;
  /** It is not in English, and so may as well want rows explained. */
  readonly foreign: boolean;
}

/** What a question may ask to be computed. */
export interface Readings {
  /** Every plan that has a place for each of its words. */
  readonly plans: ReadonlyArray<Plan>;
  /** The only one, if it rests on no guess. */
  readonly certain: Plan | undefined;
  /** Where it has no reading, and a plan may still answer it. */
  readonly gaps: Gaps | undefined;
  /** Words that are neither the table's nor the grammar's, quoted. */
  readonly unknown: string;
  /** Why it has no figure unless one is certain, if the question has a reading, or a word such as "total" or "most". */
  readonly doubt: string | undefined;
}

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

const whyUnsettled = (unknown: ReadonlyArray<Phrase>, beyond: ReadonlyArray<Phrase>) => {
  if (beyond.length > 0) return `No plan computes ${quoted(beyond)}.`;
  return unknown.length > 0
    ? `No column or value is called ${quoted(unknown)}.`
    : "The question's words settle no plan.";
};

/** What is left to say of a question that has no certain plan. */
const unsettled = (task: string, phrases: ReadonlyArray<Phrase>, hasReading: boolean) => {
  const unknown = phrases.filter(({ senses }) => senses.length === 0);
  const beyond = unknown.filter(({ text }) => BEYOND_PLANS.test(text));
  const wantsProse = WANTS_PROSE.test(task);
  const computes = hasReading || (!wantsProse && (phrases.some(callsForFigure) || OTHER_FIGURE.test(task)));
  const foreign = !wantsProse && FOREIGN.test(quoted(unknown)) && !ENGLISH.test(task);
  const isOpen = !hasReading && unknown.length > 0 && beyond.length === 0 && (computes || foreign);
  return {
    gaps: isOpen ? { phrases, foreign } : undefined,
    unknown: quoted(unknown),
    doubt: computes ? whyUnsettled(unknown, beyond) : undefined,
  };
};

/** Letter case does not matter to a filter. */
export const identityOf = (plan: object) => JSON.stringify(plan).toLowerCase();

/**
 * The arithmetic is exact whatever the plan, so the risk is a plan for another question. A word that is passed over
 * may be a condition, so a question has a reading only if every word has a meaning and every meaning a place.
 */
export const readingsOf = (task: string, subject: Subject): Readings => {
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
  const plans = Arrays.dedupeWith(
    found.map(({ plan }) => plan),
    (a, b) => identityOf(a) === identityOf(b),
  );
  const certain = plans.length === 1 && found.some(({ isGuess }) => !isGuess) ? plans[0] : undefined;
  return { plans, certain, ...unsettled(task, known, plans.length > 0) };
};
