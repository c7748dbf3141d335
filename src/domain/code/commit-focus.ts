// Which commits of a long history the caller asks about, and which matter least.
import type { Query } from "../reply/selection.ts";
import { stem, words } from "../text/words.ts";
import { type Commit, isCosmetic, isInSource } from "./commits.ts";
import { importanceOf, questionOf } from "./question.ts";

/** A history of so many commits is told in full, whatever was asked. */
const FEW_COMMITS = 8;
/** So many of the newest commits in source keep their lines in a history that does not fit. */
const NEWEST_COMMITS = 3;
/** Any question about a history may have these, so they tell no commit from another. */
const OF_ANY_HISTORY = `history commit change introduce add added remove rename move modify evolve bring brought first last
  later since time origin original reason message date tag release version behaviour behavior value list`;

/** The words of a task and its terms that say more than "the history of these symbols". */
export const wordsAsked = ({ task, terms }: Pick<Query, "task" | "terms">, symbols: ReadonlyArray<string>) => {
  const said = questionOf({ task, terms: [] })
    .concepts.filter(({ word, isGuess }) => !isGuess && importanceOf(word) === 1)
    .map(({ word }) => stem(word));
  const inTask = new Set(said).difference(new Set(words(OF_ANY_HISTORY)));
  return inTask.union(new Set(words(terms.join(" ")))).difference(new Set(words(symbols.join(" "))));
};

/** It did not add, rename, move or remove the definition. */
const isOrdinary = ({ event, isExcerpt, isOrigin, isRemoval, endsDefinition }: Commit) =>
  !(isOrigin || isRemoval || endsDefinition || (event && !isExcerpt));

/**
 * Of many commits, sets aside those that have none of the words in their message or changed lines, unless none has any.
 * One that added, renamed, moved or removed the definition is never set aside.
 */
export const focused = (commits: ReadonlyArray<Commit>, asked: ReadonlySet<string>): ReadonlyArray<Commit> => {
  if (commits.length <= FEW_COMMITS) return commits;
  const isAbout = ({ subject, body, lines }: Commit) =>
    words([subject, body, ...lines.filter((line) => line[0] !== " ")].join("\n")).some((word) => asked.has(word));
  const ordinary = commits.filter(isOrdinary);
  const aside = new Set(ordinary.filter((commit) => !isAbout(commit)));
  return aside.size === ordinary.length
    ? commits
    : commits.map((commit) => (aside.has(commit) ? { ...commit, isAside: true } : commit));
};

/**
 * The commits of a long history that may shrink to their subject, in the order in which they do: those outside the
 * source, and then those between its first and its newest ones. `commits` have the oldest first.
 */
export const expendable = (commits: ReadonlyArray<Commit>) => {
  if (commits.length <= FEW_COMMITS) return [];
  const told = commits.filter((commit) => !commit.isAside && !isCosmetic(commit));
  const main = told.some(isInSource) ? told.filter(isInSource) : told;
  return [...told.filter((commit) => !main.includes(commit)), ...main.slice(1, -NEWEST_COMMITS)].filter(isOrdinary);
};
