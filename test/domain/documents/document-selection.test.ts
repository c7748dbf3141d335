import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { selectFrom } from "../../../src/domain/documents/document-selection.ts";
import type { Part } from "../../../src/domain/documents/part.ts";
import { vocabularyOf } from "../../../src/domain/documents/vocabulary.ts";
import { indexOf } from "../../../src/domain/documents/word-index.ts";
import { NOTHING_MATCHED } from "../../../src/domain/text/ranker.ts";
import { finished } from "../../../src/domain/work/work.ts";
import { filler } from "../../support/documents.ts";

const vocabulary = vocabularyOf(readFileSync("src/domain/documents/vocabulary.txt", "utf8"));

/** Thirty pages of filler, with some lines put at the top of some. A heading starts with "# ". */
function documentWith(own: Record<number, string[]>, more: Record<number, Partial<Part>> = {}) {
  const pages = Array.from({ length: 30 }, (_, at): Part => {
    const lines = [...(own[at + 1] ?? []), ...filler(at)];
    const headings = lines.flatMap((text, line) => (text.startsWith("# ") ? [{ line, weight: 30 }] : []));
    return { page: at + 1, text: lines.map((line) => line.replace(/^# /, "")).join("\n"), headings, ...more[at + 1] };
  });
  const index = finished(indexOf(pages));
  const ask = (task: string, { terms = [] as string[], limit = 40, budget = 2600 } = {}) =>
    finished(selectFrom(index, "a.pdf", { task, terms, limit, budget, vocabulary }));
  return { pages, ask, best: (task: string, terms: string[] = []) => ask(task, { terms }).passages[0]! };
}

const balanceSheet = [
  "# Consolidated Balance Sheets",
  "(in millions)",
  "2023 2022",
  ...Array.from({ length: 40 }, (_, at) => `Sundry holdings of kind ${at} and other 1,${100 + at} 2,${100 + at}`),
  "Total current liabilities 4,321 3,210",
];

describe("the best page", () => {
  it("words a concept as documents do", () => {
    const { best } = documentWith({ 4: ["A quick look at the ratio of staff to desks."], 20: balanceSheet });
    expect(best("Has the quick ratio improved?").page).toBe(20);
  });

  it("has the words side by side, or in a heading", () => {
    const { best } = documentWith({
      3: ["Each card was a gift."],
      9: ["Each gift card expires."],
      12: ["We note our leases."],
      15: ["# Leases"],
    });
    expect([best("gift card").page, best("leases").page]).toEqual([9, 15]);
  });

  it("has the better match for a single common word, however late it is", () => {
    const mentions = Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((page) => [page, ["Mind the timeout of each of these."]]),
    );
    expect(documentWith({ ...mentions, 30: ["# Timeout"] }).best("timeout").page).toBe(30);
  });

  it("is not the table of contents", () => {
    const contents = ["Preface", "Water quality", "Soil", "Climate", "Crops", "Markets", "Outlook"].map(
      (title, at) => `${title} ..... ${at + 8}`,
    );
    const { best } = documentWith({ 2: contents, 9: ["Water quality rose in spring."] });
    expect(best("water quality").page).toBe(9);
  });

  it("owes nothing to instructions on the answer's form", () => {
    const { best } = documentWith({
      5: ["Round to two decimal places in list format, answer in integer order."],
      11: ["The herd grew."],
    });
    expect(best("How big is the herd? Round your answer to two decimal places, in list format.").page).toBe(11);
  });

  it("follows terms, a slip of the pen and a word split by a hyphen", () => {
    const { best } = documentWith({
      6: ["Outlays on advertising fell."],
      8: ["The depreci-", "ation of long-", "term assets."],
    });
    expect(best("marketing budget", ["advertising"]).page).toBe(6);
    expect(best("advertsing").page).toBe(6);
    expect([best("depreciation").page, best("x", ["long-term"]).page]).toEqual([8, 8]);
  });

  it("holds the table that is named, and does not just refer to it", () => {
    const { best } = documentWith({ 3: ["Yields are in Table 2, as Table 2 shows."], 17: ["Table 2: Yields"] });
    expect(best("Which yields are in table 2?").page).toBe(17);
  });

  it.each([
    ["What is the date on page 14?", 14],
    ["Who signed page fourteen?", 14],
    ["What is on the last page?", 30],
    ["Which date is on the cover page?", 1],
    ["Summarize pages 21-22", 21],
    ["What does p. 107 say?", 25],
  ])("is the one named in %j", (task, page) => {
    expect(documentWith({ 7: ["The date is signed."], 25: [] }, { 25: { label: "107" } }).best(task).page).toBe(page);
  });
});

describe("the passages", () => {
  it("quote a row with its header, and mark the cut", () => {
    const long = balanceSheet.toSpliced(3, 0, ...balanceSheet.slice(3, 28));
    const { text } = documentWith({ 20: long }).best("total current liabilities");
    expect(text).toMatch(/\(in millions\)\n2023 2022\n(?:.*\n)*…\n(?:.*\n)*Total current liabilities 4,321 3,210/);
  });

  it("quote a small table whole, and follow it over the page", () => {
    const table = { from: 0, head: 1, body: 2, to: 3, columns: [] };
    const began = { page: 4, header: ["Crop | Yield"] };
    const { passages } = documentWith(
      { 4: ["Harvest, in tonnes", "Crop | Yield", "Barley | 12", "Oats | 9"], 5: ["Rye | 4", "Flax | 2"] },
      { 4: { tables: [{ ...table, continues: true }] }, 5: { tables: [{ ...table, head: 0, body: 0, to: 1, began }] } },
    ).ask("barley");
    expect(passages.slice(0, 2)).toMatchObject([
      {
        text: expect.stringMatching(/^Harvest, in tonnes\nCrop \| Yield\nBarley \| 12\nOats \| 9/),
        note: "table goes on at p.5",
      },
      { text: "Rye | 4\nFlax | 2\n…", note: "table from p.4, columns: Crop | Yield" },
    ]);
  });

  it("are both pages, whole, when a number may be a position or a printed one", () => {
    const { ask, pages } = documentWith({}, { 29: { label: "28" } });
    const { passages, headline } = ask("What is at the top of page 28?");
    expect(headline).toBe("found: pages 28-29, whole");
    expect(passages.slice(0, 2)).toMatchObject([
      { page: 28, text: pages[27]?.text },
      { page: 29, text: pages[28]?.text, note: "printed 28" },
    ]);
  });

  it("say so when a page that is named does not fit, and begin at its top", () => {
    const { passages, headline } = documentWith({ 3: filler(99, 60) }).ask("What is at the beginning of page 3?");
    expect(headline).toMatch(/^partial: .*max_bytes \d+/);
    expect(passages[0]?.text).toMatch(/^Lorem.* s99x0 /);
  });

  it("end a heading's first sentence, and bring its footnote", () => {
    const lines = [
      "# Paper size",
      "It is A4 by default7 (and the valid",
      "values are A4 and letter).",
      ...filler(50, 60),
      "7 Except in Canada.",
    ];
    const { text } = documentWith({ 9: lines }).best("paper size");
    expect(text).toMatch(/values are A4 and letter[^]*7 Except in Canada/);
  });

  it("are the best pages whole, and only a part of a lesser one, when there is room", () => {
    const { ask, pages } = documentWith({
      3: ["The herd grew."],
      8: ["# Barley harvest", "The barley harvest failed."],
      20: ["A harvest moon."],
    });
    const { passages } = ask("barley harvest and cattle", { terms: ["barley harvest", "herd"], budget: 8000 });
    expect(passages.slice(0, 3).map(({ page, text }) => [page, text])).toEqual([
      [8, pages[7]?.text],
      [3, pages[2]?.text],
      [20, expect.stringMatching(/^A harvest moon[^]*…$/)],
    ]);
  });

  it("are two whole pages and the best lines of five more, when there is room and many match", () => {
    const numbers = [2, 4, 6, 8, 10, 12, 14, 16];
    const { ask, pages } = documentWith(Object.fromEntries(numbers.map((page) => [page, [`The herd had ${page}.`]])));
    const { passages, layout } = ask("herd", { budget: 12_000 });
    expect(layout?.quoted).toBe(7);
    for (const [at, { page = 0, text }] of passages.slice(0, 7).entries()) {
      expect(text).toContain(`The herd had ${page}.`);
      expect(text === pages[page - 1]?.text).toBe(at < 2);
    }
  });

  it("have the page after the best one whole, though it matches less", () => {
    const { ask, pages } = documentWith({
      8: ["# Barley harvest", "The barley harvest failed."],
      9: ["A harvest moon."],
    });
    const { passages } = ask("barley harvest", { terms: ["barley harvest"], budget: 8000 });
    expect(passages[1]?.text).toBe(pages[8]?.text);
  });

  it("give an index no room that a page of text could have", () => {
    const entries = Array.from({ length: 30 }, (_, at) => `Barley harvest of kind ${at} (crop), ${at + 2}, 9`);
    const { ask, pages } = documentWith({
      8: ["# Barley harvest", "The barley harvest failed."],
      9: ["The barley harvest is late.", "The barley harvest is small."],
      30: entries,
    });
    const { passages } = ask("barley harvest", { terms: ["barley harvest"], budget: 12_000 });
    expect(passages.slice(0, 3).map(({ page }) => page)).toEqual([8, 9, 30]);
    expect(passages[2]?.text).not.toBe(pages[29]?.text);
  });

  it("start with five distinct pages", () => {
    const herds = Object.fromEntries(
      [2, 4, 6, 8, 10, 12].map((page) => [page, Array(30 - page).fill("The herd grew and the herd moved on.")]),
    );
    const { passages } = documentWith(herds).ask("herd");
    expect(new Set(passages.slice(0, 5).map(({ page }) => page)).size).toBe(5);
  });

  it.each([900, 20_000])("hold every line once when the limit is %i", (limit) => {
    const { ask, pages } = documentWith({ 20: balanceSheet });
    const { passages, total } = ask("total current liabilities", { limit });
    const lines = (all: ReadonlyArray<{ text: string }>) =>
      all
        .flatMap(({ text }) => text.split("\n"))
        .filter((line) => line !== "…")
        .sort();
    expect(lines(passages)).toEqual(lines(pages));
    expect(total).toBe(passages.length);
  });

  it.each([
    "Summarize this",
    "",
    "What are the main points of this report?",
    "Summarise the contract for a new manager",
  ])("sample the sections for %j", (task) => {
    const sections = {
      1: ["# Title"],
      5: ["# Soil"],
      10: ["# Water"],
      16: ["# Crops"],
      22: ["# Markets"],
      28: ["# Conclusion"],
    };
    const { passages, notes } = documentWith(sections).ask(task);
    expect(
      passages
        .slice(0, 6)
        .map(({ page }) => page!)
        .sort((a, b) => a - b),
    ).toEqual([1, 5, 10, 16, 22, 28]);
    expect(notes).toEqual([]);
  });

  it.each(["key", "Summarize the lock", "Summarize this in terms of the key lock"])("are a search for %j", (task) => {
    expect(documentWith({ 13: ["The key lock."] }).best(task).page).toBe(13);
  });

  it("are called samples when nothing matches", () => {
    const { passages, notes } = documentWith({}).ask("zebra migration");
    expect(notes).toEqual([NOTHING_MATCHED]);
    expect(passages.map(({ score }) => score)).toEqual(Array(40).fill(0));
  });
});
