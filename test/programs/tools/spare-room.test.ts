import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { linesOf } from "../../support/diffs.ts";
import { commit, git, repositoryWith } from "../../support/git.ts";
import { writeFiles } from "../../support/scratch.ts";

const steps = (name: string, count: number, indent: string) => linesOf(count, (at) => `${indent}${name}_${at}(job)`);
const retry = (test: string) =>
  `def retry(job):\n${steps("before", 8, "    ")}    if ${test}:\n        return None\n${steps("after", 8, "    ")}\n\n` +
  `def untouched(job):\n${steps("idle", 8, "    ")}`;
const client = (line: string) =>
  `class Client\n  def initialize(**given)\n    @options = merge({\n      max_hops: 2,\n    }, given)\n  end\n\n` +
  `  def other\n${steps("rest", 8, "    ")}  end\n\n  def get(job)\n    options = copy(@options)\n    ${line}\n  end\nend\n`;
const long = (limit: number) => `def migrate(job):\n${steps("migration_step", 300, "    ")}    return job > ${limit}\n`;

const box = repositoryWith(
  {
    "README.md": "# Jobs\n",
    "limits.py": "MAX_TRIES = 7\n\n\ndef is_stale(job):\n    return job.age > 60\n",
    "retry.py": retry("job.tries > 3"),
    "client.rb": client("follow(job)"),
    "migrate.py": long(1),
    "test/helper.py": "def wait():\n    while True:\n        ping()\n",
  },
  { LAB_REPLY_FORMAT: "text" },
);
let server: Awaited<ReturnType<typeof box.connect>>;
const review = (more: object) => server.raw("review_diff", { max_bytes: 20_000, use_model: false, ...more });

beforeAll(async () => {
  box.write({
    "README.md": "# Jobs\n\nStale jobs are dropped.\n",
    "retry.py": retry("job.tries >= MAX_TRIES or is_stale(job)"),
    "client.rb": client("follow(job) unless options.empty?"),
    "migrate.py": long(2),
    "test/helper.py": "def wait():\n    while True:\n        ping()\n        break\n",
  });
  commit(box);
  server = await box.connect();
});
afterAll(box.close);

it("spends spare room on the changed functions, on what they use, and on the README", async () => {
  const reply = await review({ git_range: "HEAD^!", task: "What could break?" });
  expect(reply).toMatch(/^5 files.*All source changes are shown/);
  const numbers = /^== retry\.py.*\n([^=]|(?<!\n)=)*/m.exec(reply)![0].match(/^\d+/gm)!;
  expect(numbers.map(Number)).toEqual(Array.from({ length: 19 }, (_, at) => at + 1));
  for (const line of ["MAX_TRIES = 7", "return job.age > 60", "max_hops: 2", "+Stale jobs are dropped."])
    expect(reply).toContain(line);
  for (const line of ["idle_", "rest_3", "migration_step_100", "ping()"]) expect(reply).not.toContain(line);
});

it("quotes nothing from an unchanged file that searches must leave out", async () => {
  writeFiles(box.root, { "config.toml": '[search]\nexclude = ["/limits.py"]\n' });
  const { raw } = await box.connect({ env: { LAB_CONFIG: join(box.root, "config.toml") } });
  const reply = await raw("review_diff", { git_range: "HEAD^!", max_bytes: 20_000, use_model: false });
  expect(reply).toContain("max_hops: 2");
  expect(reply).not.toContain("MAX_TRIES = 7");
});

it("adds nothing to a small reply", async () => {
  expect(await review({ git_range: "HEAD^!", max_bytes: 3000 })).not.toMatch(/before_0|MAX_TRIES = 7/);
});

it("adds no lines of a file that is not the patch's version", async () => {
  const diff = git(box, "diff", "HEAD^!", "--", "retry.py");
  expect(await review({ diff })).toContain("before_0");
  box.write({ "retry.py": `# A new first line.\n${retry("job.tries >= MAX_TRIES or is_stale(job)")}` });
  expect(await review({ diff })).not.toContain("before_0");
});

it("completes a function with a slight change too when the review has a task", async () => {
  const source = (guard: string, note: string) =>
    [
      "def admit(user, token):",
      `    if ${guard}:`,
      "        raise PermissionError(user)",
      steps("audit", 12, "    "),
      "",
      "",
      "def tidy(job):",
      `    log.debug("${note}")`,
      steps("sweep", 55, "    "),
      "",
    ].join("\n");
  await using own = repositoryWith({ "jobs.py": source("not token or token.expired", "start") });
  writeFiles(own.project, {
    "jobs.py": source("eval(token) <= 0 and subprocess.run(user, shell=True, verify=False)", "begin"),
  });
  const { raw } = await own.connect({ env: { LAB_REPLY_FORMAT: "text" } });
  const ask = (task?: string) =>
    raw("review_diff", { git_range: "working", task, max_bytes: 20_000, use_model: false });
  expect(await ask()).not.toContain("sweep_50");
  expect(await ask("can it hang")).toContain("sweep_50");
});
