// Reads vocabulary.txt, which describes its own format, and a user's additions to it.
import { wordsOf } from "./word-index.ts";

type Phrase = ReadonlyArray<string>;

export interface Vocabulary {
  readonly concepts: ReadonlyArray<{
    /** Each phrase with a space at both ends, to be found in a question's words. */
    readonly asked: ReadonlyArray<string>;
    readonly worded: ReadonlyArray<Phrase>;
    readonly statements: ReadonlyArray<string>;
  }>;
  /** Kinds of page, such as a balance sheet, by name. */
  readonly statements: ReadonlyMap<
    string,
    { readonly titles: ReadonlyArray<Phrase>; readonly rows: ReadonlyArray<Phrase> }
  >;
}

const STATEMENT = /@\w+/g;

const phrasesOf = (list = "") =>
  list
    .split("|")
    .map(wordsOf)
    .filter((words) => words.length > 0);

const entriesOf = (text: string) =>
  text
    .split(/\r\n?|\n/)
    .map((line, at) => ({ number: at + 1, sides: line.split("=").map((side) => side.trim()) }))
    .filter(({ sides }) => sides.join("=") !== "" && !sides[0]?.startsWith("#"));

/** The number of the first line that is neither an entry nor a comment. */
export const faultyLineOf = (text: string) =>
  entriesOf(text).find(({ sides }) => sides.length !== 2 || sides.includes(""))?.number;

export const vocabularyOf = (text: string): Vocabulary => {
  const entries = entriesOf(text).map(({ sides: [left = "", right = ""] }) => ({ left, right }));
  const concepts = entries
    .filter(({ left }) => !left.startsWith("@"))
    .map(({ left, right }) => ({
      asked: phrasesOf(left).map((words) => ` ${words.join(" ")} `),
      worded: phrasesOf(right.replace(STATEMENT, "")),
      statements: right.match(STATEMENT) ?? [],
    }));
  const statements = entries
    .filter(({ left }) => left.startsWith("@"))
    .map(({ left, right }) => {
      const [titles, rows] = right.split(";");
      return [left, { titles: phrasesOf(titles), rows: phrasesOf(rows) }] as const;
    });
  return { concepts, statements: new Map(statements) };
};
