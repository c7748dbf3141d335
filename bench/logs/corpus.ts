import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { shared } from "../../test/support/scratch.ts";

export interface Case {
  readonly id: string;
  readonly repo: string;
  readonly file: string;
  readonly bytes: number;
  readonly outcome: string;
}

export interface Result {
  readonly repo: string;
  readonly large: boolean;
  readonly recall: number | null;
}

interface Figures {
  readonly recall: number;
  readonly complete: number;
}

interface Scorer {
  readCases(folder: string): Case[];
  readLog(each: Case, folder: string): string;
  judge(each: Case, answer: { text: string; outcome?: string }): Result;
  summarise(
    results: Result[],
  ): Figures &
    Record<"cases" | "falsePasses" | "wrongVerdicts" | "unknownVerdicts" | "meanBytes", number> & { large: Figures };
}

interface Forms {
  readonly raw: string;
  readonly cleaned: string;
}

interface Baselines {
  baselines: Record<string, (log: Forms) => string>;
  forms(each: Case, folder: string): Forms;
  lastLinesVerdict(log: Forms): string;
}

const home = join(shared, "benchmarks", "logs");
const load = (file: string) => import(pathToFileURL(join(home, file)).href);

/** LogChunks, LogDx-CI and a few local runs, with their scorer. `LAB_LOG_CASES` names another folder of that format. */
export const folder = process.env.LAB_LOG_CASES ?? home;
export const scorer: Scorer = await load("score.mjs");
export const peers: Baselines = await load("baselines.mjs");
export const cases = scorer.readCases(folder);
