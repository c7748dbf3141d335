import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Schema } from "effect";
import { documentOf } from "../../src/domain/code/document.ts";
import { questionOf } from "../../src/domain/code/question.ts";
import { rerank } from "../../src/domain/code/rerank.ts";
import { SHORTLIST, shortlist } from "../../src/domain/code/shortlist.ts";
import { FILE_WEIGHTS, type FileSignal, scalesOf } from "../../src/domain/code/weights.ts";
import { ConfigFile } from "../../src/domain/config/config.ts";
import { withCodebase } from "../../src/layers/code/workspaces.ts";
import { type Case, corpora, readCases, scorer } from "../discovery/corpora.ts";
import { type Example, fit, scoresOf } from "../discovery/fit.ts";
import { benchFolder, printTable } from "../support/measure.ts";

const NAMES = Object.keys(FILE_WEIGHTS) as FileSignal[];
const { search } = Schema.decodeSync(ConfigFile)({});
const caller = { signal: new AbortController().signal, report: () => {} };

type Ranked = Example & { asked: Case; isScoped: boolean; paths: string[] };

const examplesIn = (root: string, scope: string, cases: Case[], isScoped: boolean) =>
  withCodebase({ root, scope, search, cache_dir: benchFolder("discovery-signals") }, caller, async ({ corpus }) => {
    return cases.map((asked): Ranked => {
      const { lexicon, candidates } = shortlist(corpus, questionOf({ task: asked.task, terms: [] }), SHORTLIST);
      const read = candidates.map((each) => ({
        ...each,
        document: documentOf(each.file.path, readFileSync(join(root, each.file.path), "utf8")),
      }));
      const ranked = rerank(corpus, lexicon, read);
      const scales = scalesOf(ranked, NAMES);
      const paths = ranked.map(({ file }) => file.path);
      const rows = ranked.map(({ signals, prior }) => [...scales.map((scale) => scale(signals)), prior]);
      return {
        asked,
        isScoped,
        paths,
        rows,
        wanted: paths.map((path) => asked.relevant.some((label) => label.path === path)),
      };
    });
  });

export default async function () {
  const { judge, summarise } = await scorer();
  const examples: Ranked[] = [];
  for (const { name, root, scope } of corpora()) {
    const here = readCases().filter(({ corpus }) => corpus === name);
    examples.push(...(await examplesIn(root, root, here, false)));
    examples.push(
      ...(await examplesIn(
        root,
        join(root, scope),
        here.filter(({ kind }) => kind !== "issue"),
        true,
      )),
    );
  }

  const figures = (weightsFor: (corpus: string) => number[]) => {
    const [whole, scoped] = [false, true].map((part) =>
      summarise(
        examples
          .filter(({ isScoped }) => isScoped === part)
          .map(({ asked, paths, rows }) => {
            const scores = scoresOf(rows, weightsFor(asked.corpus));
            return judge(
              asked,
              paths.toSorted((a, b) => scores[paths.indexOf(b)]! - scores[paths.indexOf(a)]!),
            );
          }),
      ),
    );
    return { all: whole.ndcg10, issues: whole.byKind.issue?.ndcg10, "within scope": scoped.ndcg10 };
  };
  const held = new Set(examples.map(({ asked }) => asked.corpus));
  const leavingOut = (without: number[]) => {
    const fitted = new Map(
      Array.from(held, (corpus) => [
        corpus,
        fit(
          examples.filter(({ asked }) => asked.corpus !== corpus),
          without,
        ),
      ]),
    );
    return figures((corpus) => fitted.get(corpus)!);
  };

  console.log(
    "NDCG@10 of the final order. But for the first row, each corpus is ranked by weights fitted to the others alone.\n",
  );
  printTable([
    { weights: "as shipped", ...figures(() => [...NAMES.map((name) => FILE_WEIGHTS[name]!), 1]) },
    { weights: "all signals", ...leavingOut([]) },
    ...[...NAMES, "the role's prior"].map((name, column) => ({ weights: `without ${name}`, ...leavingOut([column]) })),
  ]);
}
