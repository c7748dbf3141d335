// LAB_BENCH_PROJECTS=FILE npm run bench -- failure-source
// Is the line that made the tests fail quoted in the first reply?
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../test/support/git.ts";
import { scratch } from "../../test/support/scratch.ts";
import { seeded } from "../../test/support/seeded.ts";
import { listedProjects, type Mutant, mutantsIn, placesIn, plant, type Project } from "../logs/mutants.ts";
import { printTable } from "../support/measure.ts";

const REPLY_BYTES = 15_000;
/** A piece of work changes so many lines that are right. */
const HARMLESS_EDITS = 9;

async function* repliesFor(project: Project) {
  const { folder, mutants } = mutantsIn(project);
  await using box = scratch({ env: { LAB_REPLY_FORMAT: "text" } });
  git(box, "clone", "-q", folder, ".");
  const { raw } = await box.connect();
  const [random, places] = [seeded(1), placesIn(box.project, project)];
  const analyse = (output: string) => raw("analyze_test_output", { output, max_bytes: REPLY_BYTES, use_model: false });
  const editElsewhere = ({ path, line }: Mutant) => {
    const others = places.filter((place) => place.path !== path || place.line !== line);
    for (const place of Array.from({ length: HARMLESS_EDITS }, () => random.pick(others)))
      plant(box.project, { ...place, wrong: place.right.replace(/(?<=\S) /, "  ") });
  };

  for (const [at, mutant] of mutants.entries()) {
    const scored = (reply: string) => ({
      isQuoted: reply.includes(`\n${mutant.line} ${mutant.wrong.trimEnd()}`),
      bytes: Buffer.byteLength(reply),
    });
    plant(box.project, mutant);
    git(box, "commit", "-qam", "Make a mistake");
    // The last commit must not give the mistake away.
    editElsewhere(mutant);
    git(box, "commit", "-qam", "Go on");
    const committed = scored(await analyse(mutant.log));
    // Each has a command of its own, so that no run is compared with the last.
    const log = join(box.root, `${at}.log`);
    writeFileSync(log, mutant.log);
    const run = scored((await box.cli(["run", "--", "sh", "-c", `cat "${log}"; exit 1`])).stdout);

    git(box, "reset", "-q", "--hard", "HEAD~2");
    editElsewhere(mutant);
    plant(box.project, mutant);
    const uncommitted = scored(await analyse(mutant.log));
    git(box, "checkout", "-q", ".");
    yield { project, committed, uncommitted, run };
  }
}

type Replies = Awaited<ReturnType<typeof repliesOf>>;

const repliesOf = (project: Project) => Array.fromAsync(repliesFor(project));

function row(name: string, replies: Replies) {
  const mean = (value: (each: Replies[number]) => number) =>
    replies.reduce((sum, each) => sum + value(each), 0) / replies.length;
  const columns = (["committed", "uncommitted", "run"] as const).flatMap((way) => [
    [way, mean((each) => Number(each[way].isQuoted))],
    [`${way} KB`, mean((each) => each[way].bytes / 1000)],
  ]);
  return { project: name, mutants: replies.length, ...Object.fromEntries(columns) };
}

export default async function () {
  const projects = listedProjects();
  if (projects.length === 0)
    return console.log(
      "Skipped. Set LAB_BENCH_PROJECTS to a JSON list of projects, as bench/logs/mutants.ts describes.",
    );
  const replies: Replies = [];
  for (const project of projects) replies.push(...(await repliesOf(project)));
  const groups = [
    ...Map.groupBy(replies, ({ project }) => project.name),
    ...Map.groupBy(replies, ({ project }) => (project.tuned ? "tuned on" : "left out")),
  ];
  printTable(groups.map(([name, own]) => row(name, own)));
}
