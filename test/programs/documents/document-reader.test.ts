import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Evidence } from "../../../src/domain/reply/passage.ts";
import { docxOf, filler, pdfOf } from "../../support/documents.ts";
import { scratch } from "../../support/scratch.ts";

const statement = [
  "# Statements of Income",
  "(in millions)",
  "\t2023\t2022",
  "Net sales\t8,120\t7,345",
  "Cost of sales\t5,001\t4,870",
];
const report = Array.from({ length: 40 }, (_, at) => (at === 26 ? statement : at === 4 ? [] : filler(at, 30)));
const prices = [["Plan", "Price"], ...Array.from({ length: 90 }, (_, at) => [`plan${at}`, `${at} euros`])];
const guide = [
  "# Guide",
  ...filler(1, 60),
  "## Refunds",
  "A refund takes nine days in Zürich.",
  "## Other",
  ...filler(2, 60),
].join("\n");

const files = {
  "report.pdf": pdfOf(report),
  "scan.pdf": pdfOf([[], [], []]),
  "holed.pdf": pdfOf([["The herd grew."], null, ["The end."]]),
  "locked.pdf": pdfOf(report, { password: true }),
  "cut.pdf": pdfOf(report).subarray(0, 40),
  "empty.pdf": "",
  "terms.docx": docxOf(["# Terms", ...filler(1, 50), "# Refunds", "A refund takes <nine> days.", "# Prices", prices]),
  "fake.docx": "not an archive",
  "guide.md": guide,
  "windows.md": Buffer.from(`\uFEFF${guide.replaceAll("\n", "\r\n")}`, "utf16le"),
  "page.html": `<h1>Help</h1>\n${filler(1, 60)
    .map((line) => `<p>${line}</p>\n`)
    .join("")}<h2>Refunds</h2>\n<p>A refund takes <b>nine</b> days.</p>`,
  "app.html": "<script>const refundDays = 9</script>",
};

const box = scratch({ files });
let server: Awaited<ReturnType<typeof box.connect>>;
beforeAll(async () => void (server = await box.connect()));
afterAll(box.close);

const question = (file: string, task: string) => ({ task, file_paths: [file], use_model: false });
const ask = (file: string, task: string) => server.call("summarize_context", question(file, task));
const expand = (reply: { _meta: { request_id: string } }, range: object) =>
  server.call("expand", { request_id: reply._meta.request_id, ...range });

describe("a PDF", () => {
  it("is answered by page, with the row, its header and the pages that had no text", async () => {
    const reply = await ask("report.pdf", "What was the FY2023 COGS?");
    expect(reply.evidence[0]).toMatchObject({ path: "report.pdf", page: 27 });
    expect(reply.evidence[0].text).toMatch(/2023 \| 2022\n.*\nCost of sales \| 5,001 \| 4,870/);
    expect(reply.pdf).toEqual({ page_count: 40, empty_pages: [5] });
  });

  it("is expanded by page", async () => {
    const reply = await ask("report.pdf", "COGS");
    const { evidence } = await expand(reply, { path: "report.pdf", page: 3 });
    expect(evidence[0]).toMatchObject({ page: 3, text: expect.stringContaining("s2x0") });
    expect((await expand(reply, { path: "report.pdf", page: 41 })).reason).toBe(
      "report.pdf has no page 41: its last is 40.",
    );
  });

  it("gives the pages that `pages` names, whole and in order", async () => {
    const pages = (pages: string, file = "report.pdf") =>
      server.call("summarize_context", { file_paths: [file], pages, max_bytes: 9000, use_model: false });
    expect((await pages("27,2-3")).evidence).toMatchObject([
      { page: 27 },
      { page: 2, text: filler(1, 30).join("\n") },
      { page: 3 },
    ]);
    expect((await pages("1-9")).next).toMatch(/did not fit; expand with max_bytes/);
    expect((await pages("41")).reason).toBe("report.pdf has no page 41: its last is 40.");
    expect((await pages("5-3")).reason).toMatch(/Write pages as/);
    expect((await pages("1", "guide.md")).reason).toMatch(/has no pages/);
  });

  it("says so when it is all blank, or has a page that cannot be read", async () => {
    const scan = await ask("scan.pdf", "total");
    expect([scan.evidence, scan.uncertainties]).toEqual([undefined, [expect.stringMatching(/No text.*pages 1-3/)]]);
    expect(await ask("holed.pdf", "herd")).toMatchObject({
      pdf: { failed_pages: [2] },
      evidence: [{ page: 1 }, { page: 3 }],
    });
  });

  it("is read again when it changes", async () => {
    for (const count of ["seven", "eight"]) {
      box.write({ "herd.pdf": pdfOf([[`The herd has ${count} cows.`]]) });
      expect((await ask("herd.pdf", "herd")).evidence[0].text).toContain(count);
    }
  });

  it("can be cancelled, and read afterwards", async () => {
    box.write({ "long.pdf": pdfOf([...Array.from({ length: 300 }, (_, at) => filler(at, 40)), statement]) });
    const stop = new AbortController();
    const call = server.call("summarize_context", question("long.pdf", "COGS"), {
      signal: stop.signal,
      onprogress: () => stop.abort(),
    });
    await expect(call).rejects.toThrow();
    expect(await ask("long.pdf", "COGS")).toMatchObject({ pdf: { page_count: 301 }, evidence: [{ page: 301 }] });
  });

  it("is extracted once for each content, into a private file that may be damaged", async () => {
    await using own = scratch({ files: { "a.pdf": files["report.pdf"], "b.pdf": files["report.pdf"] } });
    const run = async (file: string) => (await own.cli(["ask", "--no-model", "COGS", file])).stdout;
    const folder = join(own.env.LAB_CACHE_DIR!, "documents");
    await run("a.pdf");
    const [entry] = readdirSync(folder).map((name) => join(folder, name));
    if (process.platform !== "win32") expect(statSync(entry!).mode & 0o777).toBe(0o600);

    writeFileSync(entry!, JSON.stringify([{ page: 1, text: "COGS from the cache", headings: [] }]));
    expect(await run("b.pdf")).toContain("from the cache");
    writeFileSync(entry!, '[{"page":1}]');
    expect(await run("b.pdf")).toContain("5,001");
  });
});

