import type { Query } from "../reply/selection.ts";
import { inverseFrequency } from "../text/bm25.ts";
import { focusWords, words } from "../text/words.ts";
import type { Column } from "./column.ts";

/** Words that say what to compute, not what a row holds. */
const OPERATION =
  /\b(?:(?:top|first|last|bottom) \d+|totals?|sum|average|mean|median|count|number of|many|much|per|most|least|highest|lowest|largest|smallest|max(?:imum)?|min(?:imum)?|list|show|find|rows?|records?|columns?|table|data(?:set)?|sheet|csv)\b/gi;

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

/** `US` is a value, `us` a word; and `yes` or `1` occur in too many columns to mean one. */
const valuesIn = (text: string, { values = [], format }: Column) => {
  const phrase = phraseOf(text);
  const tokens = new Set(text.split(/[^\p{L}\p{N}]+/u));
  const isMeant = (value: string) =>
    focusWords(subjectOf(value)).length > 0 && !/^(?:yes|no|not|none|true|false|[\d.]{1,3}|.)$/i.test(value)
      ? phrase.includes(phraseOf(value))
      : /^\p{Lu}{2,}$/u.test(value) && tokens.has(value);
  const found = format.type === "text" ? values.map(([value]) => value).filter(isMeant) : [];
  // "North East" is not also "North".
  return found.filter(
    (value) =>
      !found.some(
        (other) =>
          other.length > value.length &&
          phraseOf(other).includes(phraseOf(value)) &&
          phraseOf(other) !== phraseOf(value),
      ),
  );
};

/** What a query says of each column: the most relevant first, the others in the table's order. */
export const mentionsOf = (columns: ReadonlyArray<Column>, { task, terms }: Pick<Query, "task" | "terms">) => {
  const text = [task, ...terms].join("\n");
  const asked = new Set(focusWords(text));
  const names = columns.map(({ name }) => [...new Set(focusWords(name.replace(/[._]/g, " ")))]);
  const holding = Map.groupBy(names.flat(), (word) => word);
  const rarity = (word: string) => inverseFrequency(holding.get(word)?.length ?? 0, columns.length);
  const mentions = columns.map((column, at): Mention => {
    const name = names[at] ?? [];
    const shared = name.filter((word) => asked.has(word));
    const inFull =
      shared.length > 0 &&
      (shared.length === name.length ||
        (asked.has(words(column.name).at(-1) ?? "") && text.toLowerCase().includes(column.name.toLowerCase())));
    const named = (shared.reduce((sum, word) => sum + rarity(word), 0) * shared.length) / Math.max(1, name.length);
    return { column, named, inFull, values: valuesIn(text, column) };
  });
  const relevance = ({ named, inFull, values }: Mention) => named + (inFull || values.length > 0 ? 100 : 0);
  return mentions.sort((a, b) => relevance(b) - relevance(a));
};
