import { Result } from "effect";
import { expect, it } from "vitest";
import { selectFrom } from "../../../src/domain/documents/document-selection.ts";
import { inkOf } from "../../../src/domain/documents/ink.ts";
import { outlineOf, withRecords } from "../../../src/domain/documents/json-records.ts";
import { readJson } from "../../../src/domain/documents/json.ts";
import { readMail } from "../../../src/domain/documents/mail.ts";
import { parsePages } from "../../../src/domain/documents/named-pages.ts";
import { rank } from "../../../src/domain/documents/ranking.ts";
import { scannedPageOf } from "../../../src/domain/documents/scanned-page.ts";
import { faultyLineOf, vocabularyOf } from "../../../src/domain/documents/vocabulary.ts";
import { indexOf } from "../../../src/domain/documents/word-index.ts";
import { finished } from "../../../src/domain/work/work.ts";
import { loadPdfium, type OpenPdf } from "../../../src/layers/documents/pdfium.ts";
import { filler, partsOf, pdfFile, pdfOf, pdfStream } from "../../support/documents.ts";
import { anyJson, damaged, seeded, soupOf } from "../../support/seeded.ts";

const pdfium = await loadPdfium("dist/assets/pdfium.wasm");
const LETTER = "50 95 m 55 105 l 60 95 l 58 95 l 55 101 l 52 95 l h f";
const query = { task: "the fee", terms: [], limit: 40, budget: 2600 };

it("any `pages` is refused, or names pages of the file, each once", () => {
  const random = seeded(1);
  for (let round = 0; round < 3000; round++) {
    const text = soupOf(random, 6, ["1", "2", "0", "-", "–", ",", ",", " ", " ".repeat(40), "x", "9".repeat(30)]);
    const pages = Result.getOrUndefined(parsePages(text, 20));
    if (!pages) continue;
    expect(text).not.toContain("x");
    expect(pages).toEqual([...new Set(pages)].filter((page) => page >= 1 && page <= 20));
    expect(pages).toEqual(Result.getOrUndefined(parsePages(text.replaceAll(" ", ""), 20)));
  }
});

it("a list of pages is read to its end", () =>
  expect(parsePages(`${"1,".repeat(2000)}2`, 20)).toEqual(Result.succeed([1, 2])));

it("the records of any JSON stand at their lines, wherever its references lead", () => {
  const random = seeded(2);
  const keys = ["a", "fee", "$ref", "$ref", "a/b", "~", "__proto__", ""];
  const strings = ["#", "#/a", "#/fee/0", "#/a~1b", "#/%", "#/a/%E0", "b.json#/a", "the fee\n", '"', "😀"];
  for (let round = 0; round < 200; round++) {
    const text = JSON.stringify(
      Object.fromEntries(keys.map((key) => [key, anyJson(random, keys, strings)])),
      null,
      random.int(3),
    );
    const index = finished(indexOf(partsOf(readJson, text)));
    const [chosen, ranked] = [finished(selectFrom(index, "a.json", query)), finished(rank(index, query, ""))];
    const { passages } = withRecords(chosen, ranked, outlineOf(text)!, query);
    for (const { start = 0, end, text: quote } of passages.slice(0, passages.length - chosen.passages.length)) {
      const source = text.split("\n").slice(start - 1, end);
      expect(source.join("").replace(/\s/g, "")).toContain(quote.replace(/\s/g, ""));
    }
  }
});

it("a damaged mail gives well-formed text", async () => {
  const mail = [
    "From: =?utf-8?b?SsO8cmdlbg==?= <a@example.org>\nTo: Team: b@example.org, c@example.org;\nSubject: =?latin1?q?Geb=FChr?=",
    "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=shift_jis",
    "Content-Transfer-Encoding: quoted-printable\n\n<table><tr><td>The fee =82=A0</td></tr></table>\n--b",
    "Content-Type: message/rfc822\n\nSubject: inner\n\nIt is 14.\n--b\nContent-Disposition: attachment; filename*=utf-8''%E2%82%AC",
    "Content-Transfer-Encoding: base64\n\nAAEC\n--b--\n",
  ].join("\n");
  const random = seeded(3);
  for (let round = 0; round < 200; round++) {
    const text = (await readMail(damaged(random, Buffer.from(mail)))).map((part) => part.text).join("\n");
    expect([text.isWellFormed(), text.includes("undefined"), text.length < mail.length * 2]).toEqual([
      true,
      false,
      true,
    ]);
  }
});

