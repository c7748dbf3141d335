import type { Answer } from "../../reply/answer.ts";
import type { Passage } from "../../reply/passage.ts";

const numbersIn = (text: string) => text.match(/\d+(?:[.,]\d+)*/g) ?? [];
const CLAIMS_A_FIGURE = /\b(?:totals?|sum|average|mean|median|count|there (?:are|were)|rows|records|entries)\b/i;

/** A number may only be copied from a cited row, and never be called a total. */
const isCopied = (prose: string, cites: ReadonlyArray<Passage> = []) => {
  const cited = new Set(cites.flatMap(({ text }) => [...numbersIn(text), ...text.split(/[^\d.]+/)]));
  const numbers = numbersIn(prose);
  return numbers.every((number) => cited.has(number)) && (numbers.length === 0 || !CLAIMS_A_FIGURE.test(prose));
};

/** Drops what a model that saw a few rows says with figures of its own. */
export const withoutArithmetic = (answer: Answer): Answer => {
  const text = answer.text !== undefined && isCopied(answer.text, answer.cites) ? answer.text : undefined;
  const findings = answer.findings?.filter(({ claim, cites }) => isCopied(claim, cites));
  if (text === answer.text && findings?.length === answer.findings?.length) return answer;
  const uncertainties = ["Dropped the model's own figures: those in `table` are exact."];
  return { ...answer, text, findings, uncertainties, confidence: text === undefined ? "low" : answer.confidence };
};
