import { Array as Arrays } from "effect";
import { shortened } from "../cells/values.ts";
import type { Plan } from "../plan/plan.ts";
import type { Column } from "../profile/column.ts";
import { UNPLANNED_FIGURE, WANTS_PROSE } from "./lexicon.ts";
import { ofType, relatedSenses } from "./names.ts";
import { phrasesOf, type Subject } from "./phrases.ts";
import { planFrom } from "./sentence.ts";
import type { Phrase, Sense, Term } from "./terms.ts";

/** What a question may ask to be computed. */
export interface Readings {
  /** Every plan that has a place for each of its words. */
  readonly plans: ReadonlyArray<Plan>;
  /** The only one, if it rests on no guess. */
  readonly certain: Plan | undefined;
  /** Why none is certain, if the question has a reading, or a word such as "total" or "most". */
  readonly doubt: string | undefined;
}

const MAX_TASK_CHARS = 400;
const MAX_COMBINATIONS = 500;
/** Guesses are made among this many of the most relevant columns. */
const MAX_GUESSED_COLUMNS = 40;
const [MAX_NAMED_WORDS, MAX_NAMED_CHARS] = [2, 30];
const NAME = /^\p{Lu}|\d/u;
const PART_OF_A_YEAR = /^(?:[QH]\d|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w*|\w+day)$/;
const COMPUTING = /^(?:function|count|distinct|rank)$/;

const asValues = (columns: ReadonlyArray<Column>, value: string) =>
  ofType(columns, "text").map((column): Sense => ({ kind: "value", value, column }));

/** What a model may take unknown words for: a related column, or a name that no column is known to hold. */
const guessesFor = ({ text }: Phrase, previous: Phrase | undefined, columns: ReadonlyArray<Column>) => {
  const [before] = previous?.senses ?? [];
  if (before?.kind === "compare" && before.op === "contains") return asValues(columns, text);
  const related = relatedSenses(columns, text);
  const names =
    previous && NAME.test(text) && !PART_OF_A_YEAR.test(text) && related.length === 0 ? asValues(columns, text) : [];
  return [...related, ...names].map((sense) => ({ ...sense, guessed: true }));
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
  senses.length === 0 ? UNPLANNED_FIGURE.test(text) : senses.some(({ kind }) => COMPUTING.test(kind));

const doubtOf = (unknown: ReadonlyArray<Phrase>) => {
  const named = unknown.slice(0, MAX_NAMED_WORDS).map(({ text }) => JSON.stringify(shortened(text, MAX_NAMED_CHARS)));
  return named.length > 0
    ? `No column or value is called ${named.join(" or ")}.`
    : "The question's words settle no plan.";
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
  const unknown = known.filter(({ senses }) => senses.length === 0);
  const phrases = known
    .map((phrase, at) =>
      unknown.includes(phrase)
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
  const computes = !WANTS_PROSE.test(task) && known.some(callsForFigure);
  return { plans, certain, doubt: !certain && (computes || plans.length > 0) ? doubtOf(unknown) : undefined };
};
