import { Number as Numbers } from "effect";
import type { Query } from "../../reply/selection.ts";
import { focusWords, partsOf, stem, TOKEN } from "../../text/words.ts";
import { type Mentions, mentionsIn, usedSymbolIn } from "./mentions.ts";
import { type Priors, priorsFor, subjectOf } from "./priors.ts";
import { type Term, termOf, termsOf } from "../index/terms.ts";
import { importanceOf, variantsOf } from "./vocabulary.ts";

/** One thing that a task speaks of. */
export interface Concept {
  readonly word: string;
  /** The terms that stand for it, each with how surely it does. */
  readonly forms: ReadonlyMap<Term, number>;
  readonly weight: number;
  /** Two words of the task run together, in case the code has them as one name. */
  readonly isGuess: boolean;
}

export interface Question extends Mentions {
  readonly concepts: ReadonlyArray<Concept>;
  /** The first line, which in a pasted issue is its title. */
  readonly title: string;
  /** Whether much follows the title. */
  readonly isLong: boolean;
  /** Whether it asks where a symbol is used. The title is then that symbol. */
  readonly asksForUses: boolean;
  readonly priors: Priors;
  /** Every term of the task in order, to find what it quotes. */
  readonly sequence: ReadonlyArray<Term>;
}

export const MAX_TASK_CHARS = 20_000;
const MAX_TITLE_CHARS = 300;
const MAX_TERMS = 50;
const MAX_CONCEPTS = 100;
/** A caller's `terms` are a better guess at the source's wording than its question. */
const TERMS_WEIGHT = 1.5;
const [IDENTIFIER_WEIGHT, PART_WEIGHT, GUESS_WEIGHT] = [1.5, 0.5, 0.5];
/** A short task names its subject first, so each word counts a little less than the one before. */
const DECAY = 0.1;
/** The most that a word below the title counts. All of them together count no more than the title. */
const BODY_WEIGHT = 0.25;
const USUAL_TITLE_WEIGHT = 5;

interface Occurrence {
  readonly word: string;
  readonly weight: number;
  readonly kind: "word" | "identifier" | "guess";
}

const occurrencesIn = (text: string, decay: number) => {
  const tokens = text.match(TOKEN) ?? [];
  let [previous, seen] = ["", 0];
  return tokens.flatMap((token) => {
    const parts = /^\d\w*$/.test(token) ? [token.toLowerCase().replaceAll("_", "")] : partsOf(token);
    const joined = parts.join("");
    const weight = 1 / (1 + decay * seen);
    const found = parts
      .filter((part) => !/^\w$/.test(part))
      .map((word): Occurrence => ({
        word,
        weight: tokens.length === 1 ? 1 : weight * importanceOf(word) * (parts.length > 1 ? PART_WEIGHT : 1),
        kind: "word",
      }));
    if (parts.length > 1) found.push({ word: joined, weight: weight * IDENTIFIER_WEIGHT, kind: "identifier" });
    const counts = importanceOf(joined) > 0;
    if (counts && previous) found.push({ word: previous + joined, weight: weight * GUESS_WEIGHT, kind: "guess" });
    previous = counts ? joined : "";
    seen += Number(counts);
    return found.filter(({ weight }) => weight > 0);
  });
};

const formsOf = ({ word, kind }: Occurrence, isInTitle: boolean) => {
  const spellings =
    kind === "word" && isInTitle
      ? [...variantsOf(word)]
      : [word, stem(word), ...(kind === "word" ? [] : [word.replace(/s$/, "")])].map((form) => [form, 1] as const);
  return new Map(spellings.map(([form, weight]) => [termOf(form), weight]));
};

const conceptsOf = (headlines: ReadonlyArray<Occurrence>, body: ReadonlyArray<Occurrence>) => {
  const inTitle = Map.groupBy(headlines, ({ word }) => stem(word));
  const inBody = Map.groupBy(body, ({ word }) => stem(word));
  const titleWeight = (key: string) => Math.max(0, ...(inTitle.get(key) ?? []).map(({ weight }) => weight));
  const bodyWeight = (key: string) =>
    Math.log2(1 + Numbers.sumAll((inBody.get(key) ?? []).map(({ weight }) => weight)));
  const said = Numbers.sumAll(headlines.map(({ kind, weight }) => (kind === "guess" ? 0 : weight)));
  const bodyScale = Math.min(
    BODY_WEIGHT,
    Math.max(USUAL_TITLE_WEIGHT, said) / Numbers.sumAll(inBody.keys().map(bodyWeight)),
  );
  return Array.from(
    Map.groupBy([...headlines, ...body], ({ word }) => stem(word)),
    ([key, all]): Concept => ({
      word: all[0]?.word ?? key,
      forms: new Map(
        new Map(all.map((one) => [one.kind, one])).values().flatMap((one) => formsOf(one, inTitle.has(key))),
      ),
      weight: titleWeight(key) + bodyScale * bodyWeight(key),
      isGuess: all.every(({ kind }) => kind === "guess"),
    }),
  )
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_CONCEPTS);
};

const THE_WHOLE = /\b(?:this|the) (?:project|repo(?:sitory)?|code ?base|code|folder|directory|module|package)\b/gi;

/** Whether a query says more than "summarize this project". A lone name always does, be it `Document` or `text`. */
export const hasSubject = ({ task, terms }: Pick<Query, "task" | "terms">) =>
  terms.length > 0 ||
  focusWords(task.slice(0, MAX_TASK_CHARS).replace(THE_WHOLE, "")).length > 0 ||
  /^(?!summar|overview|explain|describe)\S+$/i.test(task.trim());

export const questionOf = (query: Pick<Query, "task" | "terms">): Question => {
  const text = query.task.trim().slice(0, MAX_TASK_CHARS);
  const terms = query.terms.slice(0, MAX_TERMS).map((term) => term.slice(0, MAX_TITLE_CHARS));
  const firstLine = text.slice(0, MAX_TITLE_CHARS).split("\n", 1)[0] ?? "";
  const body = text.slice(firstLine.length);
  const title = usedSymbolIn(firstLine) ?? firstLine;
  const isLong = body.length > MAX_TITLE_CHARS / 3;
  const priors = priorsFor(title, isLong);
  const expected = terms
    .flatMap((term) => occurrencesIn(term, 0))
    .map((one) => ({ ...one, weight: one.weight * TERMS_WEIGHT }));
  const below = occurrencesIn(body.replace(/https?:\/\/\S+/g, ""), 0).filter(({ kind }) => kind !== "guess");
  return {
    concepts: conceptsOf([...expected, ...occurrencesIn(subjectOf(title, priors), isLong ? 0 : DECAY)], below),
    title,
    isLong,
    asksForUses: title !== firstLine,
    priors,
    sequence: termsOf([text, ...terms].join("\n")),
    ...mentionsIn(title, body, terms),
  };
};
