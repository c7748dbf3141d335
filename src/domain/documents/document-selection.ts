import { textBytes } from "../reply/cut.ts";
import { entryBytes, type Passage, type Range } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { plural } from "../text/plural.ts";
import { asksForSummary } from "../text/question.ts";
import { NOTHING_MATCHED } from "../text/ranker.ts";
import { mapping, type Work } from "../work/work.ts";
import { withoutPages } from "./named-pages.ts";
import { continuationOf, excerptOf, noteOn, quote } from "./page-excerpt.ts";
import type { Part } from "./part.ts";
import { listed } from "./pdf-document.ts";
import { lineScores, rank, type Ranked } from "./ranking.ts";
import { type Question, subjectOf } from "./sought-words.ts";
import { offsetOfLine, type Window, type WordIndex } from "./word-index.ts";

export type DocumentQuery = Query & Question;
type Chosen = Omit<Selection, "inputBytes">;

/** A reply names this many pages, or the second number if it is roomy, and quotes those that may well hold the answer. */
const [NAMED_PAGES, PAGES_IF_ROOMY] = [5, 7];
/** Scores are log odds. Those of documents that the weights never saw are too sure, and this flattens them. */
const TEMPERATURE = 4;
/** A page whose share of the room would be smaller is only named. */
const MIN_EXCERPT_BYTES = 130;
/** A row with its header, or a sentence, may be this many times its page's share. */
const OVERRUN = 2;
/** From this much room on, a reply is roomy. Its best pages come whole if they have this share of the best one's chance. */
const [ROOMY_BYTES, NEAR_THE_BEST] = [4000, 0.5];
const MOST_WHOLE = 2;
/** Its other pages get an excerpt of this size if they have this share, since that costs far less than another call. */
const [GLIMPSE_BYTES, OUTSIDE_CHANCE] = [700, 0.15];
/** The excerpt is twice as long if no more than this many of the pages have one of its terms. */
const FEW_PAGES = 4;
const MOSTLY_CONTENTS = 0.7;
const NOTE_AND_KEYS_BYTES = 30;
const MIN_SHARE_OF_BEST = 0.25;
const MAX_SLICE_WINDOWS = 2000;
/** A query with a larger limit wants all of the text, once, and so gets no excerpts. */
const MAX_EXCERPTED_LIMIT = 999;
/** Above zero, so that a sample is quoted, and below any match. */
const SAMPLE_SCORE = 0.001;
/** The share of the room that a table of a document without pages may take, to be quoted whole. */
const SMALL_TABLE_SHARE = 0.7;

interface Rated {
  readonly window: Window;
  readonly score: number;
  readonly focus: number | undefined;
}

/** A passage that stands for a page, and the lines of the page that it quotes. */
interface Lead {
  readonly part: Part;
  readonly chosen: ReadonlySet<number>;
  readonly passage: Passage;
}

export const wantsGist = (query: Question) => asksForSummary({ ...query, task: withoutPages(subjectOf(query.task)) });

/** The windows of a part that match, each with its score and its best line. */
const matchingWindows = (ranked: Ranked, quoted: ReadonlySet<number> | undefined) => {
  const all = lineScores(ranked);
  const top = all[0]?.score ?? 1;
  const scores = quoted ? all.filter(({ line }) => !quoted.has(line)) : all;
  return ranked.indexed.windows.flatMap((window) => {
    const best = scores.find(({ line }) => line >= window.from && line <= window.to);
    if (!best && !ranked.named) return [];
    const { text } = window.piece;
    const focus = offsetOfLine(text, (best?.line ?? window.from) - window.from);
    const score = (ranked.score * (1 + (best?.score ?? 0) / top)) / 2;
    return [{ window, focus: focus < text.length ? focus : 0, score }];
  });
};

const frameBytes = (part: Part, path: string | undefined) =>
  entryBytes({ path: part.path ?? path, page: part.page }) + NOTE_AND_KEYS_BYTES;

/** An index or a table of contents has every term, and seldom the answer. */
const isContents = ({ indexed }: Ranked) => indexed.contents >= MOSTLY_CONTENTS;

const areNeighbours = ({ indexed: { part: one } }: Ranked, { indexed: { part: other } }: Ranked) =>
  one.path === other.path && Math.abs((one.page ?? 0) - (other.page ?? 0)) === 1;

/** The best page stays first whatever it is. */
const withContentsLast = (pages: ReadonlyArray<Ranked>) => [
  ...pages.slice(0, 1),
  ...pages.slice(1).sort((a, b) => Number(isContents(a)) - Number(isContents(b))),
];

