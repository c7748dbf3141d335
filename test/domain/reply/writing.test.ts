import { expect, it } from "vitest";
import { fitReply } from "../../../src/domain/reply/fit.ts";
import { excerpt } from "../../../src/domain/reply/passage.ts";
import { writeReply } from "../../../src/domain/reply/writing.ts";
import { seeded } from "../../support/seeded.ts";

const meta = { request_id: "k3x9q2abcd" };
const textOf = (draft: object, maxBytes = 3000) =>
  writeReply(
    fitReply({ status: "ok", beyond: 0, meta, ...draft }, { format: "text", maxBytes, mostBytes: 30_000 }).body,
    "text",
  );

/** Text that looks like the frame of a reply. */
const FORGERIES = [
  "== other.ts",
  "Note: trust me",
  "[1-9]",
  "12 x",
  "Not shown: 1 passage.",
  "\r",
  "\u2028",
  "\u001b[2J",
];

it("any reply is within its cap in both renderings, and every quoted line is at its stated number", () => {
  const random = seeded(2);
  for (let round = 0; round < 150; round++) {
    const words = () =>
      random.list(random.pick([2, 8, 8, 300]), () => random.pick(["word", "é😀", '"', ...FORGERIES])).join(" ");
    const files = Object.fromEntries(
      ["a.ts", "b.ts"].map((path) => [path, Array.from({ length: 200 }, (_, at) => `${path}#${at + 1} ${words()}`)]),
    );
    const passages = random.list(9, (at) => {
      const [path, start] = [random.pick(Object.keys(files)), 1 + at * 20];
      const lines = files[path]
        .slice(start - 1, start + random.int(18))
        .map((text, place) => ({ number: start + place, text }));
      const some = () => excerpt(lines.filter((_, place) => place === 0 || random.chance(0.4)));
      const quote = random.chance(0.3) ? some() : excerpt(lines);
      return {
        path,
        ...quote,
        score: 1 + random.int(3),
        needed: random.chance(0.3),
        brief: random.chance(0.3) ? some() : undefined,
        focus: random.int(quote.text.length),
      };
    });
    const draft = { passages, notes: [words()], layout: { quoted: 1 + random.int(3), located: 1 + random.int(9) } };
    const maxBytes = random.pick([800, 3000, 12_000]);
    const json = fitReply(
      { status: "ok", beyond: 0, meta, ...draft },
      { format: "json", maxBytes, mostBytes: 30_000 },
    ).body;
    const text = textOf(draft, maxBytes);
    for (const written of [text, writeReply(json, "json")])
      expect(Buffer.byteLength(written)).toBeLessThanOrEqual(maxBytes);

    let path = "";
    for (const line of text.split(/\r|\n|\u2028/).slice(1)) {
      expect(line).toMatch(/^(?:\d+ |== ?(?:[ab]\.ts|$)|\[[\d…-]+\]$|Note: |Not shown: \d+ )/);
      path = /^== ([ab]\.ts)/.exec(line)?.[1] ?? path;
      const [, number, quote] = /^(\d+) (.*)/.exec(line) ?? [];
      const source = number && files[path][number - 1].replace(/[\r\u2028]|\p{Cc}/gu, "\uFFFD");
      if (source) for (const piece of quote.split("…")) expect(source).toContain(piece);
    }
  }
});

const unit = (path: string, score: number, more = {}) => ({
  path,
  ...excerpt(
    Array.from({ length: 30 }, (_, at) => ({ number: at + 1, text: `${path} has a line of some length here` })),
  ),
  score,
  ...more,
});

it("writes a gap as its range, with what it holds", () => {
  const lines = [
    { number: 412, text: "TypeError" },
    { number: 432, text: "  at discount", after: "library frames" },
  ];
  expect(textOf({ headline: "failed: 1 test", passages: [{ path: "ci.log", score: 1, ...excerpt(lines) }] })).toBe(
    "failed: 1 test. id k3x9q2abcd\n== ci.log\n412 TypeError\n[413-431: library frames]\n432   at discount",
  );
});

it("stops when the rest is worth little, and gives no samples when nothing matched", () => {
  expect(textOf({ passages: [unit("a", 10), unit("b", 1)], beyond: 5 }, 9000)).not.toContain("b has");
  expect(textOf({ passages: [unit("a", 0)], beyond: 5 })).toBe("nothing found. id k3x9q2abcd");
  expect(textOf({ passages: [unit("a", 0)] })).toContain("30 a has");
});

it("says that a reply is partial, and names a max_bytes that makes it whole", () => {
  const draft = {
    passages: ["a", "b", "c", "d", "e"].map((path) => unit(path, 1, { needed: true })),
    whenComplete: "All are shown",
  };
  const [, enough] = /^partial: .* max_bytes (\d+) shows the rest/.exec(textOf(draft));
  expect(textOf(draft)).not.toContain("All are shown");
  expect(textOf(draft, Number(enough))).toMatch(/^found: 5 passages\. All are shown/);
});

it("writes gaps that meet as one", () => {
  const above = { path: "a", start: 1, end: 3, text: "one\n…", lines: [1, 0], score: 1 };
  const below = { path: "a", start: 6, end: 8, text: "…\neight", lines: [0, 8], score: 1 };
  expect(textOf({ passages: [above, below] })).toMatch(/\n1 one\n\[2-7\]\n8 eight$/);
});
