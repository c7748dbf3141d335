import { describe, expect, it } from "vitest";
import { headerOf } from "../../../src/domain/documents/page-excerpt.ts";
import { asOneDocument, coverageOf } from "../../../src/domain/documents/pdf-document.ts";
import { failedPage, pageOf } from "../../../src/domain/documents/pdf-page.ts";
import type { Run } from "../../../src/domain/documents/page-layout.ts";
import { seeded } from "../../support/seeded.ts";
import { finished } from "../../../src/domain/work/work.ts";
import { filler } from "../../support/documents.ts";

const set = (text: string, y: number, { x = 0, size = 10, bold = false } = {}): Run => ({
  text,
  left: x,
  right: x + text.length * 5,
  y: -y,
  size,
  bold,
});
const body = filler(1, 4).map((line, at) => set(line, 500 - at * 12));

/** Rows whose cells are parted by commas, with the figures set to the right. */
const table = (rows: string[], top = 700) =>
  rows.flatMap((row, line) =>
    row
      .split(",")
      .flatMap((cell, at) => (cell ? set(cell, top - line * 14, { x: at && 120 + at * 80 - cell.length * 5 }) : [])),
  );
const documentOf = (...pages: Run[][]) => finished(asOneDocument(pages.map((runs, at) => pageOf(at + 1, runs))));
const LEDGER = ["Item,Debit,Credit,Balance", "Rent,900,,1500", "Transfer,,120,1620"];

describe("a table", () => {
  const quoted = "Item | Debit | Credit | Balance\nRent | 900 | | 1500\nTransfer | | 120 | 1620";

  it("keeps each value under its header", () => {
    expect(pageOf(1, table(LEDGER))).toMatchObject({ text: quoted, tables: [{ head: 0, body: 1, to: 2 }] });
  });

  it("is the same when its figures are drawn last", () => {
    const runs = table(LEDGER);
    const isLate = ({ text }: Run) => /^\d/.test(text);
    expect(pageOf(1, [...runs.filter((run) => !isLate(run)), ...runs.filter(isLate)]).text).toBe(quoted);
  });

  it("is the same when each letter comes alone", () => {
    const letters = table(LEDGER).flatMap((run) =>
      Array.from(run.text, (text, at) => set(text, -run.y, { x: run.left + at * 5 })),
    );
    expect(pageOf(1, letters).text).toBe(quoted);
  });

  it("has a figure whole that wraps in its column", () => {
    const row = [
      set("Fee", 658),
      set("1,130.6", 664, { x: 165 }),
      set("0", 652, { x: 195 }),
      set("489", 658, { x: 345 }),
    ];
    expect(pageOf(1, [...table(LEDGER), ...row]).text).toBe(`${quoted}\nFee | 1,130.60 | | 489`);
  });

  it("keeps its header and its empty column on the next page", () => {
    const [first, second] = documentOf(table(LEDGER), table(["Refund,,30,1650", "Interest,,2,1652"]));
    expect(first?.tables).toMatchObject([{ continues: true }]);
    expect(second).toMatchObject({
      text: "Refund | | 30 | 1650\nInterest | | 2 | 1652",
      tables: [{ began: { page: 1, header: ["Item | Debit | Credit | Balance"] } }],
    });
  });

  it("does not go on into another that has a title of its own", () => {
    const [first] = documentOf(table(LEDGER), [set("Savings account", 720), ...table(LEDGER)]);
    expect(first?.tables?.[0]?.continues).toBeUndefined();
  });

  it("does not part a field's name from its value, which must be masked", () => {
    expect(pageOf(1, table(["User:,ann", "Password:,hunter2"])).text).toBe("User: ann\nPassword: hunter2");
  });
});

it("reads columns of prose one after the other, though they are drawn across the page", () => {
  const line = (side: string, at: number) => `and the ${side} column has its line ${at} of prose`;
  const runs = [0, 1, 2, 3, 4].flatMap((at) => [
    set(line("left", at), 700 - at * 12),
    set(line("right", at), 700 - at * 12, { x: 300 }),
  ]);
  expect(pageOf(1, runs).text.match(/left|right/g)).toEqual([...Array(5).fill("left"), ...Array(5).fill("right")]);
});

it("finds the printed numbers of pages, and the lines that they repeat", () => {
  const pages = documentOf(
    ...[0, 1, 2, 3].map((at) => [
      set("Acme, confidential", 780),
      set(`Text of kind ${"abcd"[at]}.`, 700),
      set(`Page ${at + 7} of 40`, 20),
    ]),
  );
  expect(pages[1]).toMatchObject({ label: "8", stamps: [0, 2] });
});

it("reads any scatter of words without losing one", () => {
  const { int, pick, list } = seeded(5);
  for (let round = 0; round < 200; round++) {
    const page = () =>
      list(40, () =>
        set(pick(["Total", "12", "$", "3.5", "(7)", "of the year", "Cash:"]), int(12) * 12, {
          x: int(8) * 60,
          size: pick([8, 10, 14]),
        }),
      );
    const pages = [page(), page()];
    const letters = (text: string) => text.replace(/[\s|]/g, "").split("").sort().join("");
    expect(documentOf(...pages).map(({ text }) => letters(text))).toEqual(
      pages.map((runs) => letters(runs.map(({ text }) => text).join(""))),
    );
  }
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

it("makes all spaces plain", () => {
  expect(pageOf(1, [set("depreciation\u00a0of  assets", 700)]).text).toBe("depreciation of assets");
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
  const [, , third, fourth] = finished(asOneDocument(pages));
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
