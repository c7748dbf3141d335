import { LINKS, SPELLED_OUT } from "./lexicon.ts";
import { dictionaryOf, NUMBER, type Subject } from "./senses.ts";
import { type Phrase, stemsOf } from "./terms.ts";

const MAX_PHRASE_TOKENS = 12;
/** An ISO date, a number, a word, or a sign that means something. */
const TOKEN = new RegExp(
  String.raw`(?:\d{4}-\d\d(?:-\d\d)?|${NUMBER})(?![\p{L}\p{N}_])|[\p{L}\p{M}\p{N}_]+|[<>!=]=|[<>=%*/+≤≥≠−]|(?<= )-`,
  "gu",
);
const FILE_NAME = /(?<!\S)\S+\.(?:csv|tsv|jsonl|ndjson|xlsx)(?:\.gz)?\b/gi;

/** A question as phrases, each the longest that has a sense. Words that have none stand together as one. */
export const phrasesOf = (task: string, subject: Subject) => {
  const plain = SPELLED_OUT.reduce((text, [said, meant]) => text.replace(said, meant), task.replace(FILE_NAME, ""));
  const tokens = [...plain.matchAll(TOKEN)].map(({ 0: text, index }) => ({ text, index }));
  const sensesOf = dictionaryOf(subject);
  const phrases: Array<Phrase> = [];

  const longestAt = (at: number) => {
    const [first, before] = [tokens[at], tokens[at - 1]?.text ?? ""];
    const previous = phrases.at(-1)?.senses[0];
    for (const [offset, last] of [...tokens.slice(at, at + MAX_PHRASE_TOKENS).entries()].toReversed()) {
      // A sign has no stem, so it would vanish at the edge of a name, unless it is part of `15%` or `/health`.
      const hasSign = offset > 0 && [first?.text ?? "", last.text].some((edge) => stemsOf(edge).length === 0);
      const text = plain.slice(first?.index, last.index + last.text.length);
      const senses = sensesOf(text, before, previous).filter(
        (sense) => !hasSign || sense.kind === "number" || (sense.kind === "value" && sense.value === text),
      );
      if (senses.length > 0) return { text, senses, length: offset + 1 };
    }
    return { text: first?.text ?? "", senses: [], length: 1 };
  };

  let lead: Array<string> = [];
  for (let at = 0; at < tokens.length;) {
    const { text, senses, length } = longestAt(at);
    at += length;
    if (senses.length === 0 && LINKS.has(text.toLowerCase())) {
      lead.push(text.toLowerCase());
      continue;
    }
    const goesOn = senses.length + lead.length === 0 && phrases.at(-1)?.senses.length === 0;
    const start = goesOn ? phrases.pop() : undefined;
    phrases.push(start ? { ...start, text: `${start.text} ${text}` } : { text, lead, senses });
    lead = [];
  }
  return phrases;
};
