// How sure a model was of its words, by the probabilities that the backend reports.
import { Schema } from "effect";

/** A piece of a reply, as Ollama and the OpenAI-compatible servers both report it. */
export const Token = Schema.Struct({ token: Schema.String, logprob: Schema.NullOr(Schema.Finite) });
export type Token = typeof Token.Type;

/** One string of a field's value, or of the list that is its value. The group is its first word. */
const NEXT_STRING = /[[,\s]*"([^\w"\\]?\w*)(?:[^"\\]|\\.)*"/dgy;

/**
 * For each string from a field's value on, the probability of its first word. That is where a model chooses among the
 * places that it could copy from. There are none when the backend reported no tokens.
 */
export const surenessOf = (tokens: ReadonlyArray<Token>, field: string): ReadonlyArray<number> => {
  const written = tokens.map(({ token }) => token).join("");
  // The last one, since a model's thinking may hold a draft.
  const key = [...written.matchAll(new RegExp(`"${field}"\\s*:`, "g"))].at(-1);
  if (!key) return [];
  let end = -key.index - key[0].length;
  const placed = tokens.map(({ token, logprob }) => ({
    start: end,
    end: (end += token.length),
    logprob: logprob ?? 0,
  }));
  return [...written.slice(key.index + key[0].length).matchAll(NEXT_STRING)].map(({ indices }) => {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    return Math.exp(
      placed.reduce((sum, { start, end, logprob }) => (start < to && end > from ? sum + logprob : sum), 0),
    );
  });
};
