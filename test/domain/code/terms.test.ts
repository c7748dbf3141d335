import { expect, it } from "vitest";
import { Field, postingsBuilder, visitPostings } from "../../../src/domain/code/postings.ts";
import { scanText, termOf, termsOf } from "../../../src/domain/code/terms.ts";
import { seeded } from "../../support/seeded.ts";

const PIECES = [
  ..."aAsSzZ09_ \n.(éÉя中ﬁ\u0301".split(""),
  "😀",
  "HTTP",
  "URLs",
  "parse",
  "Ranges",
  "0x1F",
  "\r\n",
  "—",
];

it("splits, stems and joins an identifier", () => {
  expect([...scanText("parseHTTPRanges").terms]).toEqual(["pars", "http", "rang", "parsehttpranges"].map(termOf));
});

it("gives a text the same terms in the index as in a question", () => {
  const random = seeded(1);
  for (let run = 0; run < 5000; run++) {
    const text = random.list(12, () => random.pick(PIECES)).join("");
    expect([...scanText(text).terms], JSON.stringify(text)).toEqual(termsOf(text));
  }
});

it("knows where each line starts, in the text and among the terms", () => {
  const { lineOffsets, lineTerms } = scanText("one two\r\n\nthree");
  expect([[...lineOffsets], [...lineTerms]]).toEqual([
    [0, 9, 10, 15],
    [0, 2, 2, 3],
  ]);
});

it("finds every term of every file again, with its field and count", () => {
  const random = seeded(2);
  const builder = postingsBuilder();
  const files = Array.from({ length: 300 }, () => random.list(200, () => termOf(`word${random.int(400)}`)));
  files.forEach((terms, file) => builder.add(file, file % 2 ? Field.name : Field.body, Int32Array.from(terms)));
  const { words, bucketCount } = builder.finish((lent, bucketCount) => ({ words: lent.slice(), bucketCount }));
  const entries = (from: number, to: number) => words.subarray(bucketCount + from, bucketCount + to);
  for (let word = 0; word < 400; word += 7) {
    const term = termOf(`word${word}`);
    const found: number[][] = [];
    visitPostings({ buckets: words.subarray(0, bucketCount), entries }, term, (...entry) => found.push(entry));
    const expected = files.map((terms, file) => [
      file,
      file % 2 ? Field.name : Field.body,
      terms.filter((each) => each === term).length,
    ]);
    expect(found).toEqual(expected.filter(([, , count]) => count! > 0));
  }
});
