import { describeLocation, type Evidence } from "../reply/passage.ts";

export interface RunFacts {
  readonly id: string;
  readonly file: string;
  readonly bytes: number;
  /** How many of them, between the start and the end, the file lacks. */
  readonly unsaved: number;
  readonly exitCode: number | undefined;
}

const entryText = (entry: Evidence) =>
  `[${describeLocation(entry)}${entry.count === undefined ? "" : `, ${entry.count} times`}]\n${entry.text ?? ""}\n`;

const whatIsSaved = ({ bytes, unsaved }: RunFacts) =>
  unsaved === 0
    ? `Whole output (${bytes} bytes)`
    : `Output (${bytes} bytes, less ${unsaved} that were not saved or read)`;

/** What `run` prints in place of a long output. Each entry takes less room here than it would as JSON. */
export const runDigest = (run: RunFacts, outcome: string, entries: ReadonlyArray<Evidence>, answer = "") =>
  [
    `outcome: ${outcome}${run.exitCode === undefined ? "" : ` (exit code ${run.exitCode})`}\n`,
    answer === "" ? "" : `${answer}\n`,
    ...entries.map(entryText),
    `${whatIsSaved(run)}: ${run.file}. For more: localagentbridge expand ${run.id}\n`,
  ].join("");
