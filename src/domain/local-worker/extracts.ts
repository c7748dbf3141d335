const MAX_ITEMS = 5;
const MAX_SENTENCE_CHARS = 200;

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const DATE = new RegExp(
  String.raw`\b(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|${MONTH} \d\d?, \d{4}|(?:\d\d? )?${MONTH} \d{4})\b`,
  "g",
);
const QUANTITY =
  /[$€£] ?\d(?:[\d,.]{0,20}\d)?(?: (?:million|billion))?|\b\d[\d,.]{0,20} ?(?:%|(?:percent|million|billion|ms|[KMGT]i?B)\b)|\b\d{1,12}[.,]\d[\d,.]{0,12}\b/g;
const PARAMETER = /\b[A-Za-z_][\w.]{1,40} ?= ?(?:-?\d[\w.%-]{0,20}|true|false|"[^"\n]{1,40}")/g;

const first = (items: Iterable<string>) => [...new Set(items)].slice(0, MAX_ITEMS);

/** Local Worker's lists of particulars. Ours are quotes that code takes from the evidence, not a model's words. */
export const extractsOf = (text: string) => {
  const sentences = text
    .split(/(?<=[.!?])\s+|\n/)
    .map((sentence) => sentence.trim())
    .filter(({ length }) => length <= MAX_SENTENCE_CHARS);
  const about = (words: RegExp) => first(sentences.filter((sentence) => words.test(sentence)));
  return {
    numbers: first(text.replace(DATE, " ").match(QUANTITY) ?? []),
    rules: about(/\b(?:must|shall|may not|required to|prohibited)\b/i),
    parameters: first(text.match(PARAMETER) ?? []),
    dates: first(text.match(DATE) ?? []),
    methodology: about(/\b(?:methodology|methods|we (?:use|used|measure|measured|train|trained|sample|sampled))\b/i),
    limitations: about(/\b(?:limitations?|caveats?|future work|limited (?:to|by))\b/i),
  };
};
