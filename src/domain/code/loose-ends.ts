// What the reader of some quotes would look up next: the values and short functions that they use, their callers,
// and the other uses of the caller's terms. Each is quoted if it is worth its bytes, since a second call costs far more.
import { Number as Numbers } from "effect";
import { partsOf, stem, words } from "../text/words.ts";
import { isFiller, type Reference, referencesAt } from "./calls.ts";
import type { Document } from "./document.ts";
import { definitionMeant, isDistinct, type Project, settingsMeant } from "./meanings.ts";
import { enclosing, holds, textOfLines } from "./outline.ts";
import type { Question } from "./question.ts";
import type { Planned } from "./quote-plan.ts";
import { bytesOf, condense, wholeDefinition } from "./quotes.ts";
import { codeLine } from "./statements.ts";
import { surroundings } from "./surroundings.ts";
import { usesIn } from "./symbols.ts";

/** Some lines of a reply, and how much they matter to its reader, from 0 to 1. */
export interface Quoted {
  readonly document: Document;
  readonly lines: ReadonlyArray<number>;
  readonly weight: number;
}

export interface LooseEnd extends Quoted, Pick<Planned, "owner"> {
  /** Why it is quoted. */
  readonly note: string;
  /** The most bytes that it may take. */
  readonly worth: number;
}

/** What each sort is worth in bytes, when the line that leads to it has a weight of 1. */
const WORTH = {
  number: 1500,
  constant: 900,
  value: 220,
  /** A function of the same file that does some work, any other, and a getter or the like. */
  helper: 9000,
  function: 1100,
  filler: 250,
  type: 300,
  caller: 550,
  term: 2400,
  word: 900,
};
/** What a name gains if the question has all its words. */
const ASKED_FOR = 1200;
/** The weight of a line that has none of the question's words, and how many words make it whole. */
const [UNMATCHED, WHOLLY_MATCHED] = [0.25, 1.5];
/** In a quote of so few lines, each counts in full. */
const FEW_LINES = 4;
/** The weight of a loose end, against that of the line that led to it. */
const ONE_STEP_ON = 0.6;
/** A reader follows up about this much weight in all, so the more quotes there are, the less each is followed. */
const ATTENTION = 3.5;
/** A line with a term comes with its block, if that is so short. */
const BLOCK_BYTES = 400;
const HEADING_BYTES = 45;
const MAX_LOOKED_UP = 150;
/** A longer definition is not worth measuring. */
const MAX_LINES = 80;
/** Callers are quoted only if they are few. They are looked for in other files only for the weightiest quotes. */
const [MAX_CALLS, FAR_CALLERS_WEIGHT] = [4, 0.9];

