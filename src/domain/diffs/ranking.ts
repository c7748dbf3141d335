// Decides which pieces of a diff a review must show, and orders them by risk and by the task.
import type { Query } from "../reply/selection.ts";
import { inverseFrequency } from "../text/bm25.ts";
import { matcherOf } from "../text/matcher.ts";
import { withoutFraming } from "../text/question.ts";
import { type Ranker, streamingRanker } from "../text/ranker.ts";
import { type Edit, RISK } from "./edits.ts";
import { isConfiguration, type Kind } from "./file-kinds.ts";
import type { Line } from "./meaning.ts";
import type { DiffLine } from "./parser.ts";
import type { Hunk } from "./survey.ts";

/** Past this many distinct edits, new ones count as unique. */
const MAX_TRACKED = 200_000;
/** Less than this matches elsewhere by chance, or was reordered, which is an edit like any other. */
const MIN_MOVED_LINES = 3;
const MIN_MOVED_CHARS = 60;
const MOVED_SHARE = 0.6;
/** What each edit after a piece's riskiest adds, and how many do. */
const FURTHER_WEIGHT = 0.15;
const FURTHER_EDITS = 3;
const FEW_REPEATS = 2;
const SHOWN_WEIGHT = 0.03;

interface Weighed {
  readonly edits: ReadonlyArray<Edit>;
  readonly path: string | undefined;
  readonly reformatted: boolean;
}

/**
 * Weighs edits against the whole diff. A large change is mostly one edit made many times, or code that moved;
 * the mistake in it is the edit that nothing else repeats.
 */
const editCensus = () => {
  const seen = new Map<number, { count: number; readonly path: string | undefined }>();
  const countOf = ({ key }: Edit) => seen.get(key)?.count ?? 1;

  /** The same line's key on the other side is the complement of its own. */
  const isMoved = ({ key, whole }: Edit) => whole && seen.has(~key);

  const record = (key: number, path: string | undefined) => {
    const known = seen.get(key);
    if (known) known.count++;
    else if (seen.size < MAX_TRACKED) seen.set(key, { count: 1, path });
  };

  /** A piece's risk, and the edit that it mostly comes from. Edits in `shown` count for little. */
  const weigh = ({ edits, path, reformatted }: Weighed, shown?: ReadonlySet<number>) => {
    const moved = edits.filter(isMoved).length;
    const chars = edits.reduce((sum, edit) => sum + (isMoved(edit) ? edit.line.code.trim().length : 0), 0);
    const leftTheFile = moved === edits.length && edits.some(({ key }) => seen.get(~key)?.path !== path);
    const isMove =
      leftTheFile || (moved >= MIN_MOVED_LINES && chars >= MIN_MOVED_CHARS && moved >= edits.length * MOVED_SHARE);
    const riskOf = (edit: Edit) => {
      if (isMove && isMoved(edit)) return RISK.moved;
      // Among lines that git paired wrongly after a formatter, one that seems altered was as a rule wrapped anew.
      const isAltered = isMove && !reformatted && edit.risk >= RISK.newCode;
      const risk = isAltered ? Math.max(edit.risk, RISK.alteredInMove) : edit.risk;
      return (
        (risk * (shown?.has(edit.key) ? SHOWN_WEIGHT : 1)) /
        (edit.risk === RISK.hazard ? 1 : 1 + Math.log2(countOf(edit)))
      );
    };
    const [top, ...others] = edits.map((edit) => ({ edit, risk: riskOf(edit) })).sort((a, b) => b.risk - a.risk);
    const further = others.slice(0, FURTHER_EDITS).reduce((sum, { risk }) => sum + risk * FURTHER_WEIGHT, 0);
    return {
      risk: (top?.risk ?? RISK.style) + further,
      edit: top?.edit,
      count: top && !top.edit.whole ? countOf(top.edit) : undefined,
      move: isMove ? (moved === edits.length ? "moved" : "mostly moved") : undefined,
    };
  };

  /** Neither moved nor one of many alike. */
  const isSingular = (edit: Edit) => !isMoved(edit) && countOf(edit) <= FEW_REPEATS;

  return { record, weigh, isSingular };
};

interface Candidate {
  readonly hunk: Hunk;
  /** The query's words in it, each with a line that holds it. */
  readonly words: ReadonlyMap<number, DiffLine | undefined>;
  /** It is source, or the task names its file or its kind. */
  readonly isSubject: boolean;
}

export interface RankedHunk {
  readonly hunk: Hunk;
  /** Its place in the diff. */
  readonly order: number;
  /** Zero for a piece that the first reply leaves out. */
  readonly score: number;
  readonly isNeeded: boolean;
  /** It is a test that is quoted only for its warning. */
  readonly isAside: boolean;
  /** The task is about its file, so it is not shortened to make room for others. */
  readonly keepsContext: boolean;
  /** The rest of its function, where there is room for that. */
  readonly around?: ReadonlyArray<Line> | undefined;
  /** Where the reader should look. */
  readonly focus: { readonly line: DiffLine; readonly column: number } | undefined;
  readonly count: number | undefined;
  readonly note: string | undefined;
  readonly warning: string | undefined;
}

