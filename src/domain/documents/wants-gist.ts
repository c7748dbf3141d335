import type { Query } from "../reply/selection.ts";
import { focusWords } from "../text/words.ts";
import { withoutPages } from "./named-pages.ts";
import { subjectOf } from "./sought-words.ts";
import { wordsOf } from "./word-index.ts";

const WHOLE =
  "document|file|text|pdf|docx|page|paper|report|article|notebook|contract|agreement|manual|guide|book|filing|presentation";
const SUMMING_UP =
  /\b(?:summar|overview|tl;?dr|gist|outline|recap|takeaways|highlights|describe|explain|analy[sz]|review|about|says?\b|(?:main|key|important) (?:point|idea|finding|topic))/i;
const OF_THE_WHOLE = new RegExp(
  `\\bsummar\\w{1,4} (?:of )?(?:this|the) (?:whole |entire )?(?:(?:${WHOLE}) )?(?:for|in|as|so) `,
  "i",
);
/** Phrases on a summary's length or reach, whose words would be a subject elsewhere. */
const MANNER =
  /\b(?:\d{1,4}[ -](?:word|line|sentence|bullet)s?|(?:all|each|every)(?: the)? (?:section|chapter|part)s?|(?<=(?:points|ideas|findings) )and conclusions)\b/gi;
const NARROWING = /\b(?:focus\w*|about|regarding|on|terms|respect|especially)\b/i;

/** Words that say what kind of summary is wanted, and not of what. */
const NO_SUBJECT = new Set(
  wordsOf(`${WHOLE} main key point idea finding topic gist takeaway highlight outline recap brief short concise high level
    whole entire general overall say says cover contain read annual attached sentence bullet paragraph few one two three
    five write make provide most important tl dr 2 3 4 5 10 k analyze analyse analysis review
    executive detailed comprehensive quick complete full`),
);

/** "Summarize this document" in other widespread languages is one of these words, among words of no subject. */
const SUMMING_UP_ABROAD = new Set(
  wordsOf(`résume résumé résumez résumer resume resuma resumo resumen resumir zusammen zusammenfassung zusammenfassen
    riassumi riassunto samen samenvatting podsumuj резюмируй кратко краткое 总结 總結 概括 摘要 要約 요약`),
);
const NO_SUBJECT_ABROAD = new Set(
  wordsOf(`pdf ce cet cette le la un du fais fichier texte rapport este esta esse deste el del de o um haz faça por favor
    documento archivo arquivo texto informe relatório fasse fass dieses diese diesen das des bitte dokument dokuments datei
    bericht questo il testo vat dit bestand ten plik этот перескажи содержание документ документа файл текст
    请总结一下这个文档 总结这份文件 总结这篇文章 この文書を要約してください 이 문서를 요약해줘 요약해 주세요`),
);

/** In English, "resume" is a subject. */
const ENGLISH = /^resum(?:e|es|ing)$|\b(?:how|what|where|can|to|the)\b/i;

const asksForGistAbroad = (task: string, words: ReadonlyArray<string>) =>
  !ENGLISH.test(task) &&
  words.some((word) => SUMMING_UP_ABROAD.has(word)) &&
  words.every((word) => SUMMING_UP_ABROAD.has(word) || NO_SUBJECT_ABROAD.has(word));

/** True of "summarize this", "what are the main points?" and "summarize the report for a manager". */
export const asksForGist = ({ task, terms }: Pick<Query, "task" | "terms">) => {
  if (terms.length > 0) return false;
  const subject = subjectOf(task);
  const words = focusWords(withoutPages(subject).replace(MANNER, " "));
  if (words.length === 0 || (OF_THE_WHOLE.test(subject) && !NARROWING.test(subject))) return true;
  if (asksForGistAbroad(subject, words)) return true;
  return SUMMING_UP.test(subject) && words.every((word) => NO_SUBJECT.has(word));
};
