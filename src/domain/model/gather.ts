import { type Answer, type Finding } from "../reply/answer.ts";

const findingsOf = ({ text, cites = [], findings = [] }: Answer): ReadonlyArray<Finding> =>
  findings.length === 0 && text !== undefined ? [{ claim: text, cites }] : findings;

/** One doubtful batch does not undo the others, nor does one sure batch vouch for them. */
const unanimous = ([first, ...others]: ReadonlyArray<Answer>) =>
  others.every(({ confidence }) => confidence === first?.confidence) ? first?.confidence : undefined;

/** One answer from those to each batch of an input of `total` passages. The summing up is code's, not a model's. */
export const gather = (answers: ReadonlyArray<Answer>, total: number, failure?: string): Answer => {
  const seen = answers.reduce((sum, answer) => sum + answer.seen, 0);
  const [only] = answers;
  if (only && answers.length === 1 && seen >= total && !only.isFull) return only;

  const useful = answers.filter((answer) => findingsOf(answer).length > 0);
  const byClaim = Map.groupBy(useful.flatMap(findingsOf), ({ claim }) => claim);
  const unread =
    seen < total ? [`The model has not read ${total - seen} of the ${total} passages. ${failure ?? ""}`.trim()] : [];
  const isFull = answers.some((answer) => answer.isFull);
  const crowded = isFull ? ["Some lines hold more items than one answer can, so some may be missing."] : [];
  return {
    text: `The model read ${seen} of ${total} passages. Findings: ${byClaim.size}.`,
    findings: [...byClaim].map(([claim, group]) => ({ claim, cites: group.flatMap(({ cites }) => cites) })),
    suggestions: [...new Set(useful.flatMap(({ suggestions = [] }) => suggestions))],
    uncertainties: [...new Set([...unread, ...crowded, ...useful.flatMap(({ uncertainties = [] }) => uncertainties)])],
    confidence: unanimous(useful) ?? "medium",
    isFull,
    seen,
  };
};
