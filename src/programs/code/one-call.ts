// Adds to a reply what its reader would otherwise call again for: the task's best matches, and the quotes' loose ends.
import { eachLineOnce } from "../../domain/code/each-line-once.ts";
import { isSourcePath } from "../../domain/code/file-roles.ts";
import { looseEnds, type Quoted, type RareTerm } from "../../domain/code/loose-ends.ts";
import { isDistinct, type Project } from "../../domain/code/meanings.ts";
import { questionOf } from "../../domain/code/question.ts";
import type { Planned } from "../../domain/code/quote-plan.ts";
import { quoteOf } from "../../domain/code/quotes.ts";
import { filesDefining, filesNaming } from "../../domain/code/symbols.ts";
import { inBrief, numbersOf, type Passage } from "../../domain/reply/passage.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { writtenBytes, writtenBytesOfAll } from "../../domain/reply/writing.ts";
import type { Codebase, CorpusFile } from "../../services/codebase.ts";
import { openerFor } from "./symbols.ts";

/** The share of a reply that is kept back for loose ends grows with its room, up to this. */
const [KEPT_SHARE, KEPT_OF_AN_ISSUE, FULL_ROOM] = [0.14, 0.04, 8000];
/** The most that they take of it, however much is free. */
const MOST_SHARE = 0.3;

/** The query for a reply's main part. A whole issue is ranked less surely, so its room goes to more candidates. */
export const withRoomKept = (query: Query): Query => {
  const kept = (questionOf(query).isLong ? KEPT_OF_AN_ISSUE : KEPT_SHARE) * Math.min(1, query.budget / FULL_ROOM);
  return { ...query, budget: Math.floor(query.budget * (1 - kept)) };
};

const isQuotedIn =
  ({ layout }: Selection) =>
  ({ text, score }: Passage) =>
    text !== "" && score > (layout?.floor ?? 0);

/** The quotes in the form that was planned. A search plans the brief one, which grows only if there is room. */
const plannedIn = (found: Selection) =>
  found.passages.filter(isQuotedIn(found)).map((passage) => (found.layout?.inSequence ? passage : inBrief(passage)));

const numbersIn = (passage: Passage) => numbersOf(passage).flatMap((number) => number || []);

const roomLeft = (found: Selection, { budget, format = "json" }: Query) => {
  const located = found.passages.slice(0, found.layout?.located).filter((each) => !isQuotedIn(found)(each));
  const entries = [...plannedIn(found), ...located.map((each) => ({ ...each, text: undefined }))];
  return budget - writtenBytesOfAll(format, entries);
};

/** The same selection with more quotes after its own. */
const withQuotes = (found: Selection, more: ReadonlyArray<Passage>): Selection => {
  const { passages, layout = { quoted: 1, located: 1 } } = found;
  const at = layout.inSequence ? passages.findLastIndex(isQuotedIn(found)) + 1 : layout.located;
  const all = eachLineOnce(passages.toSpliced(at, 0, ...more), isQuotedIn(found));
  const added = all.length - passages.length;
  const quoted = layout.inSequence || added === 0 ? layout.quoted : at + added;
  return {
    ...found,
    passages: all,
    total: found.total + added,
    layout: { ...layout, quoted, located: layout.located + added },
  };
};

/** So many of a search's best passages are added. */
const MAX_MATCHES = 4;
const LEAST_MATCH_BYTES = 1000;
const MATCH_SCORE = 0.4;

/** An exact reply with the best passages of a search that it lacks, as far as there is room. */
export const withMatches = async (found: Selection, search: () => Promise<Selection>, query: Query) => {
  let left = roomLeft(found, query);
  if (left < LEAST_MATCH_BYTES) return found;
  const keysOf = (passage: Passage) => numbersIn(passage).map((line) => `${passage.path} ${line}`);
  const shown = new Set(plannedIn(found).flatMap(keysOf));
  const fresh = plannedIn(await search())
    .toSorted((a, b) => b.score - a.score)
    .filter((each) => each.symbol && keysOf(each).filter((key) => shown.has(key)).length * 2 < keysOf(each).length)
    .slice(0, MAX_MATCHES)
    .filter((each) => {
      const bytes = writtenBytes(query.format ?? "json", each);
      return bytes <= left && (left -= bytes) >= 0;
    })
    .map((each) => ({ ...each, note: "matches the task", score: MATCH_SCORE, needed: false, focus: 0 }));
  const headline = fresh.length > 0 ? found.headline?.replace(/^nothing found: /, "") : found.headline;
  return { ...withQuotes(found, fresh), headline };
};

