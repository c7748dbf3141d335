import { randomUUID } from "node:crypto";
import { appendFileSync, createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { git, repositoryWith } from "../../test/support/git.ts";
import { scratch } from "../../test/support/scratch.ts";
import type { Bug } from "../diffs/bug.ts";
import { changes } from "../diffs/changes.ts";
import { laterSet } from "../diffs/later-set.ts";
import { hostFiles, plantedCases } from "../diffs/planted.ts";
import { tuningSet } from "../diffs/tuning-set.ts";
import { median, memoryMb, printTable, race, time } from "../support/measure.ts";

async function recall(title: string, bugs: Bug[]) {
  const cases = await Array.fromAsync(plantedCases(bugs));
  const row = (change: string, group: typeof cases) => {
    const share = (where: "reply" | "first" | "head" | "codex") =>
      group.filter((each) => each[where]).length / group.length;
    return {
      change,
      cases: group.length,
      KB: Math.round(median(group.map(({ bytes }) => bytes)) / 1000),
      "in our 3,000 bytes": share("reply"),
      "as first entry": share("first"),
      "in the first 3,000": share("head"),
      "in Codex's 40,000": share("codex"),
    };
  };
  console.log(`${title}: how often the planted bug's line is quoted (model-labelled; no task, no model)\n`);
  printTable([
    ...[...Map.groupBy(cases, ({ change }) => change)].map(([change, group]) => row(change, group)),
    row("all", cases),
  ]);
  const missed = Map.groupBy(
    cases.filter(({ reply }) => !reply),
    ({ bug }) => bug,
  );
  console.log(`Missed: ${[...missed].map(([bug, { length }]) => `${bug} (${length})`).join(", ") || "none"}\n`);
}

async function slowestPing(ping: () => Promise<unknown>, work: Promise<unknown>) {
  const state = { done: false, slowest: 0 };
  void work.finally(() => (state.done = true));
  while (!state.done) state.slowest = Math.max(state.slowest, await time(ping));
  return state.slowest;
}

async function speed() {
  const hosts = hostFiles();
  await using repository = repositoryWith(hosts);
  for (const [path, text] of Object.entries(hosts)) repository.write(await changes["rename everywhere"]!(path, text));
  const diff = git(repository, "diff");
  const server = await repository.connect();
  const times = await race(9, {
    ours() {
      // Each round has a diff of its own, since the last one is kept.
      repository.write({ "round.txt": randomUUID() });
      return server.call("review_diff", { use_model: false });
    },
    git: () => git(repository, "diff"),
  });
  const rows: Array<Record<string, string | number>> = [
    {
      input: "working tree",
      MB: diff.length / 1e6,
      ms: times.ours,
      against: "git diff",
      times: times.ours / times.git,
    },
  ];

  for (const megabytes of [2, 20]) {
    const copies = Array.from({ length: Math.ceil((megabytes * 1e6) / diff.length) }, (_, at) =>
      diff.replaceAll("/src/", `/src${at}/`),
    );
    await using box = scratch({ files: { "large.diff": copies.join("") } });
    const { call, client, pid } = await box.connect();
    const again = () => call("review_diff", { file_paths: ["large.diff"], use_model: false });
    const review = () => {
      appendFileSync(join(box.project, "large.diff"), "\n");
      return again();
    };
    const readline = () => Array.fromAsync(createInterface(createReadStream(join(box.project, "large.diff"))));
    const { ours, lines } = await race(3, { ours: review, lines: readline });
    const [ping, peak] = [await slowestPing(() => client.ping(), review()), memoryMb(pid)];
    rows.push({
      input: "patch file",
      MB: megabytes,
      ms: ours,
      against: "readline",
      times: ours / lines,
      "next question ms": await time(again),
      "slowest ping ms": ping,
      "peak MB": peak,
    });
  }
  printTable(rows);
}

export default async function () {
  await recall("Tuning set", tuningSet);
  await recall("Set written after tuning", laterSet);
  await speed();
}