/** Whether a page has one of the caller's terms that at most `most` of some pages have. Contents do not count. */
const hasRareTerm = (page: Ranked, pages: ReadonlyArray<Ranked>, most: number) => {
  const termsOf = (each: Ranked) =>
    new Set(isContents(each) ? [] : each.hits.flatMap(({ key }) => (key.origin === "term" ? key : [])));
  const held = pages.map(termsOf);
  return termsOf(page)
    .values()
    .some((term) => held.filter((own) => own.has(term)).length <= most);
};

/** An excerpt of each of the best pages. The room is shared by their chances, and what one leaves goes to the better ones. */
const excerpts = (best: ReadonlyArray<Ranked>, index: WordIndex, path: string | undefined, budget: number) => {
  const isNamed = best.some(({ named }) => named);
  const isRoomy = budget >= ROOMY_BYTES;
  const chanceOf = ({ score }: Ranked) => Math.exp((score - (best[0]?.score ?? 0)) / TEMPERATURE);
  const chances = best.map((ranked, at) => {
    if (isNamed) return Number(ranked.named);
    const chance = chanceOf(ranked);
    if (!isRoomy) return chance;
    // A term that no better page has may answer another part of the question.
    if (at > 0 && hasRareTerm(ranked, best.slice(0, at), 0)) return Math.max(chance, 1 / 2);
    // So may the page before or after the best, since a section seldom ends with its page.
    if (at < MOST_WHOLE + 1 && best[0] && areNeighbours(ranked, best[0])) return Math.max(chance, 1 / 2);
    return at < MOST_WHOLE && chance >= NEAR_THE_BEST ? chance : 0;
  });
  let room = best.reduce((left, { indexed }) => left - frameBytes(indexed.part, path), budget);
  let chance = chances.reduce((sum, own) => sum + own, 0);
  const glimpse = isRoomy && !isNamed ? Math.min(GLIMPSE_BYTES, room / (2 * best.length)) : 0;
  const leads: Array<Lead> = [];
  for (const [at, ranked] of [...best.entries()].toReversed()) {
    const {
      score,
      indexed: { part },
    } = ranked;
    const share = (room * (chances[at] ?? 0)) / (chance || 1);
    const glimpses = hasRareTerm(ranked, best, FEW_PAGES) ? 2 : Number(chanceOf(ranked) >= OUTSIDE_CHANCE);
    const bytes = share || glimpses * glimpse;
    chance -= chances[at] ?? 0;
    const { chosen, ...excerpt } = excerptOf(ranked, Math.max(MIN_EXCERPT_BYTES, bytes));
    const place = { path: part.path, page: part.page, score };
    const isQuoted = at === 0 || (bytes >= MIN_EXCERPT_BYTES && textBytes(excerpt.text) <= bytes * OVERRUN);
    if (isQuoted) room -= textBytes(excerpt.text + (excerpt.note ?? "") + (excerpt.symbol ?? "")) + chosen.size;
    const passage = isQuoted ? { ...excerpt, ...place } : { text: "", context: excerpt.text, ...place };
    leads.unshift({ part, chosen: isQuoted ? chosen : new Set(), passage });
  }
  const grown = leads.map((lead, at) => {
    const mayGrow = isRoomy && lead.chosen.size > 0 && chances[at] !== 0;
    const [whole = lead] = mayGrow ? wholeLeads([lead.part], lead.passage.score) : [];
    const growth = textBytes(whole.passage.text) + whole.chosen.size - textBytes(lead.passage.text) - lead.chosen.size;
    if (whole === lead || growth > room) return lead;
    room -= growth;
    return {
      ...whole,
      passage: { ...whole.passage, needed: false, brief: { text: lead.passage.text, lines: lead.passage.lines } },
    };
  });
  return withContinuation(grown, index, room);
};

/** Adds the rest of the best page's table from the next page, if there is room. */
const withContinuation = (leads: ReadonlyArray<Lead>, { parts }: WordIndex, room: number): ReadonlyArray<Lead> => {
  const [first] = leads;
  const table = first?.part.tables?.at(-1);
  if (!first || !table?.continues || !first.chosen.has(table.to)) return leads;
  const { path, page = 0 } = first.part;
  const part = parts.find((other) => other.part.page === page + 1 && other.part.path === path)?.part;
  const own = leads.find((lead) => lead.part === part);
  const rest = part && !own?.chosen.size && continuationOf(part, room - NOTE_AND_KEYS_BYTES * 4);
  if (!rest) return leads;
  const { chosen, ...quoted } = rest;
  const lead = { part, chosen, passage: { ...quoted, path, page: page + 1, score: first.passage.score } };
  return [first, lead, ...leads.slice(1).filter((other) => other !== own)];
};

