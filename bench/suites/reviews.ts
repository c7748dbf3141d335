// LAB_BENCH_REPOSITORIES=FOLDER_OR_URLS npm run bench -- reviews
import { repositoriesIn, reviewedRanges } from "../diffs/ranges.ts";
import { median, printTable } from "../support/measure.ts";

type Range = Awaited<ReturnType<typeof rangesOf>>[number];

const rangesOf = (repository: string) => Array.fromAsync(reviewedRanges(repository));
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

function row(name: string, ranges: Range[]) {
  const bugs = ranges.flatMap(({ planted }) => planted);
  return {
    repository: name,
    ranges: ranges.length,
    "median KB": Math.round(median(ranges.map(({ bytes }) => bytes)) / 1000),
    bugs: bugs.length,
    "quoted in 20,000": bugs.filter(({ isQuoted }) => isQuoted).length / bugs.length,
    "in git's first 20,000": bugs.filter(({ isInHead }) => isInHead).length / bugs.length,
    "complete, of git diff": sum(ranges.map(({ replyBytes }) => replyBytes)) / sum(ranges.map(({ bytes }) => bytes)),
    "median range": median(ranges.map(({ replyBytes, bytes }) => replyBytes / bytes)),
  };
}

export default async function () {
  const names = process.env.LAB_BENCH_REPOSITORIES;
  if (!names)
    return console.log(
      "Skipped. Set LAB_BENCH_REPOSITORIES to a folder of repositories, or to git URLs with commas between.",
    );
  const ranges: Range[] = [];
  for (const repository of repositoriesIn(names)) ranges.push(...(await rangesOf(repository)));
  printTable([
    ...[...Map.groupBy(ranges, ({ name }) => name)].map(([name, own]) => row(name, own)),
    row("all", ranges),
  ]);
  for (const { name, range, replyBytes, planted } of ranges) {
    for (const { place, isPartial } of planted.filter(({ isQuoted }) => !isQuoted))
      console.log(
        `Missed: ${name} ${range} ${place} (${isPartial ? `partial; complete in ${replyBytes} bytes` : "NOT SAID"})`,
      );
  }
}
