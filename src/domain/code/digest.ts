import { clip } from "../reply/cut.ts";
import { entryBytes, jsonBytes } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { inverseFrequency } from "../text/bm25.ts";
import { NOTHING_MATCHED } from "../text/ranker.ts";
import { focusWords, TOKEN } from "../text/words.ts";
import { matchChunks } from "./ranking/chunk-matches.ts";
import type { Chunk } from "./outline/chunks.ts";
import type { Document } from "./outline/document.ts";
import { roleOf } from "./file-roles.ts";
import { type Lexicon, lexiconOf, matchName } from "./question/lexicon.ts";
import { type Definition, textOfLines } from "./outline/outline.ts";
import { chunkSignals, passageOf } from "./ranking/passages.ts";
import { type Question, questionOf } from "./question/question.ts";
import { CHUNK_WEIGHTS, scored } from "./ranking/weights.ts";

interface Piece {
  readonly document: Document;
  readonly chunk: Chunk;
  readonly note?: string;
}

/** The room that the outline takes beside bodies that answer a task, and when there is no task. */
const [OUTLINE_SHARE, OVERVIEW_SHARE] = [0.2, 0.4];
const MAX_CALLEES = 3;
/** A chunk that scores this far below the best waits for a later page. */
const MATCH_WITHIN = 5;
const ROLE_WEIGHT = 0.3;
/** With no ranking of files to go first, one stray rare word must not outweigh a name that fits. */
const WEIGHTS = { ...CHUNK_WEIGHTS, words: 2.7, localWords: 0, name: 2 };

/** Whether a query says more than "summarize this". A lone name always does, be it `Document` or `text`. */
export const hasSubject = ({ task, terms }: Pick<Query, "task" | "terms">) =>
  terms.length > 0 || focusWords(task).length > 0 || /^(?!summar|overview|explain|describe)\S+$/i.test(task.trim());

const lexiconFor = (question: Question, documents: ReadonlyArray<Document>) => {
  const even = lexiconOf(
    question,
    question.concepts.map(() => 1),
  );
  const holding = question.concepts.map(() => 0);
  for (const document of documents) {
    for (const { counts } of matchChunks(even, document))
      for (const at of counts.keys()) holding[at] = (holding[at] ?? 0) + 1;
  }
  const chunks = documents.reduce((sum, document) => sum + document.chunks.length, 0);
  return lexiconOf(
    question,
    holding.map((count) => count && Math.sqrt(inverseFrequency(count, chunks))),
  );
};

const matching = (lexicon: Lexicon, documents: ReadonlyArray<Document>) => {
  const { question } = lexicon;

  const all = documents.flatMap((document) => {
    const name = document.path?.toLowerCase().split("/").at(-1);
    const lines = question.paths.flatMap(({ parts, line }) => (line && parts.at(-1) === name ? [line] : []));
    const fit = matchName(lexicon, name?.replace(/\.\w+$/, "") ?? "").share;
    const prior = documents.length > 1 ? ROLE_WEIGHT * question.priors[roleOf(document.path ?? "")] + fit : 0;
    return chunkSignals(lexicon, document, lines).map(({ chunk, signals }) => ({ document, chunk, signals, prior }));
  });
  return scored(all, WEIGHTS);
};

