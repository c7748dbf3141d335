import { expect, it } from "vitest";
import { headerOf } from "../../../src/domain/documents/page-excerpt.ts";
import { coverageOf, withSections } from "../../../src/domain/documents/pdf-document.ts";
import { failedPage, pageOf, type SetLine } from "../../../src/domain/documents/pdf-page.ts";
import { finished } from "../../../src/domain/work/work.ts";
import { filler } from "../../support/documents.ts";

const set = (text: string, y: number, { x = 0, size = 10, bold = false } = {}): SetLine => ({
  text,
  first: { x, y, size, bold },
  last: { x: x + text.length * 5, y, size, bold },
});
const body = filler(1, 4).map((line, at) => set(line, 500 - at * 12));

it("joins what stands on one baseline, and not two columns", () => {
  const lines = [
    set("Revenue", 700),
    set("12 14", 701, { x: 300 }),
    set("Costs", 688),
    set("Second column", 750, { x: 300 }),
  ];
  expect(pageOf(1, lines).text).toBe("Revenue 12 14\nCosts\nSecond column");
});

it("finds headings by size, weight and capitals, and not in a bold row", () => {
  const lines = [
    set("Large", 700, { size: 16 }),
    set("Bold", 680, { bold: true }),
    set("CAPITALS", 660),
    set("Total 12 14", 640, { bold: true }),
  ];
  expect(pageOf(1, [...lines, ...body]).headings.map(({ line }) => line)).toEqual([0, 1, 2]);
});

it("restores a hyphen at a line's end, and plain spaces", () => {
  expect(pageOf(1, [set("depreci\uFFFEation\u00a0of  assets", 700)]).text).toBe("depreci-\nation of assets");
});

it("reports blank, garbled and failed pages apart", () => {
  const pages = [
    pageOf(1, body),
    pageOf(2, []),
    pageOf(3, []),
    pageOf(4, [set("\u0003\u0011a\u0014\u0005", 9)]),
    failedPage(5),
  ];
  expect(coverageOf(pages)).toEqual({
    facts: { pdf: { page_count: 5, empty_pages: [2, 3, 4], failed_pages: [5] } },
    notes: [
      expect.stringMatching(/^No text.*pages 2-3\.$/),
      expect.stringMatching(/^Unreadable.*page 4\.$/),
      "Could not be read: page 5.",
    ],
  });
});

it("carries a heading over to the next page, and takes a running head for text", () => {
  const pages = Array.from({ length: 8 }, (_, at) =>
    pageOf(at + 1, [
      set(`ACME REPORT ${at + 1}`, 780),
      ...body,
      ...(at === 2 ? [set("Leases", 400, { size: 14 })] : []),
    ]),
  );
  const [, , third, fourth] = finished(withSections(pages));
  expect(third?.headings).toHaveLength(1);
  expect(fourth).toMatchObject({ symbol: "Leases", headings: [] });
});

it("finds a row's header by its years, or else above the rows", () => {
  const statement = [
    "(in millions)",
    "Year ended June 30,",
    "2023 2022",
    "Assets:",
    "Cash $ 5 $ 4",
    "Debts:",
    "Loans (3) —  2",
  ];
  expect(headerOf(statement, 6).toSorted((a, b) => a - b)).toEqual([0, 1, 2]);
  expect(headerOf([...filler(1, 1), "Method Recall F1", "Ours 71.0% 0.8", "Theirs 60.2% 0.7"], 3)).toEqual([1]);
});
