import type { Config } from "../../config/config.ts";
import { entryBytes, type Passage } from "../../reply/passage.ts";
import type { Query, Selection } from "../../reply/selection.ts";
import type { Document } from "../outline/document.ts";
import type { Lexicon } from "../question/lexicon.ts";
import { rankChunks } from "./chunk-ranks.ts";
import { passageOf } from "./passages.ts";
import { widened } from "./widen.ts";

interface RankedFile {
  readonly document: Document;
  readonly score: number;
  readonly lines: ReadonlyArray<number>;
}

const QUOTED = 3;
/** Among this many first passages, a file's second best may stand before another file's best. */
const [LEADING, LEADING_IF_TIGHT] = [5, 2];
/** What a passage gives up for not being the best of its file. */
const SECOND_BEST = 0.5;
/** The share of the room that locations may take before the late ones lose their symbol. */
const LOCATIONS_SHARE = 0.55;
const PASSAGES_PER_FILE = 4;
/** The limit of a first reply. */
const USUAL_LIMIT = 40;

/** Each file's best passages, likeliest first. A file's best has the file's own odds, so the files keep their order. */
const entriesOf = (lexicon: Lexicon, files: ReadonlyArray<RankedFile>, perFile: number) => {
  let total = 0;
  const entries = files.flatMap(({ document, score, lines }, rank) => {
    const ranked = rankChunks(lexicon, document, lines);
    total += ranked.length;
    return widened(document, ranked, lexicon.question.isLong, perFile).map((chunk, place) => {
      const behind = (ranked[0]?.score ?? 0) - chunk.score + (place > 0 ? SECOND_BEST : 0);
      return { document, lines, chunk, rank, isBest: place === 0, odds: score - behind };
    });
  });
  return { total, entries: entries.sort((a, b) => b.odds - a.odds) };
};

type Entry = ReturnType<typeof entriesOf>["entries"][number];

const locationBytes = (entries: Iterable<Entry>, withSymbols: boolean) =>
  Array.from(entries).reduce((sum, { document: { path }, chunk: { start, end, owner } }) => {
    return sum + entryBytes({ path, start, end, symbol: withSymbols ? owner?.symbol : undefined });
  }, 0);

/**
 * The passages of ranked files in the order of a reply: the likeliest few, then the best of each further file up to
 * `named` files, then the best of the others for the model. A larger limit adds the rest, for later pages.
 */
export const arrange = (
  lexicon: Lexicon,
  files: ReadonlyArray<RankedFile>,
  { max_results: named, max_candidates: pickedAmong }: Config["search"],
  { limit, budget }: Query,
): Pick<Selection, "passages" | "total" | "layout"> => {
  const { total, entries } = entriesOf(lexicon, files, PASSAGES_PER_FILE * Math.ceil(limit / USUAL_LIMIT));
  const inNamed = entries.filter(({ rank }) => rank < named);
  const bests = entries.filter(({ isBest }) => isBest);
  const candidates = bests.slice(0, Math.max(named, pickedAmong));
  const room = budget * LOCATIONS_SHARE;
  // Where paths are long, second passages and the model's further candidates give way to the named files.
  const isTight = locationBytes(new Set([...inNamed.slice(0, LEADING), ...candidates]), false) > room;
  const first = new Set([...inNamed.slice(0, isTight ? LEADING_IF_TIGHT : LEADING), ...bests.slice(0, named)]);
  const offered = isTight ? first : new Set([...first, ...candidates]);
  const isCrowded = locationBytes(offered, true) > room;

  const chosen = limit > USUAL_LIMIT ? new Set([...offered, ...entries]) : offered;
  const passages = [...chosen].slice(0, limit).map((entry, at): Passage => {
    const passage = passageOf(lexicon, entry.document, entry.chunk, first.has(entry) ? 1 / (1 + at) : 0, entry.lines);
    const isLate = at >= (isTight ? QUOTED : LEADING) && offered.has(entry);
    return isCrowded && isLate ? { ...passage, symbol: undefined } : passage;
  });
  // A model's pick from beyond the named files is added to them, and takes the place of none.
  return { passages, total, layout: { quoted: QUOTED, located: offered.size } };
};
