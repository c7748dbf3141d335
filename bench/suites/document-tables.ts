import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cellsOf } from "../../src/domain/documents/part.ts";
import { asOneDocument } from "../../src/domain/documents/pdf-document.ts";
import { finished } from "../../src/domain/work/work.ts";
import { loadPdfium, type OpenPdf } from "../../src/layers/documents/pdfium.ts";
import { assetPath } from "../../src/layers/node/package-files.ts";
import { launchBrowser } from "../../test/support/browser.ts";
import { seeded } from "../../test/support/seeded.ts";
import { benchFolder, printTable } from "../support/measure.ts";

/** The rules were tuned on seeds 1 to 4. */
const SEED = Number(process.env.SEED ?? 5);
const TABLES = 30;
const WORDS = "north steel paid annual lease harbour freight copper audit winter office credit spare licence".split(
  " ",
);
const NAMES =
  "Debit,Credit,Balance,Qty,Unit price,Status,Owner,Due date,Net amount,Share,Region,Remarks,2022,2023".split(",");

/** Tables with empty and wrapped cells, in several fonts and alignments. One in six runs over the page. */
function tablesOf(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const phrase = (most: number) => Array.from({ length: 1 + int(most) }, () => pick(WORDS)).join(" ");
  const figures = [
    () => `${int(900)}`,
    () => (int(900_000) / 100).toLocaleString("en", { minimumFractionDigits: 2 }),
    () => `$${int(90_000).toLocaleString("en")}`,
    () => `${int(999) / 10}%`,
  ];
  const texts = [() => phrase(1), () => phrase(3), () => phrase(9), () => `2024-0${1 + int(9)}-1${int(9)}`];
  return Array.from({ length: TABLES }, (_, id) => {
    const first = int(NAMES.length);
    const columns = Array.from({ length: 2 + int(4) }, (_, at) => {
      const isFigure = chance(0.65);
      const align = isFigure ? pick(["right", "right", "center", "left"]) : pick(["left", "left", "center"]);
      return {
        name: NAMES[(first + at) % NAMES.length]!,
        make: pick(isFigure ? figures : texts),
        align,
        empty: pick([0, 0, 0.2, 0.5]),
      };
    });
    const rows = Array.from({ length: id % 6 === 5 ? 70 : 3 + int(12) }, (_, row) => [
      `T${id}R${row} ${phrase(2)}`,
      ...columns.map(({ make, empty }) => (chance(empty) ? "" : make())),
    ]);
    const [font, size] = [pick(["Liberation Serif", "Liberation Sans", "DejaVu Sans"]), pick([9, 10, 11])];
    const [aligns, headerAlign] = [
      ["left", ...columns.map(({ align }) => align)],
      pick([undefined, undefined, "center", "left"]),
    ];
    const header = ["Item", ...columns.map(({ name }) => name)];
    const line = (tag: string, cells: string[], align?: string) =>
      `<tr>${cells.map((cell, at) => `<${tag} align="${align ?? aligns[at]}" sdnum="1033;0;@"><font face="${font}" style="font-size:${size}pt">${cell}</font></${tag}>`).join("")}</tr>`;
    const head = line(chance(0.8) ? "th" : "td", header, headerAlign);
    const html = `<h3>Schedule ${id}</h3><p>The entries below were checked against the ledger.</p>
      <table border="${int(2)}" cellspacing="0" cellpadding="${pick([3, 5, 8])}" ${chance(0.5) ? 'width="100%"' : ""}>
      ${chance(0.5) ? `<thead>${head}</thead>` : head}${rows.map((row) => line("td", row)).join("")}</table>`;
    return { header, rows, html };
  });
}

const office = (folder: string, ...args: string[]) =>
  execFileSync(
    "soffice",
    [`-env:UserInstallation=${pathToFileURL(join(folder, "profile")).href}`, "--headless", ...args],
    {
      cwd: folder,
      stdio: "ignore",
    },
  );

const PRINTERS: Record<string, (folder: string) => unknown> = {
  async Chromium(folder) {
    await using browser = await launchBrowser();
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(folder, "tables.html")).href);
    await page.pdf({ path: join(folder, "tables.pdf"), margin: { top: 60, bottom: 60, left: 50, right: 50 } });
  },
  "LibreOffice Writer": (folder) =>
    office(folder, "--infilter=HTML (StarWriter)", "--convert-to", "pdf", "tables.html"),
};

const squeezed = (text = "") => text.replace(/\s/g, "");

/** Prints tables with real programs, reads them back, and counts the cells that are whole, in their row and under their header. */
export default async function documentTables() {
  const tables = tablesOf(SEED);
  const pdfium = await loadPdfium(assetPath("pdfium.wasm"));
  const results = [];
  for (const [program, print] of Object.entries(PRINTERS)) {
    const folder = join(benchFolder("printed-tables"), `${squeezed(program)}-${SEED}`);
    if (!existsSync(join(folder, "tables.pdf"))) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(
        join(folder, "tables.html"),
        `<!doctype html><meta charset="utf-8">${tables.map(({ html }) => html).join("")}`,
      );
      await print(folder);
    }
    const pdf = pdfium.open(readFileSync(join(folder, "tables.pdf"))) as OpenPdf;
    const pages = finished(asOneDocument(Array.from({ length: pdf.pageCount }, (_, at) => pdf.readPage(at + 1))));
    const read = pages.flatMap(({ text, tables: found = [] }) => {
      const lines = text.split("\n");
      return found.flatMap(({ head, body, to, began }) => {
        const header = (began?.header ?? lines.slice(head, body)).map(cellsOf);
        const nameOf = (column: number) => squeezed(header.map((cells) => cells[column]).join(""));
        return lines.slice(body, to + 1).map((line) => ({ line, cells: cellsOf(line), nameOf }));
      });
    });
    const verdicts = tables.flatMap(({ header, rows }) =>
      rows.flatMap(([label = "", ...cells]) => {
        const row = read.find(({ line }) => `${line} `.includes(`${label.split(" ")[0]} `));
        const isRight = (cell: string, at: number) =>
          row?.cells.some(
            (own, column) => squeezed(own) === squeezed(cell) && row.nameOf(column) === squeezed(header[at + 1]),
          );
        return cells.flatMap((cell, at) => (cell === "" ? [] : [{ label, isRight: isRight(cell, at) }]));
      }),
    );
    const right = verdicts.filter(({ isRight }) => isRight).length;
    results.push({ "printed by": program, cells: verdicts.length, "under the right header": right / verdicts.length });
  }
  printTable(results);
}
