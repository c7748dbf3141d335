import type { Sought } from "./sought.ts";
import { CONCEPTS, STATEMENTS } from "./vocabulary.ts";
import { wordsOf } from "./word-index.ts";

/** A statement's title, against one of its rows. */
const TITLE_WEIGHT = 4;

const phrasesOf = (list: string) => list.split("|").map(wordsOf);

const concepts = CONCEPTS.split("\n")
  .filter(Boolean)
  .map((entry) => {
    const [asked = "", worded = ""] = entry.split("=");
    return {
      asked: phrasesOf(asked).map((words) => ` ${words.join(" ")} `),
      worded: phrasesOf(worded.replace(/@\w+/g, "")).filter((words) => words.length > 0),
      statements: worded.match(/@\w+/g) ?? [],
    };
  });

const statementPhrases = (name: string): ReadonlyArray<Sought> => {
  const { titles = "", rows = "" } = STATEMENTS[name] ?? {};
  return [
    ...phrasesOf(titles).map((words) => ({ words, origin: "statement", weight: TITLE_WEIGHT }) as const),
    ...phrasesOf(rows).map((words) => ({ words, origin: "statement", weight: 1 }) as const),
  ];
};

/** How a document would word the concepts that a question names. */
export const conceptsIn = (words: ReadonlyArray<string>): ReadonlyArray<Sought> => {
  const spoken = ` ${words.join(" ")} `;
  const named = concepts.filter(({ asked }) => asked.some((phrase) => spoken.includes(phrase)));
  return [
    ...named.flatMap(({ worded }) => worded.map((words) => ({ words, origin: "concept", weight: 1 }) as const)),
    ...[...new Set(named.flatMap(({ statements }) => statements))].flatMap(statementPhrases),
  ];
};
