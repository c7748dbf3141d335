// One-line mistakes in real projects, each with the log of the tests that it fails.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { seeded } from "../../test/support/seeded.ts";
import { benchFolder } from "../support/measure.ts";
import { MUTATIONS, type Mutations, mutantsOf } from "../support/mutations.ts";

export interface Project {
  readonly name: string;
  /** A git URL or a folder. */
  readonly repository: string;
  readonly commit: string;
  /** A glob of the files to plant mistakes in. */
  readonly sources: string;
  /** A bash command that exits with 1 or 2 if tests fail. */
  readonly tests: string;
  /** Whether the ranking's weights are fitted on it. */
  readonly tuned: boolean;
  readonly mutants: number;
}

/** `LAB_BENCH_PROJECTS` names a JSON file that lists them. */
export function listedProjects(): Project[] {
  const list = process.env.LAB_BENCH_PROJECTS;
  return list ? JSON.parse(readFileSync(list, "utf8")) : [];
}

const MISTAKES: Mutations = [
  ...MUTATIONS,
  [/ and /, " or "],
  [/ is not /, " is "],
  [/ is None/, " is not None"],
  [/(= |return )[\w.]+\(([\w.]+)\)(;?)$/, "$1$2$3"],
];

/** A mistake may loop for ever, and take memory as it does. */
const LIMITED = 'ulimit -S -d 2000000 -t 8; timeout -s KILL 60 bash -c "$0" 2>&1';

export interface Mutant {
  readonly path: string;
  readonly line: number;
  readonly wrong: string;
  readonly log: string;
}

function runTests(folder: string, { tests }: Project) {
  const env = { PATH: process.env.PATH, HOME: folder, LANG: "C.UTF-8" };
  const { stdout, status } = spawnSync("bash", ["-c", LIMITED, tests], { cwd: folder, env, maxBuffer: 2 ** 25 });
  return { status, log: stdout.toString().replaceAll(folder, "/home/runner/work/project") };
}

/** Changes one line of a file, and returns how to undo that. */
export function plant(folder: string, { path, line, wrong }: Omit<Mutant, "log">) {
  const original = readFileSync(join(folder, path), "utf8");
  const write = (text: string) => {
    writeFileSync(join(folder, path), text);
    // Python takes a file of the same size and the same second for the one that it has compiled.
    rmSync(join(folder, dirname(path), "__pycache__"), { recursive: true, force: true });
  };
  write(
    original
      .split("\n")
      .with(line - 1, wrong)
      .join("\n"),
  );
  return () => write(original);
}

/** Every line of a project's source that can be made wrong. */
export const placesIn = (folder: string, { sources }: Project) =>
  globSync(sources, { cwd: folder })
    .sort()
    .flatMap((path) =>
      readFileSync(join(folder, path), "utf8")
        .split("\n")
        .map((right, at) => ({ path, line: at + 1, right, wrongs: mutantsOf(right, MISTAKES) }))
        .filter(({ wrongs }) => wrongs.length > 0),
    );

/** A clean checkout of a project, and its mutants. Both are kept between runs. */
export function mutantsIn(project: Project): { folder: string; mutants: Mutant[] } {
  const folder = benchFolder(`failure-source/${project.name}`);
  const kept = `${folder}.json`;
  if (existsSync(kept)) return { folder, mutants: JSON.parse(readFileSync(kept, "utf8")) };
  if (!existsSync(join(folder, ".git"))) execFileSync("git", ["clone", "-q", "--", project.repository, folder]);
  execFileSync("git", ["checkout", "-qf", "-B", "planted", project.commit], { cwd: folder });
  const clean = runTests(folder, project);
  if (clean.status !== 0) throw new Error(`${project.name} fails as it is:\n${clean.log.slice(-2000)}`);

  const [random, places, mutants] = [seeded(1), new Set(placesIn(folder, project)), [] as Mutant[]];
  while (mutants.length < project.mutants && places.size > 0) {
    const place = random.pick([...places]);
    places.delete(place);
    const mistake = { path: place.path, line: place.line, wrong: random.pick<string>(place.wrongs) };
    const undo = plant(folder, mistake);
    const { status, log } = runTests(folder, project);
    undo();
    if (status === 1 || status === 2) mutants.push({ ...mistake, log });
  }
  writeFileSync(kept, JSON.stringify(mutants));
  return { folder, mutants };
}
