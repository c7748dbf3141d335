import { digest } from "../../domain/code/digest.ts";
import type { Corpus } from "../../domain/code/postings.ts";
import { hasSubject, questionOf } from "../../domain/code/question.ts";
import { arrange, USES_LAYOUT, usesIn } from "../../domain/code/arrange.ts";
import { caveatsOf } from "../../domain/code/caveats.ts";
import { rankChunks } from "../../domain/code/chunk-ranks.ts";
import { rerank } from "../../domain/code/rerank.ts";
import { landmarks, SHORTLIST, shortlist } from "../../domain/code/shortlist.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { plural } from "../../domain/text/plural.ts";
import { parsedAround, readDocument } from "./documents.ts";
import type { CorpusFile } from "./folder-index.ts";
import { withinLimits } from "./file-tree.ts";
import type { Pace } from "./pace.ts";
import { prefixOf } from "./disk.ts";
import type { Target, Workspace } from "./workspaces.ts";

/** Later pages read one more file for this many passages. */
const PASSAGES_PER_FILE = 4;
/** The most that one search opens, since it holds them all in memory. */
const MAX_READ_FILES = 600;
const MAX_READ_BYTES = 24_000_000;
const UNOPENED = "large, not opened: pass it as scope";

/** The first files may show several passages each; the others show one. */
const LEADING_FILES = 3;
const LEADING_CHUNKS = 4;

/** Reads candidates in their order. Those that no longer fit are named in `unopened`. */
const documentReader = ({ root, search }: Target) => {
  let room = Math.max(MAX_READ_BYTES, search.max_file_bytes);
  const unopened: Array<Passage> = [];
  const withDocuments = <A extends { readonly file: CorpusFile }>(candidates: ReadonlyArray<A>) =>
    candidates.flatMap((candidate) => {
      const { listed } = candidate.file;
      if (listed.size > room) {
        unopened.push({ path: listed.path, note: UNOPENED, text: "", score: 0 });
        return [];
      }
      room -= listed.size;
      const document = readDocument(root, listed, search.max_file_bytes);
      return document ? [{ ...candidate, document }] : [];
    });
  return { withDocuments, unopened };
};

const answer = async (target: Target, corpus: Corpus<CorpusFile>, query: Query, pace: Pace): Promise<Selection> => {
  const { max_results, max_candidates } = target.search;
  const shown = Math.max(
    max_results,
    max_candidates,
    Math.min(MAX_READ_FILES, Math.floor(query.limit / PASSAGES_PER_FILE)),
  );
  const reranked = Math.max(SHORTLIST, max_results, max_candidates);
  const size = Math.max(reranked, shown);
  const { lexicon, matching, candidates } = shortlist(corpus, questionOf(query), size);

  const { withDocuments, unopened } = documentReader(target);
  const ranked = rerank(corpus, lexicon, withDocuments(candidates.slice(0, reranked)));
  const floor = ranked.at(-1)?.score ?? 0;
  const later = withDocuments(candidates.slice(reranked)).map((file, at) => ({ ...file, score: floor - at / size }));
  const read = [...ranked, ...later];
  const files = read.slice(0, shown);

  for (const [rank, file] of files.slice(0, max_results).entries()) {
    const best = rankChunks(lexicon, file.document, file.lines).slice(0, rank < LEADING_FILES ? LEADING_CHUNKS : 1);
    file.document = await parsedAround(file.document, best);
    await pace.breathe(() => `Reading ${file.file.path}`);
  }
  const uses = usesIn(lexicon, read);
  const { passages, total, layout } =
    uses.length > 0
      ? { passages: uses, total: uses.length, layout: USES_LAYOUT }
      : arrange(lexicon, files, target.search, query);
  return {
    passages: [...passages, ...unopened].slice(0, query.limit),
    // Each file that was not opened has a passage at least.
    total: passages.length === 0 ? 0 : total + matching - (uses.length > 0 ? read : files).length,
    inputBytes: files.reduce((sum, { file }) => sum + file.listed.size, 0),
    layout,
    notes: caveatsOf(corpus, lexicon, query, passages.length > 0),
  };
};

const overview = (target: Target, corpus: Corpus<CorpusFile>, query: Query): Selection => {
  const documents = documentReader(target)
    .withDocuments(landmarks(corpus, SHORTLIST))
    .map(({ document }) => document);
  const note = `The task names no subject, so this is an overview of ${documents.length} of ${plural(corpus.count, "file")}.`;
  return { ...digest(documents, query), notes: [note] };
};

/** Brings a folder's index up to date and answers a query from it. */
export const search = async (
  target: Target,
  query: Query,
  { tree, index }: Workspace,
  pace: Pace,
): Promise<Selection> => {
  const listing = await tree.refresh(pace);
  const { files, notes } = withinLimits(listing, target.search);
  const { corpus, missing } = await index.update(files, pace);
  const unread = pace.isLate()
    ? `[search].max_seconds ran out with ${plural(missing, "file")} not yet indexed. Call again to go on, or pass a scope.`
    : `${plural(missing, "file")} could not be read.`;
  const found = hasSubject(query) ? await answer(target, corpus, query, pace) : overview(target, corpus, query);
  const scope = prefixOf(target.root, target.scope).slice(0, -1) || undefined;
  return {
    ...found,
    notes: [...(missing > 0 ? [unread] : []), ...notes, ...(found.notes ?? [])],
    facts: {
      searched: { scope, files: corpus.count, skipped: listing.files.length - corpus.count || undefined },
      ...found.facts,
    },
  };
};
