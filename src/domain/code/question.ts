import { Number as Numbers } from "effect";
import type { Query } from "../reply/selection.ts";
import { asksForSummary, FRAMING, isFillerInCode } from "../text/question.ts";
import { partsOf, stem, UNSPACED } from "../text/words.ts";
import { type Mentions, mentionsIn, type Priors, priorsFor, subjectOf, usedSymbolIn } from "./mentions.ts";
import { type Term, termOf, termsOf, tokensOf, trigramsOf } from "./terms.ts";

const list = (words: string) => words.trim().split(/\s+/);

const VAGUE_WEIGHT = 0.3;

/** How much a word of a question counts: nothing for grammar. */
export const importanceOf = (word: string) =>
  isFillerInCode(word) ? 0 : FRAMING.code.has(stem(word)) ? VAGUE_WEIGHT : 1;

/** Words that programmers use for one another and that do not start alike. */
const EQUIVALENTS =
  list(`context,ctx message,msg configuration,cfg database,db source,src destination,dst,dest package,pkg
  command,cmd manager,mgr pointer,ptr function,fn,func callback,cb websocket,ws filesystem,fs transaction,tx,txn index,idx
  directory,dir,folder password,passwd,pwd image,img button,btn format,fmt header,hdr packet,pkt service,svc channel,ch
  controller,ctrl template,tpl,tmpl extension,ext certificate,cert,crt internationalization,internationalisation,i18n
  localization,l10n kubernetes,k8s markdown,md javascript,js typescript,ts synchronous,sync asynchronous,async
  error,exception delete,remove resolve,resolution receive,recv send,sent build,built write,written compose,composition
  subscribe,subscription describe,description define,definition verify,verification notify,notification
  authenticate,auth,login argument,arg parameter,param request,req response,res,resp error,err string,str`).map(
    (group) => group.split(",").map(stem),
  );

const RELATED_WEIGHT = 0.6;
const PREFIX_WEIGHT = 0.35;
const MIN_PREFIX_CHARS = 3;
const MAX_PREFIX_CHARS = 8;

/** The other spellings under which code may have a word, as stems, each with how much it counts. */
export const variantsOf = (word: string): ReadonlyMap<string, number> => {
  const own = stem(word);
  const variants = new Map<string, number>();
  if (/^[a-z]{4,}$/.test(word)) {
    // "config" for "configuration"
    for (let size = MIN_PREFIX_CHARS; size <= Math.min(MAX_PREFIX_CHARS, word.length - 3); size++) {
      variants.set(stem(word.slice(0, size)), PREFIX_WEIGHT * (size === MIN_PREFIX_CHARS ? 0.5 : 1));
    }
    // "parser" for "parsing", and back
    const action = /^(.{3,})[eo]rs?$/.exec(word)?.[1];
    const related = action
      ? [action, `${action}e`, `${action}ing`]
      : [`${own}er`, `${own}or`, word.replace(/(?:ing|ed|e?s|e)$/, "er")];
    for (const form of related) variants.set(stem(form), RELATED_WEIGHT);
  }
  for (const other of EQUIVALENTS.filter((group) => group.includes(own)).flat()) variants.set(other, RELATED_WEIGHT);
  // The index does not stem the joined form of `MiddleWare`.
  return variants.set(word, 1).set(own, 1);
};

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
  const tokens = tokensOf(text);
  let [previous, seen] = ["", 0];
  return tokens.flatMap((token) => {
    const parts = /^\d\w*$/.test(token) ? [token.toLowerCase().replaceAll("_", "")] : partsOf(token);
    const joined = parts.join("");
    const isCompound = parts.length > 1 && !UNSPACED.test(token);
    const weight = 1 / (1 + decay * seen);
    const found = parts
      .filter((part) => !/^\w$/.test(part))
      .map((word): Occurrence => ({
        word,
        weight: tokens.length === 1 ? 1 : weight * importanceOf(word) * (parts.length > 1 ? PART_WEIGHT : 1),
        kind: "word",
      }));
    if (isCompound) found.push({ word: joined, weight: weight * IDENTIFIER_WEIGHT, kind: "identifier" });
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

export const hasSubject = (query: Pick<Query, "task" | "terms">) => !asksForSummary(query, "code");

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

/** A question made ready for matching, once it is known how rare its concepts are. */
export interface Lexicon {
  readonly question: Question;
  /** For each concept, its weight times its rarity. */
  readonly worth: ReadonlyArray<number>;
  /** The worth of all the concepts that were said and occur somewhere. */
  readonly totalWorth: number;
  readonly forms: ReadonlyMap<Term, { readonly concept: number; readonly weight: number }>;
  /** By a term's low bits: whether it may be a form, and whether it may be in the task's text. */
  readonly sieve: Uint8Array;
  readonly trigrams: ReadonlySet<number>;
  /** Concepts that are neighbours in the title, by `pairKey`. */
  readonly pairs: ReadonlySet<number>;
}

export const SIEVE_MASK = (1 << 13) - 1;
export const [MAY_BE_FORM, MAY_BE_QUOTED] = [1, 2];

export const pairKey = (a: number, b: number) => (Math.min(a, b) << 8) | Math.max(a, b);

/** `rarity` is zero for a concept that occurs nowhere. */
export const lexiconOf = (question: Question, rarity: ReadonlyArray<number>): Lexicon => {
  const { concepts, sequence, title } = question;
  const worth = concepts.map(({ weight }, at) => weight * (rarity[at] ?? 0));
  const forms = new Map<Term, { concept: number; weight: number }>();
  const sieve = new Uint8Array(SIEVE_MASK + 1);
  for (const term of sequence) sieve[term & SIEVE_MASK] = MAY_BE_QUOTED;
  concepts.forEach((each, concept) => {
    for (const [term, weight] of each.forms) {
      if (weight > (forms.get(term)?.weight ?? 0)) forms.set(term, { concept, weight });
      sieve[term & SIEVE_MASK] = (sieve[term & SIEVE_MASK] ?? 0) | MAY_BE_FORM;
    }
  });
  const inTitle = termsOf(title).flatMap((term) => forms.get(term)?.concept ?? []);
  return {
    question,
    worth,
    totalWorth: worth.reduce((sum, value, at) => sum + (concepts[at]?.isGuess ? 0 : value), 0) || 1,
    forms,
    sieve,
    trigrams: new Set(trigramsOf(sequence)),
    pairs: new Set(inTitle.slice(1).map((concept, at) => pairKey(inTitle[at] ?? 0, concept))),
  };
};

const MEMO_SIZE = 20_000;
const memo = new Map<string, ReadonlyArray<Term>>();

const partTermsOf = (name: string) => {
  const known = memo.get(name);
  if (known) return known;
  if (memo.size >= MEMO_SIZE) memo.clear();
  const terms = partsOf(name).flatMap((part) => (/^\w$/.test(part) ? [] : termOf(stem(part))));
  memo.set(structuredClone(name), terms);
  return terms;
};

/** How much of a name the task says (0 to 1), and the worth of what it says of it. */
export const matchName = ({ forms, worth, question }: Lexicon, name: string) => {
  const parts = partTermsOf(name);
  let [covered, found] = [0, 0];
  parts.forEach((term, at) => {
    const form = forms.get(term);
    if (!form || parts.indexOf(term) < at) return;
    covered += form.weight * Math.min(1, question.concepts[form.concept]?.weight ?? 0);
    found += form.weight * (worth[form.concept] ?? 0);
  });
  return { share: covered / (parts.length || 1), worth: found };
};
