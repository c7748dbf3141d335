// A small and a large input for each of the tools' arguments. No reader was tuned on them.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { loadPdfium, type OpenPdf } from "../../src/layers/documents/pdfium.ts";
import { assetPath } from "../../src/layers/node/package-files.ts";
import { illustratedPdf, pdfOf } from "../../test/support/documents.ts";
import { repository, writeFiles } from "../../test/support/scratch.ts";
import { seeded } from "../../test/support/seeded.ts";
import { many, times } from "../limits/inputs.ts";
import { benchFolder } from "../support/measure.ts";

/** The code is that of two of this project's dependencies. `calls` are two functions, of which the first leads to the second. */
export const SIZES = {
  small: { library: "htmlparser2", calls: ["onopentagend", "endOpenTag"], commits: 30, pages: 8, lines: 2000 },
  large: { library: "effect", calls: ["runSync", "runSyncExit"], commits: 3000, pages: 600, lines: 500_000 },
};
export type Size = (typeof SIZES)["small"];

const WORDS = "harbour pilot cargo tide berth crane ferry anchor channel quay customs vessel tonnage draught".split(
  " ",
);
const { int, pick } = seeded(1);
const sentence = (words: number) => many(words, () => pick(WORDS), " ");

const goTests = (lines: number, driver: string, ending: string) => {
  const name = (at: number) => `Test${WORDS[at % 14]}/${WORDS[(at >> 4) % 14]}_${WORDS[(at >> 8) % 14]}_${at}`;
  const test = (at: number) => `=== RUN   ${name(at)}\n--- PASS: ${name(at)} (0.0${int(9)}s)\n`;
  return `go: downloading example.org/driver v${driver}\n${many(lines / 2, test)}${ending}`;
};

const accessLine = (lines: number) => (at: number) => {
  const time = new Date(Date.UTC(2027, 2, 1, 8) + (at * 4 * 3_600_000) / lines).toISOString().slice(11, 19);
  const status = time.startsWith("09:41") ? 503 : 200;
  return `10.0.${int(9)}.${int(250)} - - [01/Mar/2027:${time} +0000] "GET /${pick(WORDS)}/${int(9999)} HTTP/1.1" ${status} ${int(9000)}\n`;
};

/** Every tenth commit changes `dues`, and the rest other files. */
function commitAll(cwd: string, commits: number) {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const commit = (at: number) => {
    const name = at % 10 === 0 ? "dues" : `${WORDS[at % 14]}${at % 100}`;
    const code = `export function ${name}(tons) {\n  return tons * ${at};\n}\n`;
    const author = `committer Bench <bench@example.org> ${1.7e9 + at * 600} +0000`;
    return `commit refs/heads/main\n${author}\n${data(sentence(5))}M 644 inline ${name}.js\n${data(code)}`;
  };
  execFileSync("git", ["init", "-qb", "main", cwd]);
  execFileSync("git", ["fast-import", "--quiet"], { cwd, input: many(commits, commit) });
  execFileSync("git", ["reset", "-q", "--hard"], { cwd });
}

/** The folder of one size's inputs, which are made once. */
export async function inputsOf(name: string, { library, commits, pages, lines }: Size) {
  const root = join(benchFolder("features"), name);
  if (existsSync(join(root, "history"))) return root;
  for (const copy of ["code", `package/node_modules/${library}`])
    for (const part of ["src", "package.json"])
      cpSync(join(repository, "node_modules", library, part), join(root, copy, part), { recursive: true });
  const failure = "--- FAIL: TestMooring (0.01s)\n    mooring_test.go:9: got 3 lines, want 4\nFAIL\n";
  const ship = (at: number) => ({ id: at, port: pick(WORDS), tons: int(90_000) });
  const pdfium = await loadPdfium(assetPath("pdfium.wasm"));
  const picture = (pdfium.open(pdfOf([times(12, () => sentence(8))])) as OpenPdf).render(1, 1400)!;
  writeFiles(join(root, "files"), {
    "figure.pdf": illustratedPdf(
      times(30, () => sentence(14)),
      { ...picture, height: 400 },
    ),
    "guide.pdf": pdfOf(times(pages, (page) => [`# Part ${page + 1}`, ...times(40, () => sentence(14))])),
    "notes.txt": `${many(lines, () => `${sentence(12)}\n`)}The lighthouse is lit at dusk.\n`,
    "good.log": goTests(lines, "1.4.0", "PASS\n"),
    "bad.log": goTests(lines, "1.5.0", failure),
    "access.log": many(lines, accessLine(lines)),
    "ships.csv": `id,port,tons\n${many(lines * 2, (at) => `${Object.values(ship(at)).join()}\n`)}`,
    "ships.json": JSON.stringify([...times(lines / 10, ship), { id: -1, port: "lighthouse" }], null, 1),
  });
  commitAll(join(root, "history"), commits);
  return root;
}