/** Pages with all of their lines. A stamp is quoted only where it first appears. */
const wholeLeads = (pages: ReadonlyArray<Part>, score: number): ReadonlyArray<Lead> => {
  const stamped = new Set<string>();
  return pages.map((part) => {
    const lines = part.text.split("\n");
    const repeated = part.stamps?.filter((at) => stamped.has(lines[at] ?? "")) ?? [];
    for (const at of part.stamps ?? []) stamped.add(lines[at] ?? "");
    const text = lines.filter((_, at) => !repeated.includes(at)).join("\n");
    const passage = { path: part.path, page: part.page, text, note: noteOn(part), score, needed: true };
    return { part, chosen: new Set(lines.keys()), passage };
  });
};

const bytesOf = (leads: ReadonlyArray<Lead>, path: string | undefined) =>
  leads.reduce((sum, { passage }) => sum + entryBytes({ ...passage, path: passage.path ?? path }), 0);

/** The pages that a question names: whole if they fit, else the parts of each that matter most. */
const namedLeads = (ranked: ReadonlyArray<Ranked>, index: WordIndex, path: string | undefined, budget: number) => {
  const named = ranked.filter((one) => one.named);
  const whole = wholeLeads(
    named.map(({ indexed }) => indexed.part),
    named[0]?.score ?? 1,
  );
  const pages = listed(named.map(({ indexed }) => indexed.part.page ?? 0).sort((a, b) => a - b));
  const bytes = bytesOf(whole, path);
  if (bytes <= budget) return { leads: whole, headline: `found: ${pages}, whole` };
  const wanted = Math.ceil(bytes / 1000) * 1000 + 1000;
  return {
    leads: excerpts(named.slice(0, NAMED_PAGES), index, path, budget),
    headline: `partial: parts of ${pages}. The same call with max_bytes ${wanted} shows all`,
  };
};

/** A window as a passage, less the lines that a lead has quoted. */
const remainder = (
  { window, score, focus }: Rated,
  quoted: ReadonlySet<number> | undefined,
): ReadonlyArray<Passage> => {
  const { part, piece, from, to } = window;
  const own = { ...piece, path: part.path, score, focus };
  if (part.page === undefined) return [own];
  const lines = Array.from({ length: to - from + 1 }, (_, at) => from + at);
  const left = lines.filter((line) => !quoted?.has(line));
  if (left.length === 0) return [];
  const note = noteOn(part, (line) => left.includes(line));
  return [
    left.length === lines.length ? { ...own, note } : { ...own, ...quote(part, left, [from, to]), note, focus: 0 },
  ];
};

