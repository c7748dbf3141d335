// Whether a log was cut off while something was under way. One runner's passing summary then does not speak for it.
import { bodyOf, labelOf, type Line } from "./line-grammar.ts";

type Lines = ReadonlyArray<Line>;

/** What a tool prints as it starts on something, and when it has done. A captured name must be the same in both. */
interface Task {
  readonly opens: RegExp;
  readonly closes: RegExp;
  /** Its end has no cue in line-hashes.ts, so a skim may have left it out. */
  readonly mayEndUnseen?: true;
}

/** A test of a pytest plugin prints whole runs, so this one may be open several times over. */
const PYTEST: Task = { opens: /^=+ test session starts/, closes: /^=+ .* in [\d.]+ ?s/ };

const TASKS: ReadonlyArray<Task> = [
  PYTEST,
  // Programs that run several runners.
  { opens: /^• Running \S.* in \d+ packages/, closes: /^Tasks: +\d+ successful/ },
  { opens: /^\W*(?:NX|Lerna \S+) +Running targets? /, closes: /Successfully ran targets? / },
  { opens: /^[\w.-]+: commands\[\d+\]> /, closes: /^congratulations :\)/ },
  { opens: /^nox > Running session (\S+)/, closes: /^nox > Session (\S+) (?:was successful|skipped)/ },
  { opens: /^yarn run v\d/, closes: /^\W*Done in [\d.]+s/ },
  { opens: /^(\S+ [\w:-]+)\$ \S/, closes: /^(\S+ [\w:-]+): Done$/ },
  { opens: /^(g?make\S*) Entering directory/, closes: /^(g?make\S*) Leaving directory/ },
  { opens: /^(?:> Task :|Scanning for projects\.\.\.|Buildfile: )/, closes: /^BUILD SUCCESS/ },
  { opens: /^Test project \S/, closes: /^\d+% tests passed/ },
  { opens: /^(#\d+) \[.*\] RUN /, closes: /^(#\d+) (?:DONE|CACHED)/, mayEndUnseen: true },
  {
    opens: /^(?:Running with gitlab-runner|\[Pipeline\] Start of Pipeline|Current runner version: )/,
    closes: /^(?:Job succeeded|Finished: SUCCESS|Cleaning up orphan processes)$/,
  },
  // Runners that may yet fail after their count of passes.
  { opens: /^Coverage enabled with /, closes: /^% Coverage report from /, mayEndUnseen: true },
  { opens: /^RUN +v\d/, closes: /^Duration +\d/, mayEndUnseen: true },
  { opens: /^[#ℹ] suites \d/, closes: /^[#ℹ] duration_ms /, mayEndUnseen: true },
];

const ANY_MARK = new RegExp(TASKS.flatMap(({ opens, closes }) => [opens.source, closes.source]).join("|"));

/** pnpm names the package that is done in what is otherwise a label. */
const markOf = (text: string) => (text.endsWith(": Done") ? text.trim() : bodyOf(text));

const followsGap = (lines: Lines, at: number) => (lines[at]?.number ?? 0) - (lines[at - 1]?.number ?? 0) > 1;

/** The end of a log, as far back as its skim left nothing out. */
const unbrokenEnd = (lines: Lines) =>
  lines.slice(
    Math.max(
      0,
      lines.findLastIndex((_, at) => followsGap(lines, at)),
    ),
  );

const hasOpenTask = (lines: Lines) => {
  let open: Array<{ readonly task: Task; readonly name: string }> = [];
  lines.forEach(({ text, isQuoted }, at) => {
    if (followsGap(lines, at)) open = open.filter(({ task }) => !task.mayEndUnseen);
    const body = markOf(text);
    if (isQuoted || !ANY_MARK.test(body)) return;
    for (const task of TASKS) {
      const [opened, closed] = [task.opens.exec(body), task.closes.exec(body)];
      const name = (opened ?? closed)?.[1] ?? labelOf(text);
      const place = open.findLastIndex((each) => each.task === task && each.name === name);
      if (opened && (place === -1 || task === PYTEST)) open.push({ task, name });
      else if (closed && place !== -1) open.splice(place, 1);
    }
  });
  return open.length > 0;
};

/** Whether a line ends a task. A skim keeps all of these, so that none seems open for lack of its end. */
export const endsTask = (text: string) => {
  const body = markOf(text);
  return ANY_MARK.test(body) && TASKS.some(({ closes }) => closes.test(body));
};

/** Of processes that run side by side, one has passed some tests and said no more. */
const hasBusyProcess = (lines: Lines) => {
  const busy = new Set<string>();
  for (const { text, kind } of lines) {
    const label = labelOf(text);
    const hasEnded = kind === "summaryPassed" || endsTask(text) || text.endsWith(" exited with code 0");
    if (kind === "testPassed" && label !== "") busy.add(label);
    else if (hasEnded && label === "") busy.clear();
    else if (hasEnded) busy.delete(label);
  }
  return busy.size > 0;
};

/** "Step 2/5" or "suite 1 of 3" as a heading, or "[1/3] Testing". */
const COUNTER =
  /^\W*(?:(?:running )?(?:step|stage|phase|suite|package) |\[(?=[^\]]+\] (?:run|test)))(\d+)(?:\/| of )(\d+)\b/i;

const hasStepsLeft = (lines: Lines) => {
  const heading = lines.findLast(({ text, isQuoted }) => !isQuoted && COUNTER.test(bodyOf(text)));
  const [, step, steps] = COUNTER.exec(bodyOf(heading?.text ?? "")) ?? [];
  return Number(step) < Number(steps);
};

/** These always end with a summary. */
const RUNNER =
  /^(?:\S+=\S* |npx )*(?:pytest|jest|vitest|mocha|playwright test|rspec|phpunit|node --test|(?:go|cargo) test)\b/;

/** A script such as `jest && playwright test` names more runners than have reported. */
const hasRunnersLeft = (lines: Lines) => {
  const at = lines.findLastIndex(({ text }) => /^[>$] .* && /.test(text));
  const runners = (lines[at]?.text.slice(2).split(" && ") ?? []).filter((command) => RUNNER.test(command));
  return runners.length > lines.slice(at).filter(({ kind }) => kind === "summaryPassed").length;
};

export const isUnfinished = (lines: Lines) => {
  const end = unbrokenEnd(lines);
  return hasOpenTask(lines) || hasBusyProcess(end) || hasStepsLeft(end) || hasRunnersLeft(end);
};
