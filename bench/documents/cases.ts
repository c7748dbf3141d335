import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { shared } from "../../test/support/scratch.ts";

export interface Case {
  readonly id: string;
  readonly question: string;
  readonly answer: string;
  readonly file: string;
  readonly pages: ReadonlyArray<number>;
  readonly terms: ReadonlyArray<string>;
}

export const folder = join(shared, "benchmarks", "documents");

const squeezed = (text: string) => text.toLowerCase().replace(/[\s,$]+/g, "");

/** Whether some text has a short answer as a page would print it: "$1,616.00" as 1616. */
export function hasAnswer({ answer }: Case, texts: ReadonlyArray<string | undefined>) {
  const literal = squeezed(answer).replace(/\.0+$/, "");
  return literal.length >= 3 && texts.some((text = "") => squeezed(text).includes(literal));
}

/** The questions, and a scorer for one ranking of pages for each. Undefined, with a message, where the set is absent. */
export async function loadCases() {
  if (!existsSync(join(folder, "cases.jsonl"))) {
    console.log(`Skipped: there is no ${folder}.`);
    return undefined;
  }
  const lines = readFileSync(join(folder, "cases.jsonl"), "utf8").trim().split("\n");
  const cases = lines.map((line): Case => JSON.parse(line));
  const { judge, summarise } = await import(pathToFileURL(join(folder, "score.mjs")).href);
  const score = (pagesFor: (item: Case) => ReadonlyArray<number>) => {
    const { bySource, cases: _, ...figures } = summarise(cases.map((item) => judge(item, pagesFor(item))));
    const sources = Object.entries<Record<string, number>>(bySource).map(([name, own]) => [
      `hit@3 ${name}`,
      own["hit@3"],
    ]);
    return { ...figures, ...Object.fromEntries(sources) } as Record<string, number>;
  };
  return { cases, files: [...new Set(cases.map(({ file }) => file))], score };
}
