// node bench/logs/fit.ts: proposes changes to the log selector's weights, and says what such changes gain on projects
// that had no say in them. A project's logs are much alike, so whole projects are held out.
import { analyse } from "../../src/domain/logs/failure-analysis.ts";
import { outcomeOf } from "../../src/domain/logs/outcome.ts";
import { FURTHER, pagesOf } from "../../src/domain/logs/failure-pages.ts";
import { skimmer } from "../../src/domain/logs/skim.ts";
import { finished } from "../../src/domain/work/work.ts";
import { WEIGHTS } from "../../src/domain/logs/failure-weights.ts";
import { lineSplitter } from "../../src/domain/text/lines.ts";
import { printTable } from "../support/measure.ts";
import { cases, folder, type Result, scorer } from "./corpus.ts";

const FOLDS = 5;
const FACTORS = [0.5, 2];
const BUDGET = 2700;
/** A change must still gain this many logs' worth of recall without the project that gains most from it. */
const MIN_GAIN = 0.3;

interface Change {
  readonly group: string;
  readonly name: string;
  readonly value: number;
}

const logs = cases.map((each) => {
  const skim = skimmer();
  const lines = lineSplitter((line, number) => skim.step(line, number));
  lines.push(scorer.readLog(each, folder));
  lines.end();
  const skimmed = skim.finish();
  return { each, skimmed, outcome: outcomeOf(skimmed.lines) };
});
const projects = [...new Set(cases.map(({ repo }) => repo))];
const foldOf = (repo: string) => projects.indexOf(repo) % FOLDS;

function score(changes: Change[], include = (_repo: string) => true) {
  const weights = structuredClone(WEIGHTS);
  for (const { group, name, value } of changes) Reflect.set(Reflect.get(weights, group), name, value);
  return logs
    .filter(({ each }) => include(each.repo))
    .map(({ each, skimmed, outcome }) => {
      const [page = []] = pagesOf(
        finished(analyse(skimmed, outcome, weights)),
        { path: `${each.id}.log.gz`, keepTimes: false },
        BUDGET,
      );
      return scorer.judge(each, { text: page.flatMap(({ text, note }) => (note === FURTHER ? [] : text)).join("\n") });
    });
}

const current = score([]);
const trials = Object.entries(WEIGHTS).flatMap(([group, values]) =>
  Object.entries(values).flatMap(([name, value]) =>
    FACTORS.map((factor) => {
      const change = { group, name, value: value > 1 ? value * factor : Math.min(1, value * factor) };
      return { change, results: change.value === value ? current : score([change]) };
    }),
  ),
);

/** The changes that help more than one of some projects, the better direction for each weight. */
function learn(include: (repo: string) => boolean) {
  const gains = trials.map(({ change, results }) => {
    const byProject = new Map<string, number>();
    results.forEach(({ repo, recall }, at) => {
      if (include(repo)) byProject.set(repo, (byProject.get(repo) ?? 0) + (recall ?? 0) - (current[at]!.recall ?? 0));
    });
    const each = [...byProject.values()];
    return { ...change, gain: each.reduce((sum, gain) => sum + gain, 0) - Math.max(...each) };
  });
  const helpful = gains.filter(({ gain }) => gain >= MIN_GAIN).sort((a, b) => a.gain - b.gain);
  return [...new Map(helpful.map((change) => [`${change.group}.${change.name}`, change])).values()];
}

const row = (weights: string, results: Result[]) => {
  const { recall, large } = scorer.summarise(results);
  return { weights, recall, "over 500 KB": large.recall };
};

const proposed = learn(() => true);
const heldOut = Array.from({ length: FOLDS }, (_, fold) =>
  score(
    learn((repo) => foldOf(repo) !== fold),
    (repo) => foldOf(repo) === fold,
  ),
);
if (proposed.length > 0) printTable(proposed);
else console.log("No change helps more than one project.\n");
printTable([
  row("as they are", current),
  row("changed, on projects held out", heldOut.flat()),
  row("changed, on all", score(proposed)),
]);
