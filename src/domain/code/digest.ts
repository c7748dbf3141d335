import { Number as Numbers } from "effect";
import { clip } from "../reply/cut.ts";
import { entryBytes, jsonBytes } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { inverseFrequency } from "../text/bm25.ts";
import { NOTHING_MATCHED } from "../text/ranker.ts";
import { TOKEN } from "../text/words.ts";
import { passageOf } from "./arrange.ts";
import { chunksHolding, chunkSignals, matchChunks } from "./chunk-ranks.ts";
import type { Document } from "./document.ts";
import { roleOf } from "./file-roles.ts";
import { type Chunk, type Definition, textOfLines } from "./outline.ts";
import { hasSubject, type Lexicon, lexiconOf, matchName, type Question, questionOf } from "./question.ts";
import { CHUNK_WEIGHTS, scored } from "./weights.ts";

/** A chunk of one of several files. */
export interface Piece {
  readonly document: Document;
  readonly chunk: Chunk;
  readonly note?: string;
}

export const MAX_CALLEES = 3;
const MAX_NAMED_LINES = 80;

/** What counts less in an overview: a later part of a definition or a value, a private name, a file that is no source. */
const MINOR_CHUNK = 0.4;
const PRIVATE_NAME = 0.6;
const MINOR_FILE = 0.4;

const importanceOf = ({ start, end, owner }: Chunk) => {
  const isHead = owner && start <= owner.line && owner.kind !== "value";
  const isPrivate = owner && /^[_#](?!_)/.test(owner.name);
  return Math.log(2 + end - start) * (isHead ? 1 : MINOR_CHUNK) * (isPrivate ? PRIVATE_NAME : 1);
};

/** With no task to go by: how the README starts, then long public functions of source files, each file in its turn. */
export const byImportance = (documents: ReadonlyArray<Document>): ReadonlyArray<Piece> => {
  const readme = documents.find(({ path = "" }) => /^readme[^/]*$/i.test(path));
  return documents
    .flatMap((document) => {
      const role = document.path === undefined || roleOf(document.path) === "source" ? 1 : MINOR_FILE;
      const weightOf = (chunk: Chunk) => (chunk === readme?.chunks[0] ? Infinity : role * importanceOf(chunk));
      return document.chunks
        .map((chunk) => ({ document, chunk, weight: weightOf(chunk) }))
        .sort((a, b) => b.weight - a.weight)
        .map(({ chunk, weight }, place) => ({ document, chunk, weight: weight / (1 + place) }));
    })
    .sort((a, b) => b.weight - a.weight);
};

const namesIn = (text: string) => {
  const tokens = [...text.matchAll(TOKEN)];
  const calls = tokens.filter(({ 0: name, index }) => text[index + name.length] === "(");
  return { named: new Set(tokens.map(([name]) => name)), called: new Set(calls.map(([name]) => name)) };
};

/** The functions, types and constants that a piece uses, from its own file if that has them. */
export const calleesOf = ({ document, chunk }: Piece, documents: ReadonlyArray<Document>): ReadonlyArray<Piece> => {
  const { named, called } = namesIn(textOfLines(document, chunk.start, chunk.end));
  // The first lines of a large class that is merely named explain nothing.
  const isUsed = ({ name, kind, end }: Definition, head: Chunk) =>
    called.has(name)
      ? kind === "function" || /^\p{Lu}/u.test(name)
      : kind !== "function" && named.has(name) && /^\p{Lu}/u.test(name) && end - head.start < MAX_NAMED_LINES;
  const note = `used by ${chunk.owner?.name ?? "the first passage"}`;
  const found = new Map<string, Piece>();
  for (const other of new Set([document, ...documents])) {
    for (const head of other.chunks) {
      const { owner } = head;
      if (!owner || owner.line < head.start || found.has(owner.name) || owner.name === chunk.owner?.name) continue;
      const isAround = other === document && owner.start <= chunk.start && chunk.end <= owner.end;
      if (!isAround && isUsed(owner, head)) found.set(owner.name, { document: other, chunk: head, note });
    }
  }
  const isFunction = ({ chunk: { owner } }: Piece) => Number(owner?.kind === "function");
  return [...found.values()].sort((a, b) => isFunction(b) - isFunction(a)).slice(0, MAX_CALLEES);
};

const MAX_NAME_BYTES = 60;
const VALUE_WEIGHT = 0.3;
/** What the best match adds: more than any definition has by its size. */
const MATCH_WEIGHT = 20;

const describe = ({ name, line, end }: Definition) =>
  `${clip(name, MAX_NAME_BYTES)} ${line}${end > line ? `-${end}` : ""}`;

/** Those that match first, then the outer and the long, each file in its turn. */
const byInterest = (documents: ReadonlyArray<Document>, best: ReadonlyArray<Piece>) => {
  const places = new Map(best.map(({ chunk }, place) => [chunk.owner, place] as const).reverse());
  const weightOf = (definition: Definition) => {
    const { kind, line, end, depth } = definition;
    const bySize = ((kind === "value" ? VALUE_WEIGHT : 1) * Math.log(2 + end - line)) / (1 + depth);
    return bySize + MATCH_WEIGHT / Math.sqrt(1 + (places.get(definition) ?? Infinity));
  };
  return documents
    .flatMap((document) =>
      document.outline
        .map((definition) => ({ definition, weight: weightOf(definition) }))
        .sort((a, b) => b.weight - a.weight)
        .map(({ definition, weight }, place) => ({ document, definition, weight: weight / Math.sqrt(1 + place) })),
    )
    .sort((a, b) => b.weight - a.weight);
};

/** One line a file, with as many of its definitions as fit in `room` bytes. */
export const outlineFacts = (documents: ReadonlyArray<Document>, best: ReadonlyArray<Piece>, room: number) => {
  const label = ({ path }: Document) => (documents.length > 1 ? `${path ?? "text"}: ` : "");
  const all = byInterest(documents, best);
  const kept = new Map<Document, Array<Definition>>();
  let omitted = all.length;
  for (const { document, definition } of all) {
    room -= jsonBytes(describe(definition)) + (kept.has(document) ? 0 : jsonBytes(label(document)));
    if (room < 0) break;
    kept.set(document, [...(kept.get(document) ?? []), definition]);
    omitted--;
  }
  const outline = Array.from(kept, ([document, some]) => {
    const inOrder = some.sort((a, b) => a.line - b.line);
    return label(document) + inOrder.map(describe).join(", ");
  });
  return { facts: { outline }, omitted: { definitions: omitted } };
};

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
