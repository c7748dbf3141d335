// Turns what a model said into an answer that holds only what the source bears out.
import { Array as Arr, Result } from "effect";
import type { Answer, Finding } from "../reply/answer.ts";
import { describeLocation, type Passage } from "../reply/passage.ts";
import { words } from "../text/words.ts";
import { calculationOf, inventedIn, isInOtherCell, leadsToFocus, type Span, spanOf } from "./grounding.ts";
import { type Shown, wholeOf, withIds } from "./passages.ts";
import { LABEL_MARK, type Listed, type Manner, MAX_ANSWER_CHARS, MAX_ITEMS, type Said } from "./prompts.ts";

export interface Verified {
  readonly answer: Answer;
  /** The lines that the answer's text rests on, if it needs a second reading. */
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

/** The text that may be shown, with the passages that it cites and the lines of them that it rests on. */
interface Kept {
  readonly text: string;
  readonly cites: ReadonlyArray<Shown>;
  readonly grounds: ReadonlyArray<Passage>;
}

const resting = (text: string, spans: ReadonlyArray<Span>): Kept => ({
  text,
  cites: [...new Set(spans.map(({ passage }) => passage))],
  grounds: spans.map(({ passage, around }) => ({ ...passage, text: around, context: undefined })),
});

const NOT_IN_SOURCE = "The model's answer had a number, name or quotation that is not in the lines that it cited.";
const WRONG_PLACE = "The model pointed at another place than code did.";
const UNSURE = "The model was not sure enough of its answer.";

/** How likely the answer's first word must be. A copied phrase may rightly begin at any of several words. */
const LEAST_SURENESS = { phrase: 0.6, other: 0.9 };

/** The answer to a question. A span counts in whichever passage it is, since a model often slips in the id. */
const pointedAt = (
  text: string,
  { ids, sureness = 1 }: Said,
  shown: ReadonlyArray<Shown>,
  task: string,
): Result.Result<Kept, string> => {
  // A small model that has no answer tends to repeat the question, or the heading of a passage.
  if (repeats(text, task) || shown.some((each) => each.path && text.startsWith(describeLocation(each))))
    return Result.fail("The model only repeated its prompt.");
  const cited = withIds(shown, ids);
  const span = spanOf(text, [...cited, ...shown], task);
  if (sureness < LEAST_SURENESS[span && /^\W*\p{L}/u.test(span.text) ? "phrase" : "other"]) return Result.fail(UNSURE);
  if (span) return isInOtherCell(span, task) ? Result.fail(WRONG_PLACE) : Result.succeed(resting(span.text, [span]));
  const calculation = calculationOf(text, [...cited, ...shown]);
  if (calculation) return Result.succeed(resting(calculation.text, calculation.spans));
  // Figures that are neither a span nor a formula are a sum that the model did itself.
  const isSound = /\p{L}/u.test(text) && !/\d\s*=\s*\d/.test(text) && inventedIn(text, cited).length === 0;
  return isSound ? Result.succeed({ text, cites: cited, grounds: cited }) : Result.fail(NOT_IN_SOURCE);
};

const checkedText = (
  text: string,
  said: Said,
  manner: Manner,
  shown: ReadonlyArray<Shown>,
  task: string,
): Result.Result<Kept, string> => {
  if (text === "") return Result.fail("The model said nothing of the passages.");
  if (manner === "point") return pointedAt(text, said, shown, task);
  const cites = withIds(shown, said.ids);
  if (manner === "cause") {
    const span = spanOf(text, cites.map(wholeOf));
    if (!span) return Result.fail("The model's answer is not words of the log.");
    return leadsToFocus(span) ? Result.succeed({ text: span.text, cites, grounds: [] }) : Result.fail(WRONG_PLACE);
  }
  const isSound = manner !== "report" || inventedIn(text, cites, task).length === 0;
  return isSound ? Result.succeed({ text, cites, grounds: [] }) : Result.fail(NOT_IN_SOURCE);
};

/** Keeps what the passages bear out. Fails, with the reason, when nothing is left. */
export const verify = (
  said: Said,
  manner: Manner,
  shown: ReadonlyArray<Shown>,
  task: string,
): Result.Result<Verified, string> => {
  const seen = shown.length;
  if (said.ids.length === 0) {
    const uncertainties = ["The model found no answer in the passages that it saw. Other `terms` may find one."];
    const answer: Answer = { confidence: "low", uncertainties, seen, ...(said.verdict && { verdict: "uncertain" }) };
    return Result.succeed({ answer, grounds: [] });
  }

  const stated = prose(said.answer);
  const kept = checkedText(stated, said, manner, shown, task);
  const findings = Arr.dedupeWith(said.findings ?? [], (a, b) => a.claim === b.claim)
    .map(({ id, claim }) => ({ claim: prose(claim), cites: withIds(shown, [id]) }))
    .filter(({ claim, cites }) => claim !== "" && claim !== stated && inventedIn(claim, cites, task).length === 0)
    .map(({ claim, cites }) => ({ claim, cites: cites.map(wholeOf) }));
  if (Result.isFailure(kept) && findings.length === 0) return Result.fail(kept.failure);

  const suggestion = prose(said.suggestion);
  const { text, cites = [], grounds = [] } = Result.getOrUndefined(kept) ?? {};
  const suggestions = suggestion === "" || suggestion === stated ? [] : [suggestion];
  const { confidence, verdict } = said;
  const answer = { text, cites: cites.map(wholeOf), findings, suggestions, confidence, verdict, seen };
  return Result.succeed({ answer, grounds });
};

/** The items of one batch that the model was sure of and whose quotes are in it. Code copies each quote, and a label may use only the task's or the source's names. */
export const verifyItems = (
  { items, sureness = [] }: Listed,
  manner: Manner,
  shown: ReadonlyArray<Passage>,
  task: string,
): Answer => ({
  findings: items.flatMap((item, at): ReadonlyArray<Finding> => {
    if ((sureness[at] ?? 1) < LEAST_SURENESS.phrase) return [];
    // The mark may also be part of the source, as it is of an arrow function.
    const whole = spanOf(item, shown);
    const mark = whole ? -1 : item.lastIndexOf(LABEL_MARK);
    const [span, given] =
      mark === -1 ? [whole, ""] : [spanOf(item.slice(0, mark), shown), item.slice(mark + LABEL_MARK.length)];
    if (!span) return [];
    const isSound = manner === "work" || inventedIn(given, [span.passage], task).length === 0;
    const label = isSound && prose(given) !== span.text ? prose(given) : "";
    return [
      {
        claim: label ? `${label}: ${span.text}` : span.text,
        cites: [wholeOf(span.passage)],
        label: label || undefined,
      },
    ];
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
    text: `The model read ${seen} of ${total} passages, and may have missed or mistaken some items. Findings: ${findings.length}.${labelCounts(findings)}`,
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
