import type { Passage } from "../reply/passage.ts";
import type { Query } from "../reply/selection.ts";
import { inverseFrequency } from "../text/bm25.ts";
import { detached } from "../text/lines.ts";
import { matcherOf } from "../text/matcher.ts";
import { withoutFraming } from "../text/question.ts";
import { type Ranker, streamingRanker } from "../text/ranker.ts";
import { symbolOf } from "./headings.ts";
import type { DiffLine } from "./parser.ts";
import { quoteLines, spanOf } from "./quote.ts";
import type { Hunk } from "./survey.ts";
import { editCensus } from "./repeats.ts";

interface Candidate {
  readonly hunk: Hunk;
  /** The query's words in it, each with a line that holds it. */
  readonly words: ReadonlyMap<number, DiffLine | undefined>;
}

const MIN_KEPT = 600;
/** What a word that only one hunk has is worth, on the scale of `RISK`. */
const RELEVANCE = 8;
/** How many hunks are sure of a place for the task's words alone, and how rare those must be. */
const ASKED_HUNKS = 2;
const MIN_RELEVANCE = 0.2;
/** With this share of the best match's relevance, a hunk may be part of the answer to a question of fact. */
const ANSWERING = 0.7;

const QUESTION_WORD = /^\s*(?:what|where|which|when|who|how)\b/i;
const ABOUT_RISK =
  /\b(?:review|bug|wrong|risk|break|broke|issue|problem|mistake|regress|fault|fail|safe|secur|miss|danger)/i;

/** A question of fact, such as "What is the default now?", wants its answer and not the diff's risks. */
const isLookup = (task: string) => QUESTION_WORD.test(task) && !ABOUT_RISK.test(task);

/** Lets the task and the risks take turns at the top, so that neither crowds the other out. */
const inTurns = <A>(asked: ReadonlyArray<A>, ranked: ReadonlyArray<A>) => {
  const others = ranked.filter((item) => !asked.includes(item));
  return [...asked.flatMap((item, at) => [item, ...others.slice(at, at + 1)]), ...others.slice(asked.length)];
};

/** Ranks hunks by risk and by the task, keeping only the best as they stream by. */
export const hunkRanker = (query: Query) => {
  const { weights, hits } = matcherOf({ ...query, task: withoutFraming(query.task, "diff") });
  const census = editCensus();
  const ranker: Ranker<Candidate> = streamingRanker({
    weights,
    keep: Math.max(query.limit, MIN_KEPT),
    score: (candidate) => scoreOf(candidate),
    copy: (candidate) => structuredClone(candidate),
  });

  const rarity = (word: number) => ranker.rarity(word) / inverseFrequency(1, ranker.total());

  const relevance = ({ words }: Candidate) => [...words.keys()].reduce((sum, word) => sum + rarity(word) ** 2, 0);

  const scoreOf = (candidate: Candidate, shown?: ReadonlySet<number>) => {
    const [risk, related] = [census.weigh(candidate.hunk, shown).risk * candidate.hunk.weight, relevance(candidate)];
    return risk * (1 + Math.min(related, 1)) + RELEVANCE * related;
  };

  const add = (hunk: Hunk) => {
    for (const { key } of hunk.edits) census.record(key, hunk.path);
    const words = new Map<number, DiffLine | undefined>();
    if (weights.length > 0) {
      for (const { key } of hits(`${hunk.path ?? ""} ${hunk.heading}`)) words.set(key, undefined);
      for (const line of hunk.lines) for (const { key } of hits(line.code)) words.set(key, line);
    }
    ranker.add(words.keys(), { hunk, words });
  };

  const passageOf = ({ hunk, words, score }: Candidate & { readonly score: number }): Passage => {
    const { risk, edit, count = 1, move } = census.weigh(hunk);
    const [word, line] = [...words].sort(([a], [b]) => rarity(b) - rarity(a))[0] ?? [];
    const asked = word !== undefined && line && RELEVANCE * rarity(word) ** 2 > risk;
    const { text, focus } = quoteLines(hunk.lines, asked && line !== edit?.line ? { line, column: 0 } : edit);
    return {
      path: hunk.path,
      ...(hunk.numbered && spanOf(hunk.lines)),
      symbol: symbolOf(hunk.heading),
      count: count > 1 ? count : undefined,
      note: [hunk.note, move].filter(Boolean).join(", ") || undefined,
      text: detached(text),
      focus,
      score,
    };
  };

  const finish = () => {
    // Scored again from the best down, so that each edit takes the reader's time once.
    const shown = new Set<number>();
    const candidates = ranker
      .best()
      .map(({ item, order }) => {
        const score = scoreOf(item, shown);
        for (const { key } of item.hunk.edits) shown.add(key);
        return { ...item, order, score };
      })
      .sort((a, b) => b.score - a.score || a.order - b.order);
    const asked = candidates
      .filter((candidate) => relevance(candidate) >= MIN_RELEVANCE)
      .sort((a, b) => relevance(b) - relevance(a))
      .slice(0, ASKED_HUNKS);
    const least = asked[0] && isLookup(query.task) ? relevance(asked[0]) * ANSWERING : 0;
    const answers = (candidate: Candidate) => relevance(candidate) >= least;
    const leading = inTurns(asked.filter(answers), candidates.filter(answers));
    const others = candidates.filter((each) => !answers(each)).map((each) => ({ ...each, score: 0 }));
    return {
      passages: [...leading, ...others].slice(0, query.limit).map(passageOf),
      total: ranker.total(),
      isAnswered: least > 0,
    };
  };

  return { add, finish, noteRemoved: census.record };
};
