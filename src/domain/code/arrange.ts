import { entryBytes, type Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import type { Document } from "./document.ts";
import type { Lexicon } from "./lexicon.ts";
import { passageOf, rankChunks, widened } from "./passages.ts";

export interface RankedFile {
  readonly document: Document;
  readonly score: number;
  readonly lines: ReadonlyArray<number>;
}

const QUOTED = 3;
/** Among this many first passages, a file's second best may stand before another file's best. */
const LEADING = 5;
/** What a passage gives up for not being the best of its file. */
const SECOND_BEST = 0.5;
/** The share of the room that locations may take before the late ones lose their symbol. */
const LOCATIONS_SHARE = 0.6;
const PASSAGES_PER_FILE = 4;
/** The limit of a first reply. */
const USUAL_LIMIT = 40;

/**
 * The passages of ranked files in the order of a reply: the likeliest few, then the best of each further file up to
 * `named` files, then the best of the others for the model. A larger limit adds the rest, for later pages.
 * The files keep their order.
 */
export const arrange = (
  lexicon: Lexicon,
  files: ReadonlyArray<RankedFile>,
  named: number,
  { limit, budget }: Query,
): Pick<Selection, "passages" | "total" | "layout"> => {
  let total = 0;
  const perFile = PASSAGES_PER_FILE * Math.ceil(limit / USUAL_LIMIT);
  const all = files
    .flatMap(({ document, score, lines }, rank) => {
      const ranked = rankChunks(lexicon, document, lines);
      total += ranked.length;
      return widened(document, ranked, lexicon.question.isLong, perFile).map((chunk, place) => {
        const behind = (ranked[0]?.score ?? 0) - chunk.score + (place > 0 ? SECOND_BEST : 0);
        return { document, lines, chunk, place, isNamed: rank < named, odds: score - behind };
      });
    })
    .sort((a, b) => b.odds - a.odds);
  const inNamed = all.filter(({ isNamed }) => isNamed);
  const first = new Set([...inNamed.slice(0, LEADING), ...inNamed.filter(({ place }) => place === 0)]);
  const sure = new Set([...first, ...all.filter(({ place }) => place === 0)]);
  const passages = [...new Set([...sure, ...all])]
    .slice(0, limit > USUAL_LIMIT ? limit : Math.min(limit, sure.size))
    .map((entry, at): Passage => {
      const score = first.has(entry) ? 1 / (1 + at) : 0;
      return passageOf(lexicon, entry.document, entry.chunk, score, entry.lines);
    });

  const locations = passages
    .slice(0, first.size)
    .reduce((sum, passage) => sum + entryBytes({ ...passage, text: "" }), 0);
  const isCrowded = locations > budget * LOCATIONS_SHARE;
  return {
    passages: passages.map((passage, at) =>
      isCrowded && at >= LEADING && at < first.size ? { ...passage, symbol: undefined } : passage,
    ),
    total,
    layout: { quoted: QUOTED, located: first.size },
  };
};