export const INERT_NOTE = "no change of behaviour";

const MIN_KEPT = 600;
/** No piece takes less of a reply, so all that can fit are kept. */
const MIN_PIECE_BYTES = 20;
/** Above any score, so that what must be shown is never dropped for what need not be. */
const KEPT_FIRST = 1000;
/** What a word that only one hunk has is worth, on the scale of `RISK`. */
const RELEVANCE = 8;
/** How many hunks are sure of a place for the task's words alone, and how rare those must be. */
const ASKED_HUNKS = 2;
const MIN_RELEVANCE = 0.2;
/** A smaller reply holds only a few hunks, and a larger one whole files. */
export const ROOMY_BYTES = 5000;
/** With this share of the best file's match, a file is what the task is about too. */
const MATCHING_FILE = 0.4;
/** Where tests are rewritten, so many of the riskiest changes to assertions are quoted, and the others counted. */
const SHOWN_ASSERTIONS = 8;
/** With this share of the best match's relevance, a hunk may be part of the answer to a question of fact. */
const ANSWERING = 0.7;

/** The names by which a task asks for a whole kind of change. */
const KIND_NAMES: Record<Exclude<Kind, "source">, string> = {
  tests: "tests",
  docs: "docs documentation",
  examples: "examples",
  CI: "CI workflows",
  data: "CSV",
  versions: "dependencies",
  comments: "comments docstrings annotations",
  "machine-written": "certificates",
};

const QUESTION_WORD = /^\s*(?:what|where|which|when|who|how)\b/i;
const ABOUT_RISK =
  /\b(?:review|bug|wrong|risk|break|broke|issue|problem|mistake|regress|fault|fail|safe|secur|miss|danger)/i;

/** A question of fact, such as "What is the default now?", wants its answer and not the diff's risks. */
const isLookup = (task: string) => QUESTION_WORD.test(task) && !ABOUT_RISK.test(task);

/** Lets the task's matches and the risks take turns at the top, so that both are seen in a small reply. */
const inTurns = <A>(asked: ReadonlyArray<A>, ranked: ReadonlyArray<A>) => {
  const others = ranked.filter((item) => !asked.includes(item));
  return [...asked.flatMap((item, at) => [item, ...others.slice(at, at + 1)]), ...others.slice(asked.length)];
};