it("a damaged PDF is refused, or each of its pages is read or marked", () => {
  const whole = pdfOf([["# Fees", "Item\t2026\t2027", "Rent\t900\t950"], filler(1, 2)]);
  const random = seeded(4);
  for (let round = 0; round < 200; round++) {
    const pdf = pdfium.open(damaged(random, whole));
    if (typeof pdf === "string") continue;
    for (let page = 1; page <= Math.min(3, pdf.pageCount); page++) {
      const { text, problem } = pdf.readPage(page);
      expect([text.isWellFormed(), text !== "" || problem !== undefined]).toEqual([true, true]);
    }
    pdf.close();
  }
});

it("any boxes that OCR reports make a page with all their words", () => {
  const { int, list, pick } = seeded(5);
  const box = (x0 = int(2000), y0 = int(2000)) => ({ x0, y0, x1: x0 + pick([0, 30, 900]), y1: y0 + int(40) });
  for (let round = 0; round < 200; round++) {
    let words = 0;
    const line = () => ({
      confidence: 90,
      baseline: box(),
      rowAttributes: { rowHeight: pick([0, 20, 22, 90]) },
      words: list(4, () => ({ text: `w${words++}x`, confidence: 90, bbox: box() })),
    });
    const { text } = scannedPageOf(
      1,
      list(4, () => list(5, line)),
      0.33,
    );
    expect(new Set(text.match(/w\d+x/g)).size).toBe(words);
  }
});

it("a mark is dark, and its ground white, in a picture of any size and shades", () => {
  const { int, pick } = seeded(6);
  for (let round = 0; round < 50; round++) {
    const [width, height, ground] = [9 + int(70), 9 + int(70), pick([0, 40, 215, 255])];
    const [grey, mark] = [new Uint8Array(width * height).fill(ground), int(width * height)];
    grey[mark] = 255 - ground;
    expect(inkOf({ width, height, grey }).grey).toEqual(grey.map((_, at) => (at === mark ? 0 : 255)));
  }
});

it.each([
  ["a rule and a bar", "", "0 9 m 600 9 l S 50 50 90 300 re f", []],
  ["a letter drawn as a shape", "", LETTER, [0.9]],
  ["the same on a page that is upside down", "/Rotate 180", LETTER, [0.1]],
  ["the same on a cropped page", "/CropBox [0 50 600 150]", LETTER, [0.5]],
  ["a stamp", "/Annots [<< /Subtype /Stamp /Rect [0 0 9 9] >>]", "", [0.5]],
])("OCR is sent to the right band of a page with %s", (_, keys, content, middles) => {
  const pdf = pdfium.open(
    pdfFile([
      "<< /Type /Catalog /Pages 2 0 R >>",
      "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 1000] /Contents 4 0 R ${keys} >>`,
      pdfStream("", content),
    ]),
  ) as OpenPdf;
  expect(pdf.pictured(1).map(({ top, bottom }) => (top + bottom) / 2)).toEqual(
    middles.map((each) => expect.closeTo(each)),
  );
});

it("any vocabulary that has no faulty line can be searched with", () => {
  const random = seeded(7);
  const index = finished(indexOf([{ text: "The fee is a charge.", headings: [] }]));
  const side = () => soupOf(random, 5, ["fee", "charge", " ", "|", "@a", ";", "#", "(", "é", "\\"]);
  for (let round = 0; round < 500; round++) {
    const text = random.list(4, () => `${side()}=${side()}`).join(random.pick(["\n", "\r\n", "\r"]));
    if (faultyLineOf(text) !== undefined) continue;
    const { passages } = finished(selectFrom(index, "a.md", { ...query, vocabulary: vocabularyOf(text) }));
    expect(passages[0]?.score, text).toBeGreaterThan(0);
  }
});
