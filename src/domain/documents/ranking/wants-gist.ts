import type { Query } from "../../reply/selection.ts";
import { focusWords } from "../../text/words.ts";
import { withoutPages } from "./named-pages.ts";
import { subjectOf } from "./question.ts";
import { wordsOf } from "./word-index.ts";

const WHOLE =
  "document|file|text|pdf|docx|page|paper|report|article|notebook|contract|agreement|manual|guide|book|filing|presentation";
const SUMMING_UP =
  /\b(?:summar|overview|tl;?dr|gist|outline|recap|takeaways|highlights|describe|explain|about|says?\b|(?:main|key|important) (?:point|idea|finding|topic))/i;
const OF_THE_WHOLE = new RegExp(
  `\\bsummar\\w{1,4} (?:of )?(?:this|the) (?:whole |entire )?(?:(?:${WHOLE}) )?(?:for|in|as|so) `,
  "i",
);
const NARROWING = /\b(?:focus\w*|about|regarding|on|terms|respect|especially)\b/i;

/** Words that say what kind of summary is wanted, and not of what. */
const NO_SUBJECT = new Set(
  wordsOf(`${WHOLE} main key point idea finding topic gist takeaway highlight outline recap brief short concise high level
    whole entire general overall say says cover contain read annual attached sentence bullet paragraph few one two three
    five write make provide most important tl dr 2 3 4 5 10 k`),
);

/** True of "summarize this", "what are the main points?" and "summarize the report for a manager". */
export const asksForGist = ({ task, terms }: Pick<Query, "task" | "terms">) => {
  if (terms.length > 0) return false;
  const subject = subjectOf(task);
  const words = focusWords(withoutPages(subject));
  if (words.length === 0 || (OF_THE_WHOLE.test(subject) && !NARROWING.test(subject))) return true;
  return SUMMING_UP.test(subject) && words.every((word) => NO_SUBJECT.has(word));
};
