import type { Passage } from "../../reply/passage.ts";
import { TOKEN } from "../../text/words.ts";
import type { Document } from "../outline/document.ts";
import { lastName, textOfLines } from "../outline/outline.ts";
import type { Lexicon } from "../question/lexicon.ts";
import { rankChunks } from "./chunk-ranks.ts";
import { passageOf } from "./passages.ts";

/** Most uses are better named than quoted. */
export const USES_LAYOUT = { quoted: 3, located: 20 };

/**
 * For "who calls X", the passages of ranked files that have X itself and not just its words: the best of each file,
 * then the second best of each, and so on. A private function's callers are all in the file that defines it.
 */
export const usesIn = (lexicon: Lexicon, files: ReadonlyArray<{ document: Document }>): ReadonlyArray<Passage> => {
  if (!lexicon.question.asksForUses) return [];
  const name = lastName(lexicon.question.title);
  const hasName = (line: string) => line.includes(name) && line.match(TOKEN)?.includes(name);
  return files
    .flatMap(({ document }) =>
      rankChunks(lexicon, document)
        .flatMap((chunk) => {
          const at = textOfLines(document, chunk.start, chunk.end).split("\n").findIndex(hasName);
          return at === -1 ? [] : [{ document, chunk, line: chunk.start + at }];
        })
        .map((use, place) => ({ ...use, place })),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ document, chunk, line }, at) => passageOf(lexicon, document, chunk, 1 / (1 + at), [line]));
};
