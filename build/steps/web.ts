import { cp, readFile, writeFile } from "node:fs/promises";
import { build } from "rolldown";

const TARGET = "dist/assets/web";

/** In the order of the cascade. */
const STYLES = ["theme", "frame", "controls", "overview", "lists", "widget"];

/** The dashboard's page: one script, one style sheet, and the files of src/web/public. */
export default async function web() {
  await cp("src/web/public", TARGET, { recursive: true });
  const sheets = await Promise.all(STYLES.map((name) => readFile(`src/web/styles/${name}.css`, "utf8")));
  await writeFile(`${TARGET}/page.css`, sheets.join("\n"));
  await build({ input: "src/web/main.tsx", platform: "browser", output: { file: `${TARGET}/page.js`, minify: true } });
}
