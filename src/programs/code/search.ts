// A search by a task's words: shortlist from the index, rerank by the files' text, then choose what to quote.
import { arrange } from "../../domain/code/arrange.ts";
import { caveatsOf } from "../../domain/code/caveats.ts";
import { rankChunks } from "../../domain/code/chunk-ranks.ts";
import { digest } from "../../domain/code/digest.ts";
import type { RareTerm } from "../../domain/code/loose-ends.ts";
import { type Question, questionOf } from "../../domain/code/question.ts";
import { rerank } from "../../domain/code/rerank.ts";
import { landmarks, SHORTLIST, shortlist } from "../../domain/code/shortlist.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { plural } from "../../domain/text/plural.ts";
import type { Codebase, CorpusFile } from "../../services/codebase.ts";
import { findSymbols, namedDefinitions } from "./symbols.ts";
import { literalLines, rareLines } from "./term-lines.ts";

/** Later pages read one more file for this many passages. */
const PASSAGES_PER_FILE = 4;
/** The most that one search opens, since it holds them all in memory. */
const MAX_READ_FILES = 600;
const MAX_READ_BYTES = 24_000_000;
/** What a note takes beside its words. */
const NOTE_BYTES = 20;
const UNOPENED = "large, not opened: pass it as scope";

/** The first files may show several passages each; the others show one. */
const LEADING_FILES = 3;
const LEADING_CHUNKS = 4;

/** Reads candidates in their order. Those that no longer fit are named in `unopened`. */
const documentReader = ({ limits, open }: Codebase) => {
  let room = Math.max(MAX_READ_BYTES, limits.max_file_bytes);
  const unopened: Array<Passage> = [];
  const withDocuments = <A extends { readonly file: CorpusFile }>(candidates: ReadonlyArray<A>) =>
    candidates.flatMap((candidate) => {
      const { listed } = candidate.file;
      if (listed.size > room) {
        unopened.push({ path: listed.path, note: UNOPENED, text: "", score: 0 });
        return [];
      }
      room -= listed.size;
      const document = open(candidate.file);
      return document ? [{ ...candidate, document }] : [];
    });
  return { withDocuments, unopened };
};

/** The best `count` files for a question, with their text. */
export const rankFiles = (codebase: Codebase, question: Question, count: number) => {
  const { corpus, limits } = codebase;
  const reranked = Math.max(SHORTLIST, limits.max_results, limits.max_candidates);
  const size = Math.max(reranked, count);
  const { lexicon, matching, candidates } = shortlist(corpus, question, size);
  const { withDocuments, unopened } = documentReader(codebase);
  const ranked = rerank(corpus, lexicon, withDocuments(candidates.slice(0, reranked)));
  const floor = ranked.at(-1)?.score ?? 0;
  const later = withDocuments(candidates.slice(reranked)).map((file, at) => ({ ...file, score: floor - at / size }));
  return { lexicon, matching, unopened, files: [...ranked, ...later].slice(0, count) };
};

export const search = async (codebase: Codebase, query: Query, rare: ReadonlyArray<RareTerm>): Promise<Selection> => {
  const question = questionOf(query);
  if (question.asksForUses) {
    const uses = await findSymbols(codebase, query, [question.title]);
    if (uses.passages.length > 0) return uses;
  }
  const { corpus, limits } = codebase;
  const forPages = Math.min(MAX_READ_FILES, Math.floor(query.limit / PASSAGES_PER_FILE));
  const count = Math.max(limits.max_results, limits.max_candidates, forPages);
  const { lexicon, matching, unopened, files } = rankFiles(codebase, question, count);
  for (const [rank, file] of files.slice(0, limits.max_results).entries()) {
    const best = rankChunks(lexicon, file.document, file.lines).slice(0, rank < LEADING_FILES ? LEADING_CHUNKS : 1);
    file.document = await codebase.parsed(file.document, best);
    await codebase.breathe(() => `Reading ${file.file.path}`);
  }
  const named = await namedDefinitions(codebase, question, files);
  const { literal, notes } = await literalLines(codebase, query);
  const owed = { named, literal, rare: rareLines(rare, query, question, files) };
  // A plan that forgot the notes would have its quotes cut to make room for them.
  const budget = query.budget - notes.reduce((sum, note) => sum + Buffer.byteLength(note) + NOTE_BYTES, 0);
  const { passages, total, layout } = arrange(lexicon, files, owed, limits, { ...query, budget });
  return {
    passages: [...passages, ...unopened],
    // Each file that was not opened has a passage at least.
    total: passages.length === 0 ? 0 : Math.max(passages.length, total + matching - files.length),
    inputBytes: files.reduce((sum, { file }) => sum + file.listed.size, 0),
    layout,
    notes: [...notes, ...caveatsOf(corpus, lexicon, query, passages.length > 0)],
  };
};

/** For a task that names no subject. */
export const overview = (codebase: Codebase, query: Query): Selection => {
  const { corpus } = codebase;
  const documents = documentReader(codebase)
    .withDocuments(landmarks(corpus, SHORTLIST))
    .map(({ document }) => document);
  const note = `The task names no subject, so this is an overview of ${documents.length} of ${plural(corpus.count, "file")}.`;
  return { ...digest(documents, query), notes: [note] };
};
