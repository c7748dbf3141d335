import { plural } from "../text/plural.ts";
import type { Fitted } from "./fit-evidence.ts";
import type { Draft, ReplyFormat } from "./reply.ts";

/** What a reply lacks of the passages that it needs. */
export interface Shortfall {
  readonly parts: number;
  /** A `max_bytes` that holds them all, or the most that can be asked for. */
  readonly maxBytes: number;
  readonly isEnough: boolean;
}

/** The one call that gets what did not fit. */
export const adviceFor = ({ parts, maxBytes, isEnough }: Shortfall, id: string, format: ReplyFormat) => {
  const call =
    format === "terminal"
      ? `localagentbridge expand ${id} --max-bytes ${maxBytes}`
      : `expand with max_bytes ${maxBytes}`;
  return `${plural(parts, "part")} did not fit; ${call} shows ${isEnough ? "the rest" : "more"}`;
};

const whatHappened = ({ headline, facts, answer, passages, beyond }: Draft, fitted: ReadonlyArray<Fitted>) => {
  if (headline) return headline;
  if (facts?.outcome) return facts.outcome;
  if (facts?.no_figure && answer?.facts?.no_figure !== "") return `not computed: ${facts.no_figure.replace(/\.$/, "")}`;
  if (fitted.length === 0) return answer ? "answered" : "nothing found";
  const isWhole = beyond === 0 && fitted.length === passages.length && fitted.every(({ form }) => form === "whole");
  if (fitted.some(({ passage }) => passage.score > 0)) return `found: ${plural(fitted.length, "passage")}`;
  return isWhole ? "nothing found by these words, so here is the whole input" : "found by the local model";
};

/** The first line of a text reply. A reply that lacks something never reads as a complete one. */
export const headlineOf = (draft: Draft, fitted: ReadonlyArray<Fitted>, advice: string | undefined) =>
  advice === undefined
    ? [whatHappened(draft, fitted), draft.whenComplete].filter(Boolean).join(". ")
    : `partial: ${whatHappened(draft, fitted).replace(/^(?:found|partial): /, "")}. ${advice}`;
