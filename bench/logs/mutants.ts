// One-line mistakes in real projects, each with the log of the tests that it fails.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, globSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFiles } from "../../test/support/scratch.ts";
import { seeded } from "../../test/support/seeded.ts";
import { benchFolder } from "../support/measure.ts";
import { MUTATIONS, type Mutations, mutantsOf } from "../support/mutations.ts";
import { checkout, type Repository } from "../trial/repositories.ts";

export interface Project {
  readonly repository: Repository;
  readonly sources: string;
  readonly tests: string;
  /** Whether the ranking's weights were fitted on it. */
  readonly tuned: boolean;
  readonly mutants: number;
}

const NODE_TESTS = "node --test --test-isolation=none --test-reporter=spec";

export const PROJECTS: readonly Project[] = [
  {
    repository: "jg-rp/python-jsonpath",
    sources: "jsonpath/**/*.py",
    tests: "python3 -m pytest -v --ignore tests/test_compliance.py --ignore tests/test_nts.py",
    tuned: true,
    mutants: 25,
  },
  {
    repository: "postalsys/postal-mime",
    sources: "src/*.js",
    tests: `${NODE_TESTS} --test-skip-pattern="linear time" test/*-test.js`,
    tuned: true,
    mutants: 25,
  },
  {
    repository: "tkem/cachetools",
    sources: "src/**/*.py",
    tests: "python3 -m unittest -v $(ls tests/test_*.py | grep -v threading)",
    tuned: true,
    mutants: 20,
  },
  {
    repository: "codeplea/tinyexpr",
    sources: "tinyexpr.c",
    // The sanitizer reserves terabytes that it never uses, and has a limit of its own.
    tests: "ulimit -S -d unlimited; gcc -g -fsanitize=address -o smoke smoke.c tinyexpr.c -lm && ./smoke",
    tuned: true,
    mutants: 10,
  },
  { repository: "python-hyper/wsproto", sources: "src/**/*.py", tests: "python3 -m pytest", tuned: false, mutants: 15 },
  {
    repository: "pytransitions/transitions",
    sources: "transitions/{core,extensions/nesting,extensions/markup}.py",
    tests: "python3 -m unittest tests/test_{core,nesting,markup,reuse,add_remove,enum}.py",
    tuned: false,
    mutants: 15,
  },
  {
    repository: "jg-rp/liquid",
    sources: "liquid/**/*.py",
    tests: "python3 -m pytest -q --tb=short --ignore tests/test_compliance.py",
    tuned: false,
    mutants: 10,
  },
  {
    repository: "Hexagon/croner",
    sources: "src/{date,pattern}.ts",
    tests: `${NODE_TESTS} --experimental-transform-types test/{pattern,range,stepping,match,previous-runs,ocps-1.[0134]}.test.ts`,
    tuned: false,
    mutants: 15,
  },
];

const MISTAKES: Mutations = [
  ...MUTATIONS,
  [/ and /, " or "],
  [/ is not /, " is "],
  [/ is None/, " is not None"],
  [/(= |return )[\w.]+\(([\w.]+)\)(;?)$/, "$1$2$3"],
];

/** Node's own runner, under the names that croner's tests import. */
const RUNNER_FOR_CRONER = {
  "node_modules/@cross/test/index.js": 'exports.test = require("node:test").test;',
  "node_modules/@std/assert/index.js": `const assert = require("node:assert");
    exports.assert = assert.ok;
    exports.assertEquals = assert.deepStrictEqual;
    exports.assertNotEquals = assert.notDeepStrictEqual;
    exports.assertThrows = (run, type, text = "") => assert.throws(run, (error) => error.message.includes(text));`,
};
const PYTHON_PACKAGES = ["pytest", "h11", "babel", "pytz", "mock", "six", "markupsafe", "python-dateutil"];
/** A mistake may loop for ever, and take memory as it does. */
const LIMITED = 'ulimit -S -d 2000000 -t 8; timeout -s KILL 60 bash -c "$0" 2>&1';

export interface Mutant {
  readonly path: string;
  readonly line: number;
  readonly wrong: string;
  readonly log: string;
}

function runTests(folder: string, { tests }: Project) {
  const packages = benchFolder("failure-source/python");
  if (readdirSync(packages).length === 0)
    execFileSync("python3", ["-m", "pip", "install", "-q", "--target", packages, ...PYTHON_PACKAGES]);
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    LANG: "C.UTF-8",
    ASAN_OPTIONS: "hard_rss_limit_mb=2000",
    PYTHONPATH: `src:${packages}`,
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
  };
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
  const folder = benchFolder(`failure-source/${project.repository.replace("/", "+")}`);
  const kept = `${folder}.json`;
  if (existsSync(kept)) return { folder, mutants: JSON.parse(readFileSync(kept, "utf8")) };
  checkout(project.repository)(folder);
  if (project.repository === "Hexagon/croner") writeFiles(folder, RUNNER_FOR_CRONER);
  const clean = runTests(folder, project);
  if (clean.status !== 0) throw new Error(`${project.repository} fails as it is:\n${clean.log.slice(-2000)}`);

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
