import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { memoryMb } from "../../../bench/support/measure.ts";
import { docxOf, pdfFile, pdfOf, pdfStream } from "../../support/documents.ts";
import { scratch } from "../../support/scratch.ts";

const box = scratch();
let server: Awaited<ReturnType<typeof box.connect>>;
beforeAll(async () => void (server = await box.connect()));
afterAll(box.close);

const read = (name: string, content: string | Uint8Array) => {
  box.write({ [name]: content });
  return server.call("summarize_context", { task: "fee", file_paths: [name], use_model: false });
};
const textOf = async (name: string, content: string | Uint8Array) => (await read(name, content)).evidence[0].text;

const stream = (content: string, keys = "") => pdfStream(keys, content);
const FONTS = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>";
const page = (keys: string, resources = FONTS) =>
  `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << ${resources} >> ${keys} >>`;
const onePage = (content: string, { catalog = "", keys = "", more = [] as string[] } = {}) =>
  pdfFile([
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
    page(`/Contents 4 0 R ${keys}`),
    stream(`BT /F 10 Tf 40 700 Td ${content} ET`),
    ...more,
  ]);

it("parts an exponent or a footnote's mark from its number in a PDF", async () => {
  const raised = (text: string) => `/F 6 Tf 3 Ts (${text}) Tj /F 10 Tf 0 Ts`;
  const content = `(The fee is 1,250) Tj ${raised("2")} ( for 10) Tj ${raised("-6")} ( g in 2020-21.) Tj`;
  expect(await textOf("raised.pdf", onePage(content))).toBe("The fee is 1,250^2 for 10^-6 g in 2020-21.");
});

it("restores an underscore that TeX draws as a rule", async () => {
  const content = "[(fee) -450 (limit) -330 (is) -330 (nine)] TJ ET 54.6 700 3 0.4 re f BT";
  expect(await textOf("tex.pdf", onePage(content))).toBe("fee_limit is nine");
});

it("reads what was filled into a PDF's form or typed onto it, but no password", async () => {
  const more = [
    "/Widget /FT /Tx /T (f1) /TU (Monthly fee) /V (480 euros)",
    "/Widget /FT /Tx /T (unfilled)",
    "/Widget /FT /Tx /T (pin) /Ff 8192 /V (7731)",
    "/Widget /FT /Btn /T (agreed) /V /Yes /AS /Yes /AP << /N << /Yes 4 0 R >> >>",
    "/FreeText /Contents (Paid in May)",
    "/Text /Contents (Check the date)",
  ].map((keys) => `<< /Type /Annot /Rect [0 0 9 9] /Subtype ${keys} >>`);
  const fields = "5 0 R 6 0 R 7 0 R 8 0 R";
  const pdf = onePage("(Lease) Tj", {
    catalog: `/AcroForm << /Fields [${fields}] >>`,
    keys: `/Annots [${fields} 9 0 R 10 0 R]`,
    more,
  });
  expect(await textOf("form.pdf", pdf)).toBe(
    "Lease\nMonthly fee: 480 euros\nagreed: Yes\nPaid in May\nComment: Check the date",
  );
});

it("gives up on a page whose drawings multiply, in bounded memory, and reads the others", async () => {
  const next = (object: number) => `/XObject << /X ${object} 0 R >>`;
  const nested = Array.from({ length: 8 }, (_, at) =>
    stream(
      at < 7 ? "/X Do ".repeat(20) : "0 0 m 9 9 l S",
      `/Subtype /Form /BBox [0 0 9 9] /Resources << ${at < 7 ? next(8 + at) : ""} >>`,
    ),
  );
  const pdf = pdfFile([
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Count 2 /Kids [3 0 R 5 0 R] >>",
    page("/Contents 4 0 R", next(7)),
    stream("/X Do"),
    page("/Contents 6 0 R"),
    stream("BT /F 10 Tf 40 700 Td (The fee is nine.) Tj ET"),
    ...nested,
  ]);
  expect(await read("nested.pdf", pdf)).toMatchObject({ pdf: { failed_pages: [1] }, evidence: [{ page: 2 }] });
  if (process.platform === "linux") expect(memoryMb(server.pid)).toBeLessThan(300);
}, 60_000);

it("opens a gzipped PDF or DOCX", async () => {
  const pdf = gzipSync(pdfOf([["The fee is nine."]]));
  expect(await textOf("a.pdf.gz", pdf)).toBe("The fee is nine.");
  expect(await textOf("a.docx.gz", gzipSync(docxOf(["The fee is ten."])))).toBe("The fee is ten.");
  expect((await read("cut.pdf.gz", pdf.subarray(0, 60))).reason).toBe("cut.pdf.gz is a damaged gzip file.");
});

it.each([
  ["windows-1251", Buffer.from("cff0e8e2e5f2", "hex"), "Привет"],
  ["Shift_JIS", Buffer.from("93fa967b", "hex"), "日本"],
  ["gb2312", Buffer.from("Zürich"), "Zürich"],
  ["no-such-thing", Buffer.from("Zürich", "latin1"), "Zürich"],
])("reads HTML that declares %s", async (charset, bytes, text) => {
  const head = `<meta http-equiv="Content-Type" content="text/html; charset=${charset}"><p>`;
  expect(await textOf(`${charset}.html`, Buffer.concat([Buffer.from(head), bytes]))).toBe(text);
});

it.runIf(process.platform === "linux")("goes on when the processes that read documents have crashed", async () => {
  await Promise.all([read("first.pdf", pdfOf([["The fee is 1."]])), read("first.docx", docxOf(["The fee is 1."]))]);
  const readers = () => readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, "utf8").match(/\d+/g) ?? [];
  expect(readers()).not.toEqual([]);
  for (const pid of readers()) process.kill(Number(pid), "SIGKILL");
  await vi.waitUntil(() => readers().length === 0, 10_000);
  expect(await textOf("second.pdf", pdfOf([["The fee is 2."]], { padding: 5e6 }))).toBe("The fee is 2.");
  expect(await textOf("second.docx", docxOf(["The fee is 2."]))).toBe("The fee is 2.");
});
