import { Number as Numbers } from "effect";
import { entryBytes } from "../../reply/passage.ts";
import type { Query, Selection } from "../../reply/selection.ts";
import { inverseFrequency } from "../../text/bm25.ts";
import { NOTHING_MATCHED } from "../../text/ranker.ts";
import { roleOf } from "../file-roles.ts";
import type { Document } from "../outline/document.ts";
import { type Lexicon, lexiconOf, matchName } from "../question/lexicon.ts";
import { hasSubject, type Question, questionOf } from "../question/question.ts";
import { chunksHolding, matchChunks } from "../ranking/chunk-matches.ts";
import { chunkSignals } from "../ranking/chunk-ranks.ts";
import { passageOf } from "../ranking/passages.ts";
import { CHUNK_WEIGHTS, scored } from "../ranking/weights.ts";
import { outlineFacts } from "./outline-facts.ts";
import { byImportance, calleesOf, MAX_CALLEES, type Piece } from "./pieces.ts";

/** The room that the outline takes, and how many passages are quoted: beside an answer to a task, and with no task. */
const ANSWER = { outlineShare: 0.2, quoted: 2 };
const OVERVIEW = { outlineShare: 0.4, quoted: 3 };
/** The best passage, what it uses, and the next best. */
const MAX_LOCATED = 1 + MAX_CALLEES + 1;
/** A chunk that scores this far below the best waits for a later page. */
const MATCH_WITHIN = 5;
const ROLE_WEIGHT = 0.3;
/** With no ranking of files to go first, one stray rare word must not outweigh a name that fits. */
const WEIGHTS = { ...CHUNK_WEIGHTS, words: 2.7, localWords: 0, name: 2 };

/** With no index, a word's rarity is taken over the chunks of the files themselves. */
const lexiconFor = (question: Question, documents: ReadonlyArray<Document>) => {
  const evenly = question.concepts.map(() => 1);
  const even = lexiconOf(question, evenly);
  const matches = documents.flatMap((document) => matchChunks(even, document));
  const chunks = Numbers.sumAll(documents.map((document) => document.chunks.length));
  const rarity = chunksHolding(question, matches).map((count) => count && Math.sqrt(inverseFrequency(count, chunks)));
  return lexiconOf(question, rarity);
};

const matching = (lexicon: Lexicon, documents: ReadonlyArray<Document>) => {
  const { paths, priors } = lexicon.question;
  const all = documents.flatMap((document) => {
    const name = document.path?.toLowerCase().split("/").at(-1);
    const lines = paths.flatMap(({ parts, line }) => (line && parts.at(-1) === name ? [line] : []));
    const fit = matchName(lexicon, name?.replace(/\.\w+$/, "") ?? "").share;
    const prior = documents.length > 1 ? ROLE_WEIGHT * priors[roleOf(document.path ?? "")] + fit : 0;
    return chunkSignals(lexicon, document, lines).map(({ chunk, signals }) => ({ document, chunk, signals, prior }));
  });
  return scored(all, WEIGHTS);
};

/** The first `limit` different chunks. */
const distinct = (pieces: ReadonlyArray<Piece>, limit: number) => {
  const found = new Map<Piece["chunk"], Piece>();
  for (const piece of pieces) if (found.size < limit && !found.has(piece.chunk)) found.set(piece.chunk, piece);
  return [...found.values()];
};

/** An outline of some files, the bodies that matter for a query, and the definitions that the best of them uses. */
export const digest = (documents: ReadonlyArray<Document>, query: Query): Selection => {
  const lexicon = lexiconFor(questionOf(query), documents);
  const matches = hasSubject(query) ? matching(lexicon, documents) : [];
  const [best] = matches;
  const close = matches.filter(({ score }) => best && score > best.score - MATCH_WITHIN);
  const leading: ReadonlyArray<Piece> = best ? [best, ...calleesOf(best, documents), ...close] : [];
  const wanted = new Set(leading.map(({ chunk }) => chunk));
  const others = matches.length < query.limit ? byImportance(documents) : [];
  const passages = distinct([...leading, ...matches, ...others], query.limit).map(({ document, chunk, note }, at) => ({
    ...passageOf(lexicon, document, chunk, !best || wanted.has(chunk) ? 1 / (1 + at) : 0),
    note,
  }));
  const total = Numbers.sumAll(documents.map(({ chunks }) => chunks.length));
  const found = { passages, total, inputBytes: Numbers.sumAll(documents.map(({ text }) => Buffer.byteLength(text))) };
  if (passages.length === total && Numbers.sumAll(passages.map(entryBytes)) <= query.budget) return found;

  const { outlineShare, quoted } = best ? ANSWER : OVERVIEW;
  return {
    ...found,
    ...outlineFacts(documents, leading, query.budget * outlineShare),
    notes: !best && hasSubject(query) ? [NOTHING_MATCHED] : [],
    layout: { quoted, located: Math.min(wanted.size, MAX_LOCATED) },
  };
};
