import type { Query } from "../reply/selection.ts";
import { inverseFrequency } from "../text/bm25.ts";
import { focusWords } from "../text/question.ts";
import { TOKEN, words } from "../text/words.ts";
import type { Column } from "./profile.ts";

/** Words that say what to compute, not what a row holds. */
const OPERATION =
  /\b(?:(?:top|first|last|bottom) \d+|totals?|sum|average|mean|median|count|number of|many|much|per|most|least|highest|lowest|largest|smallest|max(?:imum)?|min(?:imum)?|list|show|find|rows?|records?|columns?|table|data(?:set)?|sheet|csv)\b/gi;

/** Values that too many columns have to mean one of them. */
const UNSPECIFIC = /^(?:yes|no|not|none|true|false|[\d.]{1,3}|.)$/i;
const MAX_NAMED_VALUES = 20;

export const subjectOf = (task: string) => task.replace(OPERATION, " ");

export interface Mention {
  readonly column: Column;
  /** Above zero if the question has words of the column's name. */
  readonly named: number;
  /** The question has every word of the name. */
  readonly inFull: boolean;
  /** The column's values that the question has word for word. */
  readonly values: ReadonlyArray<string>;
}

const phraseOf = (text: string) => ` ${words(text).join(" ")} `;

/** Tells whether a text has a value word for word. */
const valueFinder = (text: string) => {
  const [phrase, lower] = [phraseOf(text), text.toLowerCase()];
  const tokens = new Set(text.match(TOKEN));
  return (value: string) => {
    // Nearly every value fails here, before any stemming.
    if (!lower.includes(/[\p{L}\p{N}]{1,3}/u.exec(value)?.[0].toLowerCase() ?? "\0")) return false;
    const isPlainWord = focusWords(subjectOf(value)).length === 0 || UNSPECIFIC.test(value);
    // `US` is a value, `us` a word.
    return isPlainWord ? /^\p{Lu}{2,}$/u.test(value) && tokens.has(value) : phrase.includes(phraseOf(value));
  };
};

/** "North East" is not also "North". */
const longestOnly = (values: ReadonlyArray<string>) => {
  const phrases = values.map(phraseOf);
  return values.filter(
    (value) => !phrases.some((other) => other !== phraseOf(value) && other.includes(phraseOf(value))),
  );
};

/** A name's words, without a unit in brackets or the objects that a JSON key lies in. */
const essentialWords = (name: string) =>
  focusWords(name.replace(/[([][^([]*$|^.*\.(?=\p{L})/gu, "").replaceAll("_", " "));

/** What a query says of each column: the most relevant first, the others in the table's order. */
export const mentionsOf = (columns: ReadonlyArray<Column>, { task, terms }: Pick<Query, "task" | "terms">) => {
  const text = [task, ...terms].join("\n");
  const asked = new Set(focusWords(text));
  const isSaid = valueFinder(text);
  const names = columns.map(({ name }) => focusWords(name.replace(/[._]/g, " ")));
  const holding = Map.groupBy(names.flat(), (word) => word);
  const rarity = (word: string) => inverseFrequency(holding.get(word)?.length ?? 0, columns.length);
  const mentions = columns.map((column, at): Mention => {
    const name = names[at] ?? [];
    const shared = name.filter((word) => asked.has(word));
    const essential = shared.length > 0 ? essentialWords(column.name) : [];
    return {
      column,
      named: (shared.reduce((sum, word) => sum + rarity(word), 0) * shared.length) / Math.max(1, name.length),
      inFull: essential.length > 0 && essential.every((word) => asked.has(word)),
      values: longestOnly(column.said.filter(isSaid).slice(0, MAX_NAMED_VALUES)),
    };
  });
  const isCertain = ({ inFull, values }: Mention) => Number(inFull || values.length > 0);
  return mentions.sort((a, b) => isCertain(b) - isCertain(a) || b.named - a.named);
};
