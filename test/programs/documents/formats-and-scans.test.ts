// The fixtures were saved by python-docx and python-pptx, and converted by LibreOffice.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decode, encode } from "fast-png";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Evidence } from "../../../src/domain/reply/passage.ts";
import { loadPdfium, type OpenPdf } from "../../../src/layers/documents/pdfium.ts";
import { filler, greyOf, illustratedPdf, pdfOf, scanOf } from "../../support/documents.ts";
import { scratch } from "../../support/scratch.ts";

const fixture = (name: string) => readFileSync(join(import.meta.dirname, "fixtures", name));
const pdfium = await loadPdfium("dist/assets/pdfium.wasm");
const pictureOf = (lines: string[]) => (pdfium.open(pdfOf([lines])) as OpenPdf).render(1, 1800)!;
const ledger = pictureOf(["Item\tDebit\tCredit\tBalance", "Rent\t900\t\t1500", "Transfer\t\t120\t1620"]);
const letter = pictureOf(["The herd has grown to seventy cows."]);

const terminal = pictureOf(["$ cat settings", "DB_HOST=db.internal", "DB_PASSWORD=hunter2Xk9pq"]);
const screenshot = {
  ...terminal,
  height: 200,
  pixels: terminal.pixels.slice(0, 200 * terminal.width * 4).map((shade) => 230 - shade * 0.8),
};

const schema = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const things = ["order", "invoice", "refund", "parcel", "user", "coupon"];
const api = {
  openapi: "3.1.0",
  paths: Object.fromEntries(
    things.map((thing) => [
      `/${thing}`,
      {
        delete: {
          summary: `Cancel one ${thing}`,
          description: filler(1, 9).join(" "),
          responses: { 200: schema(thing) },
        },
      },
    ]),
  ),
  components: {
    schemas: {
      ...Object.fromEntries(
        things.map((thing) => [thing, { type: "object", properties: { total: schema("Money"), self: schema(thing) } }]),
      ),
      Money: { type: "integer", format: "cents" },
    },
  },
};

const box = scratch({
  files: {
    ...Object.fromEntries(["deck.pptx", "deck.odp", "terms.docx", "terms.odt"].map((name) => [name, fixture(name)])),
    "scan.pdf": scanOf([letter, ledger]),
    "letter.png": encode({ ...letter, data: greyOf(letter.pixels), channels: 1 }),
    "cut.png": "not a picture",
    "keys.pdf": pdfOf([["A chart."], ["password=hunter2Xk9pq"]]),
    "guide.pdf": illustratedPdf(filler(1, 3), screenshot),
    "api.json": JSON.stringify(api, null, 2),
    "api.min.json": JSON.stringify(api),
    "mail.eml": `From: a@example.org\r\nSubject: =?utf-8?q?Geb=C3=BChr?=\r\nContent-Transfer-Encoding: base64\r\n\r\n${btoa("The fee is 14.")}`,
    "old.doc": Buffer.from("d0cf11e0a1b11ae10000", "hex"),
    "old.rtf": "{\\rtf1 The fee}",
    "plain.doc": "The fee is 14.",
    "gbk.txt": Buffer.from("2f2f20bcc6cbe3cdcbbfeebdf0b6ee", "hex"),
  },
});
let server: Awaited<ReturnType<typeof box.connect>>;
beforeAll(async () => void (server = await box.connect()));
afterAll(box.close);

const ask = (file: string, task: string, on = server) =>
  on.call("summarize_context", { task, file_paths: [file], use_model: false });
const textOf = async (file: string, task = "summarize") =>
  (await ask(file, task)).evidence.map(({ text }: Evidence) => text).join("\n");

it.each(["deck.pptx", "deck.odp"])("reads the slides of %s, with their notes and tables", async (file) => {
  expect((await ask(file, "launch")).evidence[0]).toMatchObject({
    page: 1,
    text: expect.stringContaining("Notes: Launch slips"),
  });
  expect(await textOf(file)).toContain("Plan | Monthly | Yearly\nBasic | 10 | 100\nTeam | | 90");
});

it("gives the figures of a slide's chart", async () => {
  expect(await textOf("deck.pptx")).toContain("| North | South\nQ1 | 3 |\nQ2 | 4.5 | 7");
});

it.each(["terms.docx", "terms.odt"])("reads the header, comment and table of %s", async (file) => {
  expect((await ask(file, "KX-4471")).evidence[0]).toMatchObject({
    symbol: "Page header",
    text: "Contract number KX-4471",
  });
  const text = await textOf(file);
  for (const part of ["Ann: Should be 60", "10^3", "x | | z", "Draft"]) expect(text).toContain(part);
});

it("decodes a mail", async () => {
  expect(await textOf("mail.eml")).toBe("From: a@example.org\nSubject: Gebühr\nThe fee is 14.");
});

it("refuses another format by its name, with the way out, unless the file is plain text", async () => {
  expect((await ask("old.doc", "fee")).reason).toMatch(/Word 97.*Save it as DOCX/);
  expect((await ask("old.rtf", "fee")).reason).toMatch(/RTF.*Save it as DOCX/);
  expect(await textOf("plain.doc")).toBe("The fee is 14.");
});