const USED = "used above";
const HAS_NUMBER = /[=:\s(]-?\d/;

const askedIn = ({ concepts }: Question) => {
  const weights = new Map(concepts.map(({ word, weight, isGuess }) => [stem(word), isGuess ? 0 : weight]));
  return (stems: Iterable<string>) => Array.from(new Set(stems), (each) => Math.min(1, weights.get(each) ?? 0));
};

/** The names on some lines, each where it weighs most, the weightiest first. */
const namesUsed = (quotes: ReadonlyArray<Quoted>, question: Question) => {
  const asked = askedIn(question);
  const all = quotes.flatMap(({ document, lines, weight: own }) =>
    lines.flatMap((line) => {
      const said = Numbers.sumAll(asked(words(textOfLines(document, line)))) / WHOLLY_MATCHED;
      const weight = own * Math.min(1, Math.max(UNMATCHED, FEW_LINES / lines.length) + said);
      return referencesAt(document, line).map((reference) => {
        const parts = asked(partsOf(reference.name).map(stem));
        const bonus = own * ASKED_FOR * (Numbers.sumAll(parts) / (parts.length || 1)) ** 2;
        return { document, reference, weight, bonus };
      });
    }),
  );
  const mayLead = ({ name, receiver, isCall }: Reference) => isCall || receiver !== undefined || isDistinct(name);
  const promiseOf = ({ reference: { name }, weight, bonus }: (typeof all)[number]) =>
    weight * (isDistinct(name) ? WORTH.number : WORTH.value) + bonus;
  const sorted = all.filter(({ reference }) => mayLead(reference)).sort((a, b) => promiseOf(b) - promiseOf(a));
  const byName = Map.groupBy(
    sorted,
    ({ document, reference }) => `${document.path} ${reference.name} ${reference.isCall}`,
  );
  return [...byName.values()].flatMap((same) => same.slice(0, 1)).slice(0, MAX_LOOKED_UP);
};

const thingsUsed = (quotes: ReadonlyArray<Quoted>, question: Question, project: Project, attention: number) =>
  namesUsed(quotes, question).flatMap(({ document, reference, weight, bonus }): ReadonlyArray<LooseEnd> => {
    const used = (planned: Planned, sort: keyof typeof WORTH) => {
      const isValue = sort === "value";
      const isNumber = isValue && planned.lines.some((at) => HAS_NUMBER.test(codeLine(planned.document, at)));
      const isConstant = isValue && planned.owner?.kind !== "function";
      const worth = weight * (isNumber ? WORTH.number : WORTH[isConstant ? "constant" : sort] * attention) + bonus;
      return { ...planned, note: USED, weight: weight * ONE_STEP_ON, worth };
    };
    const settings = () => settingsMeant(document, reference, project).map((setting) => used(setting, "value"));
    // A field hides a method of the same name in another type.
    const fields = reference.receiver === undefined ? [] : settings();
    const meant = fields.length === 0 && definitionMeant(document, reference, project);
    if (!meant) return reference.receiver === undefined ? settings() : fields;
    const { document: home, definition: owner } = meant;
    if (owner.kind === "section" || (home.path === document.path && holds(owner, reference.line))) return [];
    const lines = owner.end - owner.line < MAX_LINES ? condense(home, wholeDefinition(owner), Infinity, () => 0) : [];
    if (lines.length === 0) return [];
    const isHelper = reference.isCall && home.path === document.path;
    const sort = isFiller(meant) ? "filler" : owner.kind === "function" && isHelper ? "helper" : owner.kind;
    return [used({ document: home, owner, lines }, sort)];
  });

const callersOf = (
  { document, lines, weight }: Quoted,
  project: Project,
  attention: number,
): ReadonlyArray<LooseEnd> => {
  const called = enclosing(document.outline, lines.at(-1) ?? 0);
  if (called?.kind !== "function") return [];
  const { name } = called;
  if (document.outline.filter((each) => each.name === name).length > 1) return [];
  const others = weight >= FAR_CALLERS_WEIGHT && isDistinct(name) ? project.naming(name) : [];
  const sites = [document, ...others.filter(({ path }) => path !== document.path)].flatMap((home) =>
    usesIn(home, name, MAX_CALLS + 1, called.memberOf?.name)
      .sites.filter(({ owner }) => owner !== called)
      .map((site) => ({ ...site, document: home })),
  );
  const isCalling = (site: (typeof sites)[number]) =>
    isDistinct(name) || site.lines.some((line) => codeLine(site.document, line).includes(`${name}(`));
  return (sites.flatMap((site) => site.lines).length > MAX_CALLS ? [] : sites.filter(isCalling)).map((site) => ({
    ...site,
    lines: site.guarded,
    note: `uses ${name}`,
    weight: 0,
    worth: weight * WORTH.caller * attention,
  }));
};

/** A term that few lines of source have, with all those lines. */
export interface RareTerm {
  readonly term: string;
  /** The caller gave it among the terms. Otherwise the task spells it as code is spelled. */
  readonly isGiven: boolean;
  readonly sites: ReadonlyArray<Planned>;
}

/** The loose ends that are worth their bytes and fit in `room`. */
export const looseEnds = (
  quotes: ReadonlyArray<Quoted>,
  rare: ReadonlyArray<RareTerm>,
  question: Question,
  project: Project,
  room: number,
) => {
  const shown = new Set<string>();
  const show = ({ document, lines }: Quoted) => lines.forEach((line) => shown.add(`${document.path} ${line}`));
  const newLines = ({ document, lines }: Planned) => lines.filter((line) => !shown.has(`${document.path} ${line}`));
  const costOf = (end: LooseEnd) => bytesOf(end.document, newLines(end)) + HEADING_BYTES;
  let left = room;
  const choose = (ends: ReadonlyArray<LooseEnd>) =>
    ends
      .map((end) => ({ end, price: costOf(end) / end.worth }))
      .filter(({ price }) => price <= 1)
      .sort((a, b) => a.price - b.price)
      .flatMap(({ end }) => {
        const isScrap = end.owner?.kind === "type" && end.note === USED && newLines(end).length * 2 < end.lines.length;
        if (newLines(end).length === 0 || isScrap || costOf(end) > left) return [];
        left -= costOf(end);
        show(end);
        return [end];
      });

  quotes.forEach(show);
  const ofTerms = rare.flatMap(({ term, isGiven, sites }) =>
    sites
      .filter((site) => newLines(site).length > 0)
      .map((site) => ({
        ...site,
        lines: surroundings(site.document, newLines(site), BLOCK_BYTES),
        note: `has ${term}`,
        weight: ONE_STEP_ON,
        worth: (isGiven && isDistinct(term) ? WORTH.term : WORTH.word) / Math.sqrt(sites.length),
      })),
  );
  const attention = Math.min(1, ATTENTION / Numbers.sumAll(quotes.map(({ weight }) => weight)));
  const callers = quotes.flatMap((each) => callersOf(each, project, attention));
  const first = choose([...ofTerms, ...thingsUsed(quotes, question, project, attention), ...callers]);
  const leading = first.filter(({ weight }) => weight > 0);
  return [...first, ...choose(thingsUsed(leading, question, project, attention))];
};
