// Sums over one day or hour: the rows that the store keeps and a report is made from.
import { plus } from "../routing/records.ts";
import type { Calendar } from "./calendar.ts";
import type { Caller } from "./callers.ts";
import type { Sighting } from "./ledger.ts";

interface Tally {
  /** The label of a day or an hour. */
  readonly period: string;
  /** Empty when there was none. */
  readonly model: string;
}

export interface CallTally extends Tally {
  readonly caller: Caller;
  readonly tool: string;
  /** Why the calls were handed off; empty if they were not. */
  readonly handoff: string;
  readonly calls: number;
  readonly tasks: number;
  /** The tasks that got a reply, and no follow-up or `expand` after it. */
  readonly finishedTasks: number;
  readonly errors: number;
  readonly cacheHits: number;
  readonly accepted: number;
  readonly corrected: number;
  readonly rejected: number;
  readonly inputBytes: number;
  readonly returnedBytes: number;
  readonly followUpBytes: number;
  readonly participantBytes: number;
  readonly durationMs: number;
}

export interface AttemptTally extends Tally {
  readonly tool: string;
  readonly attempts: number;
  readonly promptTokens: number | null;
  readonly outputTokens: number | null;
  /** Each time has beside it the number of attempts that reported it. */
  readonly loadMs: number | null;
  readonly loads: number;
  readonly promptMs: number | null;
  readonly prompts: number;
  readonly generationMs: number | null;
  readonly generations: number;
  /** The output tokens of those that reported a generation time. */
  readonly timedTokens: number | null;
}

export interface CodexTally extends Tally {
  responses: number;
  threads: number;
  input: number | null;
  cachedInput: number | null;
  output: number | null;
  reasoningOutput: number | null;
}

/** One tool's replies in Codex's rollouts, over a whole period. */
export interface RereadTally {
  readonly tool: string;
  readonly replies: number;
  readonly rereads: number;
}

export interface Tallies {
  readonly calls: ReadonlyArray<CallTally>;
  readonly attempts: ReadonlyArray<AttemptTally>;
  readonly codex: ReadonlyArray<CodexTally>;
}

const UNREPORTED = { input: null, cachedInput: null, output: null, reasoningOutput: null };

/** One thread's responses by period and model. Those outside `within` are left out. */
export function tallyThread(
  responses: ReadonlyArray<Sighting>,
  calendar: Calendar,
  within: (at: number) => boolean = () => true,
) {
  const tallies = new Map<string, CodexTally>();
  const first = responses.reduce(
    (earliest, each) => (earliest && earliest[1] <= each[1] ? earliest : each),
    responses[0],
  );
  // Neighbours nearly always share a tally, and the calendar is slow.
  let span = { label: "", start: 0, end: 0 };
  let tally: CodexTally | undefined;
  for (const response of responses) {
    const [, at, name, input, cachedInput, output, reasoningOutput] = response;
    if (!within(at)) continue;
    if (at < span.start || at >= span.end) span = calendar(at);
    const [period, model] = [span.label, name ?? ""];
    if (tally?.period !== period || tally.model !== model) {
      const key = `${period} ${model}`;
      tally = tallies.get(key) ?? { period, model, responses: 0, threads: 0, ...UNREPORTED };
      tallies.set(key, tally);
    }
    tally.responses++;
    if (response === first) tally.threads++;
    tally.input = plus(tally.input, input);
    tally.cachedInput = plus(tally.cachedInput, cachedInput);
    tally.output = plus(tally.output, output);
    tally.reasoningOutput = plus(tally.reasoningOutput, reasoningOutput);
  }
  return [...tallies.values()];
}