it.each([
  ["locked.pdf", "is encrypted"],
  ["cut.pdf", "is damaged"],
  ["empty.pdf", "is empty"],
  ["fake.docx", "is damaged"],
])("refuses %s, which %s", async (file, cause) => {
  expect(await ask(file, "total")).toMatchObject({
    status: "error",
    reason: expect.stringContaining(`${file} ${cause}`),
  });
});

it("locates a DOCX's text by heading and paragraph, and its rows by their columns", async () => {
  const reply = await ask("terms.docx", "How long does a refund take?");
  expect(reply.evidence[0]).toMatchObject({
    symbol: "Refunds",
    start: 52,
    end: 53,
    text: "Refunds\nA refund takes <nine> days.",
  });
  expect((await expand(reply, { path: "terms.docx", start: 53, end: 53 })).evidence[0].text).toContain("<nine>");
  const [row] = (await ask("terms.docx", "plan77")).evidence;
  expect(row).toMatchObject({
    symbol: "Prices",
    note: "columns: Plan | Price",
    text: expect.stringContaining("plan77 | 77 euros"),
  });
});

it.each(["guide.md", "windows.md"])("answers from %s at its own lines", async (file) => {
  const [first] = (await ask(file, "How long does a refund take?")).evidence;
  expect(first).toEqual({
    path: file,
    start: 62,
    end: 63,
    symbol: "Guide > Refunds",
    text: "## Refunds\nA refund takes nine days in Zürich.",
  });
});

it("answers from HTML without its tags, and from its source if it shows nothing", async () => {
  const [first] = (await ask("page.html", "refund")).evidence;
  expect(first).toMatchObject({ start: 62, end: 63, text: "Refunds\nA refund takes nine days." });
  expect((await ask("app.html", "refund")).evidence[0].text).toContain("refundDays");
});

it("reads text that is passed under a PDF's name as text", async () => {
  const reply = await server.call("summarize_context", {
    task: "herd",
    files: [{ path: "x.pdf", content: "The herd grew." }],
    use_model: false,
  });
  expect(reply.evidence).toMatchObject([{ path: "x.pdf", text: "The herd grew." }]);
});

it("searches JSON past the limit as plain lines, and says so", async () => {
  const record = `${JSON.stringify({ text: filler(1, 6) })},`;
  box.write({ "big.json": `[${record.repeat(22_000)}{"needle": 42}` });
  const reply = await ask("big.json", "needle");
  expect(reply.evidence.map(({ text }: Evidence) => text).join()).toContain('"needle": 42');
  expect(reply.uncertainties).toEqual([expect.stringContaining("plain lines")]);
});
