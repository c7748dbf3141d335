import { partsOf, stem, TOKEN } from "../../text/words.ts";
import type { Column } from "../profile/column.ts";
import type { Keyword } from "./lexicon.ts";

/** One thing that words of a question may mean. */
export type Sense = (
  | Keyword
  /** What a plan groups by, or computes with. `name` may be a period or a product of `column`. */
  | { readonly kind: "key" | "measure"; readonly name: string; readonly column: Column }
  /** A text or a date that `column` may hold. */
  | { readonly kind: "value"; readonly value: string; readonly column: Column }
  | { readonly kind: "number"; readonly value: string; readonly column?: Column }
) & {
  /** The words do not settle it, so it takes a model to say that this is meant. */
  readonly guessed?: boolean;
};

/** Some words of a question. With no sense they are unknown, and the question gets no plan. */
export interface Phrase {
  readonly text: string;
  /** The linking words before it, in lower case. */
  readonly lead: ReadonlyArray<string>;
  readonly senses: ReadonlyArray<Sense>;
}

/** A phrase in one of its senses. */
export type Term = Sense & Pick<Phrase, "lead">;

export const stemsOf = (text: string) => (text.match(TOKEN) ?? []).flatMap(partsOf).map(stem);

/** Whether no word that starts a new clause, such as "in" or "have", stands before it. */
export const followsClosely = ({ lead }: Pick<Phrase, "lead">) => lead.every((word) => /^(?:of|the|all)$/.test(word));
