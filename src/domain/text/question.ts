// How every reader understands a question: which of its words count, and whether it asks for a summary.
import type { Query } from "../reply/selection.ts";
import { normalized, TOKEN, words } from "./words.ts";

const GRAMMAR = `a about also an and any are as at be been but by can could did do does each for from had has have how i if
  in into is it its me my of on or our please should so than that the their them then there these they this those to us was
  we were what when where which while who why will with would you your`;

/** Grammar that is still worth finding in prose or a log: "not found", "before the restart". */
const QUALIFIERS = `after because before being between doesn don during here instead isn just like no not only onto over
  since some such through too very via whether within without`;

/** Words of a request that are still worth finding in code, where they may be names. */
const REQUEST =
  "all s summarize summarise summary overview describe explain tell give briefly tldr document file text content";

const FILLER = new Set(words(`${GRAMMAR} ${REQUEST}`));
const FILLER_IN_CODE = new Set(`${GRAMMAR} ${QUALIFIERS}`.split(/\s+/));

/** The distinct words of a question that are worth searching for, as stems. */
export const focusWords = (question: string) => [...new Set(words(question))].filter((word) => !FILLER.has(word));

/** Takes a word in lower case and not its stem, since `one` and `using` share their stems with `on` and `us`. */
export const isFillerInCode = (word: string) => FILLER_IN_CODE.has(word);

const stemsOf = (list: string): ReadonlySet<string> => new Set(words(list));

/** The words that any question about a kind of input may have. They seldom say what to look for. */
export const FRAMING = {
  code: stemsOf(`find show locate look search code implement work handle support logic use define function method class
    file behavior behaviour happen add allow make fix bug issue need want`),
  log: stemsOf("log output build test run job ci root first main happen went go find show list"),
  diff: stemsOf(`review reviewer check find look bug change diff patch commit pr code issue problem mistake regression risk
    risky correct correctly behavior behaviour refactor introduce anything wrong broke broken sure only no not`),
  document:
    stemsOf(`according mention report paper article question answer calculate compute extract provide information
    based using use utilizing primarily shown following within many much amount value number total list name identify find
    show get need want help consider assume given only clearly stated define year fy fiscal period end last between
    compared during usd million billion thousand percent percentage round decimal place unit format integer ratio average
    change company analyst metric data page line item no not most more other same like up out all both any main major key
    important entire happen exactly`),
};

/** A task without its framing words. A name such as `findUser` stays whole. */
export const withoutFraming = (task: string, input: keyof typeof FRAMING) =>
  task.replace(TOKEN, (token) => (words(token).every((word) => FRAMING[input].has(word)) ? " " : token));

const WHOLE =
  "document|file|text|pdf|docx|page|paper|report|article|notebook|contract|agreement|manual|guide|book|filing|presentation";
const THE_PROJECT = /\b(?:this|the) (?:project|repo(?:sitory)?|code ?base|code|folder|directory|module|package)\b/gi;
const LONE_NAME = /^(?!summar|overview|explain|describe)\S+$/i;
const SUMMING_UP =
  /\b(?:summar|overview|tl;?dr|gist|outline|recap|takeaways|highlights|describe|explain|analy[sz]|review|about|says?\b|(?:main|key|important) (?:point|idea|finding|topic))/i;
/** "Summarize the report for a manager": what follows names a reader or a form, unless it is `NARROWING`. */
const OF_THE_WHOLE = new RegExp(
  `\\bsummar\\w{1,4} (?:of )?(?:this|the) (?:whole |entire )?(?:(?:${WHOLE}) )?(?:for|in|as|so) `,
  "i",
);
const NARROWING = /\b(?:focus\w*|about|regarding|on|terms|respect|especially)\b/i;
/** Phrases on a summary's length or reach, whose words would be a subject elsewhere. */
const MANNER =
  /\b(?:\d{1,4}[ -](?:word|line|sentence|bullet)s?|(?:all|each|every)(?: the)? (?:section|chapter|part)s?|(?<=(?:points|ideas|findings) )and conclusions)\b/gi;

/** Words that say what kind of summary is wanted, and not of what. */
const NO_SUBJECT = stemsOf(`${WHOLE} main key point idea finding topic gist takeaway highlight outline recap brief short
  concise high level whole entire general overall say says cover contain read annual attached sentence bullet paragraph few
  one two three five write make provide most important tl dr 2 3 4 5 10 k analyze analyse analysis review executive detailed
  comprehensive quick complete full`);

/** "Summarize this document" in other widespread languages is one of these words, among words of no subject. */
const SUMMING_UP_ABROAD = stemsOf(`résume résumé résumez résumer resume resuma resumo resumen resumir zusammen
  zusammenfassung zusammenfassen riassumi riassunto samen samenvatting podsumuj резюмируй кратко краткое 总结 總結 概括 摘要
  要約 요약`);
const NO_SUBJECT_ABROAD =
  stemsOf(`pdf ce cet cette le la un du fais fichier texte rapport este esta esse deste el del de o
  um haz faça por favor documento archivo arquivo texto informe relatório fasse fass dieses diese diesen das des bitte
  dokument dokuments datei bericht questo il testo vat dit bestand ten plik этот перескажи содержание документ документа
  файл текст 请总结一下这个文档 总结这份文件 总结这篇文章 この文書を要約してください 이 문서를 요약해줘 요약해 주세요`);

/** In English, "resume" is a subject. */
const ENGLISH = /^resum(?:e|es|ing)$|\b(?:how|what|where|can|to|the)\b/i;

const asksForSummaryAbroad = (task: string, subject: ReadonlyArray<string>) =>
  !ENGLISH.test(task) &&
  subject.some((word) => SUMMING_UP_ABROAD.has(word)) &&
  subject.every((word) => SUMMING_UP_ABROAD.has(word) || NO_SUBJECT_ABROAD.has(word));

const MAX_READ_CHARS = 20_000;

/**
 * True of "summarize this", "what are the main points?" and "Résume ce document". In code any word may be a name,
 * so "explain the report" and a lone `Document` are searches there.
 */
export const asksForSummary = (query: Pick<Query, "task" | "terms">, input: "text" | "code" = "text") => {
  const task = normalized(query.task.trim().slice(0, MAX_READ_CHARS));
  if (query.terms.length > 0 || (input === "code" && LONE_NAME.test(task))) return false;
  const rest = input === "code" ? task.replace(THE_PROJECT, " ") : task;
  const subject = focusWords(rest.replace(MANNER, " "));
  if (subject.length === 0 || asksForSummaryAbroad(task, subject)) return true;
  const namesNothing = SUMMING_UP.test(task) && subject.every((word) => NO_SUBJECT.has(word));
  if (input === "code") return namesNothing && rest !== task;
  return namesNothing || (OF_THE_WHOLE.test(task) && !NARROWING.test(task));
};