const isPrivate = (name: string) => /^[_#](?!_)/.test(name);

/** With no task to go by: long public functions of source files first, each file taking its turn. */
const byImportance = (documents: ReadonlyArray<Document>): ReadonlyArray<Piece> =>
  documents
    .flatMap((document) => {
      const weightOf = ({ start, end, owner }: Chunk) => {
        const isHead = owner && start <= owner.line && owner.kind !== "value";
        return Math.log(2 + end - start) * (isHead ? 1 : 0.4) * (owner && isPrivate(owner.name) ? 0.6 : 1);
      };
      const role = roleOf(document.path ?? "inline.js") === "source" || /^readme/i.test(document.path ?? "") ? 1 : 0.4;
      return document.chunks
        .map((chunk) => ({ document, chunk, weight: role * weightOf(chunk) }))
        .sort((a, b) => b.weight - a.weight)
        .map((piece, place) => ({ ...piece, weight: piece.weight / (1 + place) }));
    })
    .sort((a, b) => b.weight - a.weight);

/** The functions, types and constants that a piece uses, from its own file if that has them. */
const calleesOf = ({ document, chunk }: Piece, documents: ReadonlyArray<Document>): ReadonlyArray<Piece> => {
  const text = textOfLines(document, chunk.start, chunk.end);
  const tokens = [...text.matchAll(TOKEN)];
  const used = new Set(tokens.map(([name]) => name));
  const called = new Set(
    tokens.filter(({ 0: name, index }) => text[index + name.length] === "(").map(([name]) => name),
  );
  const found = new Map<string, Piece>();
  for (const other of new Set([document, ...documents])) {
    for (const each of other.chunks) {
      const { owner } = each;
      if (!owner || owner.line < each.start || found.has(owner.name) || owner.name === chunk.owner?.name) continue;
      const isUsed =
        owner.kind === "function" ? called.has(owner.name) : used.has(owner.name) && /^\p{Lu}/u.test(owner.name);
      const isAround = other === document && owner.start <= chunk.start && chunk.end <= owner.end;
      if (isUsed && !isAround)
        found.set(owner.name, {
          document: other,
          chunk: each,
          note: `used by ${chunk.owner?.name ?? "the first passage"}`,
        });
    }
  }
  const isFunction = ({ chunk: { owner } }: Piece) => Number(owner?.kind === "function");
  return [...found.values()].sort((a, b) => isFunction(b) - isFunction(a)).slice(0, MAX_CALLEES);
};

const describe = ({ name, line, end }: Definition) => `${clip(name, 60)} ${line}${end > line ? `-${end}` : ""}`;

/** One line a file, with as many of its definitions as fit: those that match first, then the outer and the long. */
const outlineFacts = (documents: ReadonlyArray<Document>, best: ReadonlyArray<Piece>, room: number) => {
  const places = new Map(best.map(({ chunk }, place) => [chunk.owner, place] as const).reverse());
  const weightOf = (definition: Definition) =>
    ((definition.kind === "value" ? 0.3 : 1) * Math.log(2 + definition.end - definition.line)) /
      (1 + definition.depth) +
    20 / Math.sqrt(1 + (places.get(definition) ?? Infinity));
  const all = documents.flatMap((document) =>
    document.outline
      .map((definition) => ({ document, definition, weight: weightOf(definition) }))
      .sort((a, b) => b.weight - a.weight)
      .map((entry, place) => ({ ...entry, weight: entry.weight / Math.sqrt(1 + place) })),
  );
  const kept = new Map<Document, Array<Definition>>();
  const label = ({ path }: Document) => (documents.length > 1 ? `${path ?? "text"}: ` : "");
  let omitted = all.length;
  for (const { document, definition } of all.sort((a, b) => b.weight - a.weight)) {
    room -= jsonBytes(describe(definition)) + (kept.has(document) ? 0 : jsonBytes(label(document)));
    if (room < 0) break;
    kept.set(document, [...(kept.get(document) ?? []), definition]);
    omitted--;
  }
  const outline = Array.from(
    kept,
    ([document, some]) =>
      label(document) +
      some
        .sort((a, b) => a.line - b.line)
        .map(describe)
        .join(", "),
  );
  return { facts: { outline }, omitted: { definitions: omitted } };
};

/** An outline of some files, the bodies that matter for a query, and the definitions that the best of them uses. */
export const digest = (documents: ReadonlyArray<Document>, query: Query): Selection => {
  const lexicon = lexiconFor(questionOf(query), documents);
  const matches = hasSubject(query) ? matching(lexicon, documents) : [];
  const [best] = matches;
  const close = matches.filter(({ score }) => best && score > best.score - MATCH_WITHIN);
  const leading: ReadonlyArray<Piece> = best ? [best, ...calleesOf(best, documents), ...close] : [];
  const isOverview = leading.length === 0;
  const wanted = new Set(leading.map(({ chunk }) => chunk));
  const byChunk = Map.groupBy([...leading, ...matches, ...byImportance(documents)], ({ chunk }) => chunk);
  const pieces: ReadonlyArray<Piece> = [...byChunk.values()].flatMap((same) => same.slice(0, 1));
  const passages = pieces.slice(0, query.limit).map(({ document, chunk, note }, at) => ({
    ...passageOf(lexicon, document, chunk, isOverview || wanted.has(chunk) ? 1 / (1 + at) : 0),
    note,
  }));
  const inputBytes = documents.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const found = { passages, total: pieces.length, inputBytes };
  if (passages.length === pieces.length && passages.reduce((sum, each) => sum + entryBytes(each), 0) <= query.budget)
    return found;
  return {
    ...found,
    ...outlineFacts(documents, leading, query.budget * (isOverview ? OVERVIEW_SHARE : OUTLINE_SHARE)),
    notes: isOverview && hasSubject(query) ? [NOTHING_MATCHED] : [],
    layout: { quoted: isOverview ? 3 : 2, located: Math.min(wanted.size, 1 + MAX_CALLEES + 1) },
  };
};
