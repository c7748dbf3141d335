// Turns what a model said into an answer that holds only what the source bears out.
import { Array as Arr, Result } from "effect";
import type { Answer, Finding } from "../reply/answer.ts";
import { describeLocation, type Passage } from "../reply/passage.ts";
import { words } from "../text/words.ts";
import { calculationOf, inventedIn, type Span, spanOf } from "./grounding.ts";
import { withIds } from "./passages.ts";
import { LABEL_MARK, type Manner, MAX_ANSWER_CHARS, MAX_ITEMS, type Said } from "./prompts.ts";

export interface Verified {
  readonly answer: Answer;
  /** The lines that the answer's text rests on, for a second reading. */
  readonly grounds: ReadonlyArray<Passage>;
}

/** Punctuation alone says nothing. A text that was cut off at its limit loses its last word, which may be half of one. */
const prose = (text = "") => {
  if (!/[\p{L}\p{N}]/u.test(text)) return "";
  return (text.length === MAX_ANSWER_CHARS ? text.replace(/\s+\S*$/, "") : text).trim();
};

/** Whether a phrase has only words of the question. A single word may be the choice between two that it names. */
const repeats = (text: string, question: string) => {
  const [said, asked] = [words(text), new Set(words(question))];
  return said.length > 1 && said.every((word) => asked.has(word));
};

const resting = (text: string, spans: ReadonlyArray<Span>) => ({
  text,
  cites: [...new Set(spans.map(({ passage }) => passage))],
  grounds: spans.map(({ passage, around }) => ({ ...passage, text: around, context: undefined })),
});

/** The text that may be shown, with its passages. A span counts wherever it is, since a model often slips in the id. */
const checkedText = (
  text: string,
  manner: Manner,
  cited: ReadonlyArray<Passage>,
  shown: ReadonlyArray<Passage>,
  task: string,
) => {
  const asSaid = { text, cites: cited, grounds: cited };
  if (manner === "opinion" || manner === "work") return asSaid;
  if (manner === "report") return inventedIn(text, cited, task).length === 0 ? asSaid : undefined;
  // A small model that has no answer tends to repeat the question, or the heading of a passage.
  if (repeats(text, task) || shown.some((each) => each.path && text.startsWith(describeLocation(each))))
    return undefined;
  const span = spanOf(text, [...cited, ...shown]);
  if (span) return resting(span.text, [span]);
  const calculation = calculationOf(text, [...cited, ...shown]);
  if (calculation) return resting(calculation.text, calculation.spans);
  // Figures that are neither a span nor a formula are a sum that the model did itself.
  return /\p{L}/u.test(text) && !/\d\s*=\s*\d/.test(text) && inventedIn(text, cited).length === 0 ? asSaid : undefined;
};

/** Keeps what the passages bear out. Fails, with the reason, when nothing is left. */
export const verify = (
  said: Said,
  manner: Manner,
  shown: ReadonlyArray<Passage>,
  task: string,
): Result.Result<Verified, string> => {
  const seen = shown.length;
  if (said.ids.length === 0) {
    const uncertainties = ["The model found no answer in the passages that it saw. Other `terms` may find one."];
    const answer: Answer = { confidence: "low", uncertainties, seen, ...(said.verdict && { verdict: "uncertain" }) };
    return Result.succeed({ answer, grounds: [] });
  }

  const stated = prose(said.answer);
  const kept = stated === "" ? undefined : checkedText(stated, manner, withIds(shown, said.ids), shown, task);
  const findings = Arr.dedupeWith(said.findings ?? [], (a, b) => a.claim === b.claim)
    .map(({ id, claim }) => ({ claim: prose(claim), cites: withIds(shown, [id]) }))
    .filter(({ claim, cites }) => claim !== "" && claim !== stated && inventedIn(claim, cites, task).length === 0);
  if (!kept && findings.length === 0) {
    return Result.fail(
      stated === ""
        ? "The model said nothing of the passages."
        : "The model's answer had a number, name or quotation that is not in the lines that it cited.",
    );
  }

  const suggestion = prose(said.suggestion);
  const { text, cites, grounds = [] } = kept ?? {};
  const suggestions = suggestion === "" || suggestion === stated ? [] : [suggestion];
  const answer = { text, cites, findings, suggestions, confidence: said.confidence, verdict: said.verdict, seen };
  return Result.succeed({ answer, grounds });
};

/** The items of one batch whose quotes are in it. Code copies each quote, and a label may use only the task's or the source's names. */
export const verifyItems = (
  items: ReadonlyArray<string>,
  manner: Manner,
  shown: ReadonlyArray<Passage>,
  task: string,
): Answer => ({
  findings: items.flatMap((item): ReadonlyArray<Finding> => {
    // The mark may also be part of the source, as it is of an arrow function.
    const whole = spanOf(item, shown);
    const mark = whole ? -1 : item.lastIndexOf(LABEL_MARK);
    const [span, given] =
      mark === -1 ? [whole, ""] : [spanOf(item.slice(0, mark), shown), item.slice(mark + LABEL_MARK.length)];
    if (!span) return [];
    const isSound = manner === "work" || inventedIn(given, [span.passage], task).length === 0;
    const label = isSound && prose(given) !== span.text ? prose(given) : "";
    return [{ claim: label ? `${label}: ${span.text}` : span.text, cites: [span.passage], label: label || undefined }];
  }),
  confidence: "medium",
  isFull: items.length >= MAX_ITEMS,
  seen: shown.length,
});

/** Past this many, labels are descriptions and not classes, and counting them tells nothing. */
const MOST_LABELS = 12;

const labelCounts = (findings: ReadonlyArray<Finding>) => {
  const groups = [
    ...Map.groupBy(
      findings.flatMap(({ label }) => label ?? []),
      (label) => label.toLowerCase(),
    ).values(),
  ];
  const counts = groups.map((group) => `${group[0]} ${group.length}`);
  return groups.length > 0 && groups.length <= MOST_LABELS ? ` By the model's labels: ${counts.join(", ")}.` : "";
};

/** One answer from those to each batch of an input of `total` passages. The counting is code's, not a model's. */
export const gather = (answers: ReadonlyArray<Answer>, total: number, failure = ""): Answer => {
  const seen = answers.reduce((sum, answer) => sum + answer.seen, 0);
  const byClaim = Map.groupBy(
    answers.flatMap(({ findings = [] }) => findings),
    ({ claim }) => claim,
  );
  const findings = [...byClaim].map(([claim, group]) => ({
    ...group[0],
    claim,
    cites: [...new Set(group.flatMap(({ cites }) => cites))],
  }));
  const isFull = answers.some((answer) => answer.isFull);
  return {
    text: `The model read ${seen} of ${total} passages. Findings: ${findings.length}.${labelCounts(findings)}`,
    findings,
    uncertainties: [
      ...(seen < total ? [`The model has not read ${total - seen} of the ${total} passages. ${failure}`.trim()] : []),
      ...(isFull ? ["Some lines hold more items than one answer can, so some may be missing."] : []),
    ],
    confidence: "medium",
    isFull,
    seen,
  };
};