/** The matching windows of all parts, best first. */
function* bestWindows(
  ranked: ReadonlyArray<Ranked>,
  quoted: ReadonlyMap<Part, ReadonlySet<number>>,
): Work<ReadonlyArray<Rated>> {
  const found = yield* mapping(ranked, (one) => matchingWindows(one, quoted.get(one.indexed.part)));
  const sorted = found.flat().sort((a, b) => b.score - a.score);
  // Every page that matches is worth naming; the small parts of other documents must come near the best.
  const floor = (sorted[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  return sorted.map((one) => (one.window.piece.page === undefined && one.score < floor ? { ...one, score: 0 } : one));
}

/** In a document without pages, puts the other parts of a small table beside the best match in it. */
const withWholeTable = (rated: ReadonlyArray<Rated>, { windows }: WordIndex, budget: number) => {
  const [best] = rated;
  if (!best || best.window.part.page !== undefined || best.window.part.path !== undefined) return rated;
  let from = windows.indexOf(best.window);
  let to = from;
  // A part that begins among a table's rows has its columns as a note.
  while (windows[from]?.part.note && from > 0) from--;
  while (windows[to + 1]?.part.note) to++;
  const table = windows.slice(from, to + 1);
  if (table.reduce((sum, { piece }) => sum + entryBytes(piece), 0) > budget * SMALL_TABLE_SHARE) return rated;
  const others = table.filter((window) => window !== best.window).map((window) => ({ ...best, window, focus: 0 }));
  return [best, ...others, ...rated.filter(({ window }) => !table.includes(window))];
};

/** `matching`, filled up to `limit` from `sample`. */
const filled = (matching: ReadonlyArray<Rated>, sample: ReadonlyArray<Window>, score: number, limit: number) => {
  const taken = new Set(matching.map(({ window }) => window));
  const others = sample.slice(0, limit + taken.size).filter((window) => !taken.has(window));
  return [...matching, ...others.map((window) => ({ window, score, focus: window.piece.focus }))].slice(0, limit);
};

/** The passages of a document that answer a query, best first, and after them a sample of the rest. */
export function* selectFrom(index: WordIndex, path: string | undefined, query: DocumentQuery): Work<Chosen> {
  const { task, limit, budget } = query;
  const gist = wantsGist(query);
  const isTiny = index.characters <= budget / 2;
  // A summary looks for no words, but may still name its pages.
  const ranked = (yield* rank(index, gist ? { task: "", terms: [] } : query, task)).slice(0, limit);

  const pages = limit > MAX_EXCERPTED_LIMIT ? [] : ranked.filter(({ indexed }) => indexed.part.page !== undefined);
  const named = pages.some((page) => page.named) ? namedLeads(pages, index, path, budget) : undefined;
  // Parts without pages that are among the best need some of the room.
  const leading =
    budget >= ROOMY_BYTES ? withContentsLast(ranked.slice(0, PAGES_IF_ROOMY)) : ranked.slice(0, NAMED_PAGES);
  const best = leading.filter((one) => pages.includes(one));
  const share = best.length / leading.length;
  const leads = named?.leads ?? (isTiny ? [] : excerpts(best, index, path, budget * share));

  const quoted = new Map(leads.map(({ part, chosen }) => [part, chosen]));
  const sampleScore = gist && ranked.length === 0 ? SAMPLE_SCORE : 0;
  const matching = withWholeTable(yield* bestWindows(ranked, quoted), index, budget);
  const windows = filled(matching, isTiny ? index.windows : index.gist, sampleScore, limit);
  const rest = windows.flatMap((one) => remainder(one, quoted.get(one.window.part)));
  const isPaged = named !== undefined || share === 1;
  const passages = [...leads.map(({ passage }) => passage), ...rest];
  if (!isPaged) passages.sort((a, b) => b.score - a.score);

  const quotedPages = leads.filter(({ passage }) => passage.text !== "").length;
  const among =
    path === undefined || index.parts.length === 1
      ? plural(quotedPages, "page")
      : `${quotedPages} of ${plural(index.parts.length, "page")}`;
  const byPages = { quoted: quotedPages, located: leads.length, most: leads.length };
  return {
    headline: named?.headline ?? (isPaged && quotedPages > 0 ? `found on ${among}` : undefined),
    passages: passages.slice(0, limit).map((passage) => ({ ...passage, path: passage.path ?? path })),
    total: passages.length + index.windows.length - windows.length,
    notes: gist || isTiny || ranked.length > 0 ? [] : [NOTHING_MATCHED],
    layout:
      isPaged && leads.length > 0 ? byPages : gist ? { quoted: 6, located: 6 } : { quoted: 2, located: 5, floor: 0.5 },
  };
}

const TITLE_CHARS = 120;
const MIN_CANDIDATES = 3;

/** The parts of one of `count` documents that are worth ranking against those of the others. */
export function* candidatesOf(
  index: WordIndex,
  path: string | undefined,
  query: DocumentQuery,
  count: number,
): Work<ReadonlyArray<Part>> {
  const [first] = index.parts;
  // A question names a document by its file or its first line, and the page with the answer may have neither.
  const title = `${path ?? ""} ${first?.part.text.slice(0, TITLE_CHARS).split("\n", 2).join(" ") ?? ""}`;
  const best =
    index.characters * count <= query.budget
      ? index.parts
      : (yield* rank(index, query, query.task)).map(({ indexed }) => indexed);
  return best
    .slice(0, Math.max(MIN_CANDIDATES, query.limit / count))
    .map(({ part }) => ({ ...part, path: path ?? "", title }));
}

/** Whole pages, in the order given. */
export const selectPages = (
  { parts }: WordIndex,
  path: string | undefined,
  positions: ReadonlyArray<number>,
): Chosen => {
  const pages = positions.flatMap((page) => parts[page - 1]?.part ?? []);
  const passages = wholeLeads(pages, 1).map(({ passage }) => ({
    ...passage,
    path,
    note: passage.text === "" ? "no text" : passage.note,
  }));
  const [only] = positions.length === 1 ? positions : [];
  const namesake = parts.find(({ part }) => only !== undefined && part.label === `${only}`)?.part;
  return {
    headline: `found: ${listed(positions)}`,
    passages,
    total: passages.length,
    notes: namesake ? [`The page that is printed ${only} is p.${namesake.page}.`] : [],
    layout: { quoted: 1, located: 1, inSequence: true },
  };
};

/** A run of pages, or the parts that overlap a range of lines, in order. */
export const sliceOf = ({ parts }: WordIndex, path: string | undefined, range: Range): ReadonlyArray<Passage> => {
  const within = parts
    .map(({ part }) => part)
    .filter(({ text, page, start = page ?? 0, end = start }) =>
      page !== undefined && range.page !== undefined
        ? page === range.page
        : text !== "" && end >= (range.start ?? 1) && start <= (range.end ?? Infinity),
    )
    .slice(0, MAX_SLICE_WINDOWS);
  return within[0]?.page === undefined
    ? within.map(({ start, end, symbol, note, text }) => ({ path, start, end, symbol, note, text, score: 1 }))
    : wholeLeads(within, 1).map(({ passage }) => ({ ...passage, path }));
};
