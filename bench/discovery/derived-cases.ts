import { seeded } from "../../test/support/seeded.ts";
import type { Case } from "./corpora.ts";
import type { TextFile } from "./peers.ts";

const EACH = 4;
const SOURCE = /\.(?:c|hpp|go|java|js|ts|php|py|rb|rs)$/;
const NOT_PRODUCT = /test|spec|locale|example/i;

const PATTERNS = {
  "error message":
    /(?:throw|raise|Error|Exception|failf|Errorf|panic!|expect)[^"'\n]{0,40}["']([A-Za-z][\w ,.:-]{25,100})["']/,
  function: /^\s*(?:(?:export|pub|public|async|static) )*(?:def|fn|func|function) (\w{8,})/,
};

/** Tasks whose answer is known by construction: a message or a function that the source has once, and a path's end. */
export function derivedCases(corpus: string, scope: string, files: TextFile[]): Case[] {
  const random = seeded(corpus.length);
  const sources = files.filter(
    ({ path }) => SOURCE.test(path) && !NOT_PRODUCT.test(path) && (scope === "." || path.startsWith(`${scope}/`)),
  );
  const some = (kind: string, found: Array<{ task: string; path: string; start?: number }>) => {
    const unique = [...Map.groupBy(found, ({ task }) => task).values()].filter(({ length }) => length === 1).flat();
    const chosen = new Set(unique.slice(0, EACH).map(() => random.pick(unique)));
    return [...chosen].map(({ task, path, start }) => ({
      id: `${corpus}: ${task}`,
      corpus,
      kind,
      task,
      relevant: [{ path, start, end: start }],
    }));
  };
  const matching = (pattern: RegExp) =>
    sources.flatMap(({ path, text }) =>
      text.split("\n").flatMap((line, at) => {
        const task = pattern.exec(line)?.[1];
        return task ? [{ task, path, start: at + 1 }] : [];
      }),
    );
  const endings = sources.map(({ path }) => ({ task: path.split("/").slice(-2).join("/").replace(SOURCE, ""), path }));
  return [
    ...Object.entries(PATTERNS).flatMap(([kind, pattern]) => some(kind, matching(pattern))),
    ...some("path", endings),
  ];
}
