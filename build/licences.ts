import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/;

/** Packages that reach dist by another way than the main bundle: the page's script, and assets. */
const ALSO_SHIPPED = ["jschardet", "tesseract.js-core", "@tesseract.js-data/eng", "preact", "@vscode/tree-sitter-wasm"];

const notice = (folder: string) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /licen[cs]e|notice|copying/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return [`===== ${name} ${version} (${license}) =====`, ...texts].join("\n\n");
};

/** dist/THIRD-PARTY-LICENCES.txt: the licence of every package that has code in the bundle. */
export function writeLicences(moduleIds: ReadonlyArray<string>) {
  const bundled = moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []);
  const folders = new Set([...bundled, ...ALSO_SHIPPED.map((name) => join("node_modules", name))]);
  writeFileSync("dist/THIRD-PARTY-LICENCES.txt", `${[...folders].map(notice).sort().join("\n\n")}\n`);
}