/** Ranks hunks as they stream by, keeping only the best. */
export const hunkRanker = (query: Query) => {
  const { weights, hits } = matcherOf({ ...query, task: withoutFraming(query.task, "diff") });
  const askedKinds = new Set(
    Object.entries(KIND_NAMES).flatMap(([kind, names]) => (hits(names).length > 0 ? [kind] : [])),
  );
  const question = [query.task, ...query.terms].join("\n");
  const census = editCensus();
  const ranker: Ranker<Candidate> = streamingRanker({
    weights,
    keep: Math.max(query.limit, MIN_KEPT, Math.ceil(query.budget / MIN_PIECE_BYTES)),
    score: (candidate) => scoreOf(candidate) + (mayBeShown(candidate) ? KEPT_FIRST : 0),
    copy: (candidate) => structuredClone(candidate),
  });

  const rarity = (word: number) => ranker.rarity(word) / inverseFrequency(1, ranker.total());
  const relevance = ({ words }: Candidate) => [...words.keys()].reduce((sum, word) => sum + rarity(word) ** 2, 0);
  const warningOf = ({ hunk }: Candidate) => hunk.warnings.find(({ edit }) => !edit || census.isSingular(edit));
  const mayBeShown = (each: Candidate) => each.isSubject || !!warningOf(each) || relevance(each) >= MIN_RELEVANCE;

  const scoreOf = (candidate: Candidate, shown?: ReadonlySet<number>) => {
    const [risk, related] = [census.weigh(candidate.hunk, shown).risk * candidate.hunk.weight, relevance(candidate)];
    return risk * (1 + Math.min(related, 1)) + RELEVANCE * related;
  };

  const add = (hunk: Hunk) => {
    const { path = "", kind, symbol = "" } = hunk;
    for (const { key } of hunk.edits) census.record(key, hunk.path);
    const words = new Map<number, DiffLine | undefined>();
    if (weights.length > 0) {
      for (const { key } of kind === "comments" ? [] : hits(`${path} ${symbol}`)) words.set(key, undefined);
      for (const line of hunk.lines) for (const { key } of hits(line.code)) words.set(key, line);
    }
    const isNamed = kind !== "comments" && path !== "" && question.includes(path.slice(path.lastIndexOf("/") + 1));
    ranker.add(words.keys(), { hunk, words, isSubject: kind === "source" || askedKinds.has(kind) || isNamed });
  };

  const described = (candidate: Candidate) => {
    const { hunk, words } = candidate;
    const { risk, edit, count = 1, move } = census.weigh(hunk);
    const [word, line] = [...words].sort(([a], [b]) => rarity(b) - rarity(a))[0] ?? [];
    const isAsked = word !== undefined && line && line !== edit?.line && RELEVANCE * rarity(word) ** 2 > risk;
    const note = hunk.kind === "comments" ? INERT_NOTE : move;
    return {
      hunk,
      focus: isAsked ? { line, column: 0 } : edit,
      count: count > 1 ? count : undefined,
      note,
      warning: warningOf(candidate)?.text,
    };
  };

  /** The source files that the task is about, best first: its words are in many of their hunks. */
  const matchingFiles = (candidates: ReadonlyArray<Candidate>) => {
    const source = candidates.filter(({ hunk }) => hunk.kind === "source");
    const scored = [...Map.groupBy(source, ({ hunk }) => hunk.path)]
      .map(([path, own]) => ({
        path,
        score: own.reduce((sum, each) => sum + Math.sqrt(relevance(each)), 0) / Math.sqrt(own.length),
      }))
      .sort((a, b) => b.score - a.score);
    const least = (scored[0]?.score ?? 0) * MATCHING_FILE;
    return scored.filter(({ score }) => score > 0 && score >= least).map(({ path }) => path);
  };

  /** In a diff that changes no source, the tests, docs and the like are what there is to review. */
  const finish = (hasSource: boolean) => {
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
    const matches = candidates
      .filter((each) => relevance(each) >= MIN_RELEVANCE)
      .sort((a, b) => relevance(b) - relevance(a));
    const isRoomy = query.budget >= ROOMY_BYTES;
    const files = isRoomy ? matchingFiles(candidates) : [];
    const isAnswered = !isRoomy && matches.length > 0 && isLookup(query.task);
    const isInMatchingFile = ({ hunk }: Candidate) => hunk.kind === "source" && files.includes(hunk.path);
    // A task that asks what could go wrong, and whose words no source has, meets those of a test by chance.
    const isByChance = hasSource && query.terms.length === 0 && ABOUT_RISK.test(query.task);
    const mayLead = ({ hunk }: Candidate) =>
      hunk.kind === "source" || (files.length === 0 && !(isRoomy && isByChance && hunk.kind === "tests"));
    const asked = matches.filter(mayLead).slice(0, ASKED_HUNKS);
    // Tests and comments say in words what the source does, so they match better. The source is held to its own best.
    const answers = (each: Candidate) => {
      const best = each.hunk.kind === "source" ? matches.find(({ hunk }) => hunk.kind === "source") : matches[0];
      return best !== undefined && relevance(each) >= relevance(best) * ANSWERING;
    };
    const warned = candidates.filter((each) => !each.isSubject && warningOf(each));
    const surplus = warned
      .filter((each) => each.hunk.kind === "tests" && warningOf(each)?.edit)
      .slice(SHOWN_ASSERTIONS);
    const risky = new Set(warned).difference(new Set(surplus));
    const isWanted = (each: (typeof candidates)[number]) =>
      isAnswered
        ? answers(each)
        : each.isSubject || asked.includes(each) || risky.has(each) || (!hasSource && each.hunk.kind !== "comments");
    const ranked = (each: (typeof candidates)[number], score: number): RankedHunk => ({
      ...described(each),
      order: each.order,
      score,
      isNeeded: score > 0 && !isAnswered,
      isAside: hasSource && each.hunk.kind === "tests" && !each.isSubject,
      keepsContext: isInMatchingFile(each),
    });
    const wanted = inTurns(asked.filter(isWanted), candidates.filter(isWanted));
    // With room for more than a few hunks, the files that the task is about come whole, then other source, then
    // configuration, then the rest.
    const tierOf = (each: Candidate) =>
      isInMatchingFile(each)
        ? files.indexOf(each.hunk.path)
        : files.length + (each.hunk.kind === "source" ? Number(isConfiguration(each.hunk.path)) : 2);
    const isSetting = (each: (typeof candidates)[number]) =>
      isRoomy && isConfiguration(each.hunk.path) && !asked.includes(each) && !warningOf(each);
    const tiered =
      files.length === 0
        ? wanted.toSorted((a, b) => Number(isSetting(a)) - Number(isSetting(b)))
        : [...new Set([...asked, ...wanted.toSorted((a, b) => tierOf(a) - tierOf(b))])];
    return {
      wanted: tiered.map((each) => ranked(each, each.score)),
      others: candidates
        .filter((each) => !isWanted(each))
        .slice(0, query.limit)
        .map((each) => ranked(each, 0)),
      isAnswered,
      unshownWarnings: isAnswered ? 0 : surplus.filter((each) => !isWanted(each)).length,
    };
  };

  return { add, finish, total: () => ranker.total(), noteRemoved: census.record };
};
