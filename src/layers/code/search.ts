import { relative } from "node:path";
import { arrange } from "../../domain/code/ranking/arrange.ts";
import type { Corpus } from "../../domain/code/index/corpus.ts";
import { digest, hasSubject } from "../../domain/code/digest.ts";
import { absentSymbols } from "../../domain/code/ranking/look-ups.ts";
import { rankChunks } from "../../domain/code/ranking/passages.ts";
import { questionOf } from "../../domain/code/question/question.ts";
import { rerank } from "../../domain/code/ranking/rerank.ts";
import { landmarks, SHORTLIST, shortlist } from "../../domain/code/ranking/shortlist.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { parsedAround, readDocument } from "./documents.ts";
import type { CorpusFile } from "./index/folder-index.ts";
import { slashed } from "./listing/ignore-rules.ts";
import type { Pace } from "./pace.ts";
import { withinLimits } from "./listing/within-limits.ts";
import type { Target, Workspace } from "./workspaces.ts";

/** Later pages read one more file for this many passages, up to a limit. */
const [PASSAGES_PER_FILE, MAX_READ_FILES] = [4, 600];

/** The first files may show several passages each; the others show one. */
const [LEADING_FILES, LEADING_CHUNKS] = [3, 4];

const NOTHING_FOUND =
  "No searched file has these words, which does not prove that no such code exists. Try other words in `terms`. Ignored and secret files are not searched.";

const onlyInParts = (symbol: string) => `No searched file has the name ${symbol}. These have only parts of it.`;

const withDocuments = <A extends { readonly file: CorpusFile }>(
  { root, search }: Target,
  candidates: ReadonlyArray<A>,
) =>
  candidates.flatMap((candidate) => {
    const document = readDocument(root, candidate.file.listed, search.max_file_bytes);
    return document ? [{ ...candidate, document }] : [];
  });

const answer = async (target: Target, corpus: Corpus<CorpusFile>, query: Query, pace: Pace): Promise<Selection> => {
  const question = questionOf(query);
  const named = target.search.max_results;
  const ranks = Math.max(SHORTLIST, named, target.search.max_candidates);
  const size = Math.max(ranks, Math.min(MAX_READ_FILES, Math.floor(query.limit / PASSAGES_PER_FILE)));
  const { lexicon, matching, candidates } = shortlist(corpus, question, size);
  const ranked = rerank(corpus, lexicon, withDocuments(target, candidates.slice(0, ranks)));
  const floor = ranked.at(-1)?.score ?? 0;
  const later = withDocuments(target, candidates.slice(ranks)).map((file, at) => ({
    ...file,
    score: floor - at / size,
  }));

  const shown = Math.max(named, target.search.max_candidates, Math.floor(query.limit / PASSAGES_PER_FILE));
  const files = [...ranked, ...later].slice(0, shown);
  for (const [rank, file] of files.slice(0, named).entries()) {
    const best = rankChunks(lexicon, file.document, file.lines).slice(0, rank < LEADING_FILES ? LEADING_CHUNKS : 1);
    file.document = await parsedAround(file.document, best);
    await pace.breathe(() => `Reading ${file.file.path}`);
  }
  const { passages, total, layout } = arrange(lexicon, files, target.search, query);
  return {
    passages,
    // Each file that was not opened has a passage at least.
    total: passages.length === 0 ? 0 : total + matching - files.length,
    inputBytes: files.reduce((sum, { file }) => sum + file.listed.size, 0),
    layout,
    notes: passages.length === 0 ? [NOTHING_FOUND] : absentSymbols(corpus, question).map(onlyInParts),
  };
};

const overview = (target: Target, corpus: Corpus<CorpusFile>, query: Query): Selection => {
  const documents = withDocuments(target, landmarks(corpus, SHORTLIST)).map(({ document }) => document);
  const note = `The task names no subject, so this is an overview of ${documents.length} of ${corpus.count} files.`;
  return { ...digest(documents, query), notes: [note] };
};

/** Brings a folder's index up to date and answers a query from it. */
export const search = async (
  target: Target,
  query: Query,
  { tree, index }: Workspace,
  pace: Pace,
): Promise<Selection> => {
  const listing = await tree.refresh(pace, target.tracked);
  const { files, notes } = withinLimits(listing, target.search);
  const { corpus, missing } = await index.update(files, pace);
  const isLate = pace.isLate();
  const found = hasSubject(query) ? await answer(target, corpus, query, pace) : overview(target, corpus, query);
  const unread = isLate
    ? `[search].max_seconds ran out with ${missing} files not yet indexed. Call again to go on, or pass a scope.`
    : `${missing} files could not be read.`;
  const scope = slashed(relative(target.root, target.scope)) || undefined;
  return {
    ...found,
    notes: [...(missing > 0 ? [unread] : []), ...notes, ...(found.notes ?? [])],
    facts: {
      searched: { scope, files: corpus.count, skipped: listing.files.length - corpus.count || undefined },
      ...found.facts,
    },
  };
};