it("reads GBK, and says that it guessed", async () => {
  expect(await ask("gbk.txt", "退款")).toMatchObject({
    evidence: [{ text: "// 计算退款金额" }],
    uncertainties: [expect.stringContaining("gb18030")],
  });
});

it.each(["api.json", "api.min.json"])("quotes a whole record of %s, and follows its $refs", async (file) => {
  const { evidence } = await ask(file, "cancel refund");
  expect(evidence.slice(0, 3).map(({ symbol }: Evidence) => symbol)).toEqual([
    '$.paths["/refund"].delete',
    "$.components.schemas.refund",
    "$.components.schemas.Money",
  ]);
  expect(JSON.parse(`{${evidence[0].text}}`)).toEqual(api.paths["/refund"]);
});

describe("OCR", () => {
  it("answers from what is done, goes on, and keeps each page for the next process", async () => {
    box.write({ "hasty.toml": "wait_seconds = 0.01" });
    const hasty = () => box.connect({ env: { LAB_CONFIG: "hasty.toml" } });
    const first = await hasty();
    expect((await ask("scan.pdf", "transfer", first)).pdf.pending_pages).toEqual([1, 2]);
    await expect
      .poll(async () => (await ask("scan.pdf", "transfer", first)).pdf.ocr_pages, { timeout: 100_000, interval: 300 })
      .toEqual([1, 2]);
    await first.close();
    expect((await ask("scan.pdf", "transfer", await hasty())).evidence[0]).toMatchObject({
      page: 2,
      note: "OCR",
      text: expect.stringContaining("Transfer | | 120 | 1620"),
    });
  }, 120_000);

  it("reads a PNG, and refuses a damaged one", async () => {
    expect(await textOf("letter.png", "herd")).toBe("The herd has grown to seventy cows.");
    expect((await ask("cut.png", "herd")).reason).toMatch(/cut.png is damaged/);
  }, 60_000);
});

it("names what is wrong with a language's data or a vocabulary, and uses a good vocabulary", async () => {
  box.write({
    "own.toml": '[documents]\nocr_languages = ["plain.doc"]\nvocabulary = "words.txt"',
    "words.txt": "# Ours\nkine | cattle = herd",
    "farm.pdf": pdfOf([filler(1, 30), ["The herd grew."]]),
  });
  const own = await box.connect({ env: { LAB_CONFIG: "own.toml" } });
  expect((await ask("letter.png", "herd", own)).reason).toMatch(/plain.doc is not Tesseract's language data/);
  expect((await ask("farm.pdf", "cattle", own)).evidence[0].page).toBe(2);
  box.write({ "words.txt": "kine\n" });
  const { stderr } = await box.cli(["ask", "--no-model", "cattle", "farm.pdf"], { env: { LAB_CONFIG: "own.toml" } });
  expect(stderr).toMatch(/Line 1 of .*words.txt/);
}, 60_000);

it("shows a page as an image, unless it holds a secret", async () => {
  const { request_id } = (await ask("keys.pdf", "chart"))._meta;
  const { content } = await server.client.callTool({ name: "expand", arguments: { request_id, page: 1, image: true } });
  const [text, image] = content as [{ text: string }, { mimeType: string; data: string }];
  expect([text.text.length < 200, image.mimeType]).toEqual([true, "image/png"]);
  expect(decode(Buffer.from(image.data, "base64")).height).toBe(1400);
  expect((await server.call("expand", { request_id, page: 2, image: true })).reason).toMatch(/has a secret on page 2/);
}, 60_000);

it("refuses the image of a page of text that has a secret in a dark screenshot", async () => {
  const { _meta, pdf } = await ask("guide.pdf", "lorem");
  expect(pdf.ocr_pages).toBeUndefined();
  const reply = await server.call("expand", { request_id: _meta.request_id, page: 1, image: true });
  expect(reply.reason).toMatch(/has a secret on page 1/);
}, 60_000);

it("answers from a large folder by a file's name and its words, and names what it did not read", async () => {
  const leases = Array.from({ length: 70 }, (_, at) => [
    `leases/tenant${at}.pdf`,
    pdfOf([filler(at, 4), [`The notice period is ${at + 100} days.`]]),
  ]);
  box.write({
    ...Object.fromEntries(leases),
    "leases/tour.mp4": "\0",
    "leases/cut.pdf": "%PDF",
    "leases/old.rtf": "{\\rtf1 a}",
  });
  const { evidence, not_read } = await ask("leases", "notice period of tenant57");
  expect(evidence[0]).toMatchObject({ path: "leases/tenant57.pdf", page: 2, text: "The notice period is 157 days." });
  expect(not_read).toMatchObject([
    { files: ["leases/tour.mp4"], reason: expect.stringContaining("binary") },
    { files: ["leases/old.rtf"], reason: expect.stringContaining("RTF") },
    { files: ["leases/cut.pdf"], reason: expect.stringContaining("damaged") },
  ]);
});
