// LAB_BENCH_PROJECTS=FILE node bench/logs/fit-suspects.ts: fits the weights that say how likely a function is to be at fault, on the tuning projects.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Schema } from "effect";
import { holds } from "../../src/domain/code/outline.ts";
import { ConfigFile } from "../../src/domain/config/config.ts";
import { analyse } from "../../src/domain/logs/failure-analysis.ts";
import { skimmer } from "../../src/domain/logs/skim.ts";
import { reportsOf } from "../../src/domain/logs/source-references.ts";
import { chancesOf, oddsOf, type Signals, signalsOf, WEIGHTS } from "../../src/domain/logs/source-suspects.ts";
import { finished } from "../../src/domain/work/work.ts";
import { withCodebase } from "../../src/layers/code/workspaces.ts";
import { investigate } from "../../src/programs/code/suspects.ts";
import { fold } from "../../test/domain/logs/support.ts";
import { benchFolder, printTable } from "../support/measure.ts";
import { listedProjects, type Mutant, mutantsIn, plant } from "./mutants.ts";

const [ROUNDS, RATE] = [400, 0.05];
/** How hard each weight is pulled towards its present value, which holds what other projects have taught. */
const SHRINKAGE = 0.06;
const { search } = Schema.decodeSync(ConfigFile)({});
const names = Object.keys(WEIGHTS) as Array<keyof Signals>;

export async function caseOf(root: string, mutant: Mutant) {
  const isOwn = (path: string) => !path.startsWith("/") && existsSync(join(root, path));
  const reports = reportsOf(finished(analyse(fold(mutant.log, skimmer()), "failed"))).map((report) => ({
    ...report,
    stack: report.stack.flatMap(({ paths, line }) => paths.filter(isOwn).map((path) => ({ path, line }))),
  }));
  const target = { root, scope: root, cache_dir: benchFolder("failure-source/cache"), search };
  const caller = { signal: new AbortController().signal, report() {} };
  const undo = plant(root, mutant);
  const { candidates, evidence } = await withCodebase(target, caller, (codebase) =>
    investigate(codebase, { reports, changes: [] }),
  ).finally(undo);
  const faulty = candidates.findLastIndex(
    ({ document, definition }) => document.path === mutant.path && holds(definition, mutant.line),
  );
  return { signals: signalsOf(candidates, evidence), faulty, candidates, reports };
}

type Case = Pick<Awaited<ReturnType<typeof caseOf>>, "signals" | "faulty">;

const chancesIn = ({ signals }: Case, weights: Signals) => chancesOf(signals.map((each) => oddsOf(each, weights)));

/** Gradient ascent on the likelihood of the faulty functions. No signal may count against a function. */
export function fit(cases: readonly Case[]) {
  const [weights, speed] = [{ ...WEIGHTS }, new Map<string, number>()];
  const found = cases.filter(({ faulty }) => faulty !== -1);
  for (let round = 0; round < ROUNDS; round++) {
    const chances = found.map((each) => chancesIn(each, weights));
    for (const name of names) {
      const gains = found.map(({ signals, faulty }, at) =>
        signals.reduce((gain, each, other) => gain - chances[at]![other]! * each[name], signals[faulty]![name]),
      );
      const slope = gains.reduce((a, b) => a + b) / found.length - SHRINKAGE * (weights[name] - WEIGHTS[name]);
      speed.set(name, 0.9 * (speed.get(name) ?? 0) + RATE * slope);
      weights[name] = Math.max(0, weights[name] + speed.get(name)!);
    }
  }
  return weights;
}

export const rankOf = (each: Case, weights: Signals) => {
  const chances = chancesIn(each, weights);
  return each.faulty === -1 ? Infinity : chances.filter((chance) => chance >= chances[each.faulty]!).length;
};

if (import.meta.main) {
  const cases: Array<Case & { project: string }> = [];
  for (const project of listedProjects().filter(({ tuned }) => tuned)) {
    const { folder, mutants } = mutantsIn(project);
    for (const mutant of mutants) cases.push({ ...(await caseOf(folder, mutant)), project: project.name });
  }
  printTable(Object.entries(fit(cases)).map(([signal, weight]) => ({ signal, weight })));
  printTable(
    [...Map.groupBy(cases, ({ project }) => project)].map(([project, own]) => {
      const weights = fit(cases.filter((each) => each.project !== project));
      const within = (most: number) => own.filter((each) => rankOf(each, weights) <= most).length / own.length;
      return { "fitted without": project, first: within(1), "among 5": within(5), "among 10": within(10) };
    }),
  );
  process.exit();
}