/** A name that more source files define, or have at all, is not looked for in them. */
const [MAX_DEFINING, MAX_NAMING] = [3, 8];
/** The least weight of a quote, however late it stands, and of one that the answer needs. */
const [LEAST_WEIGHT, NEEDED_WEIGHT] = [0.35, 0.6];
const LOOSE_END_SCORE = 0.05;
/** Only for such a term does the index know every file that has it. */
const ONE_NAME = /^\w{2,}$/;

export const projectOf = ({ corpus }: Codebase, open: ReturnType<typeof openerFor>): Project => {
  const opened = (files: ReadonlyArray<CorpusFile>, most: number) => {
    const sources = files.filter(({ role, path }) => role === "source" && isSourcePath(path));
    return sources.length > most ? [] : sources.flatMap((file) => open(file) ?? []);
  };
  return {
    defining: (name) => opened(filesDefining(corpus, name), MAX_DEFINING),
    naming: (name) => opened(filesNaming(corpus, name), MAX_NAMING),
  };
};

const passageOf = ({ document, owner, lines }: Planned): Passage => ({
  path: document.path,
  symbol: owner?.symbol,
  ...quoteOf(document, lines),
  score: LOOSE_END_SCORE,
});

/** A reply with its loose ends. It says of which terms it has every use, so that nobody need look for more. */
export const withLooseEnds = (codebase: Codebase, found: Selection, query: Query, rare: ReadonlyArray<RareTerm>) => {
  const open = openerFor(codebase);
  const planned = plannedIn(found);
  const paths = new Set(planned.map(({ path }) => path));
  const files = new Map(
    codebase.corpus.files.flatMap((file) => (file && paths.has(file.path) ? [[file.path, file]] : [])),
  );
  const quotes = planned.flatMap((passage): ReadonlyArray<Quoted> => {
    const file = files.get(passage.path ?? "");
    const document = file && isSourcePath(file.path) && open(file);
    const least = passage.needed ? NEEDED_WEIGHT : LEAST_WEIGHT;
    const weight = Math.max(least, Math.sqrt(passage.score)) * (file?.role === "test" ? LEAST_WEIGHT : 1);
    return document ? [{ document, lines: numbersIn(passage), weight }] : [];
  });
  if (quotes.length === 0) return found;
  const ends = looseEnds(
    quotes,
    rare,
    questionOf(query),
    projectOf(codebase, open),
    Math.min(roomLeft(found, query), query.budget * MOST_SHARE),
  );

  const isShown = ({ document: { path }, lines }: Planned) =>
    lines.every((line) =>
      [...quotes, ...ends].some((each) => each.document.path === path && each.lines.includes(line)),
    );
  const complete = rare.filter(
    ({ term, isGiven, sites }) => isGiven && ONE_NAME.test(term) && isDistinct(term) && sites.every(isShown),
  );
  const inOrder = [...Map.groupBy(ends, ({ document }) => document.path).values()].flatMap((own) =>
    own.sort((a, b) => (a.lines[0] ?? 0) - (b.lines[0] ?? 0)),
  );
  // A line that is given again as needed makes the quote that has it needed, so the claim goes if the quote does.
  const more = [
    ...inOrder.map((end) => ({ ...passageOf(end), note: found.layout?.inSequence ? end.note : undefined })),
    ...complete.flatMap(({ sites }) => sites.map((site) => ({ ...passageOf(site), needed: true }))),
  ];
  const claim =
    complete.length > 0 && `Every use of ${complete.map(({ term }) => term).join(", ")} in source is quoted`;
  const whenComplete = [found.whenComplete, claim].filter(Boolean).join(". ") || undefined;
  return { ...withQuotes(found, more), whenComplete };
};
