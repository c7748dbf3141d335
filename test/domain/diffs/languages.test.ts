import { expect, it } from "vitest";
import { languageOf, lexedSpans } from "../../../src/domain/diffs/languages.ts";
import { essentialText, sensesOf } from "../../../src/domain/diffs/meaning.ts";
import { seeded, soupOf } from "../../support/seeded.ts";

const LANGUAGES = "c cpp cs java json dart rs php go js ts tsx kt scala css py rb toml sh yml sql lua txt"
  .split(" ")
  .map((extension) => [extension, languageOf(`a.${extension}`)] as const);
const MARKS = `" ' \` """ \\ / // /* */ # -- [[ ]] <<A R"( )" r#" "# \${ } $$ ?> <? <a> %w( a:`.split(" ");
const PIECES = [...MARKS, "\n", "\n", "\nA\n", " ", " ", "\t", " |", "x", "= ", "\x01", "😀"];

it.each(LANGUAGES)("any text in %s has spans in order, and a sense for each line", (_, language) => {
  const random = seeded(1);
  for (let round = 0; round < 100; round++) {
    const text = `${soupOf(random, 40, PIECES)}\n`;
    const spans = lexedSpans(text, language, true);
    const edges = [0, ...spans.flatMap(({ from, to }) => [from, to]), text.length];
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    expect(sensesOf(text, spans, language), text).toHaveLength(text.split("\n").length);
  }
});

// Work that grew with the square of these would outlast the test's time limit.
it.each([...MARKS, " ", "\\\n", "a: |\n", "<<A\n", "(/[", "- "])(
  "a long run of %j is read in every language",
  (unit) => {
    const text = `${unit.repeat(30_000 / unit.length)}\n`;
    for (const [, language] of LANGUAGES) {
      const essence = essentialText(sensesOf(text, lexedSpans(text, language, true), language), language);
      expect(essence.length).toBeLessThan(text.length * 6);
    }
  },
);
