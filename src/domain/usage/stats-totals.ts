import { plus } from "../routing/records.ts";
import { mayBeAgent } from "./callers.ts";
import type { CodexUsage, LocalUsage, StatsReport } from "./stats.ts";
import type { CodexTally, Tallies } from "./tallies.ts";
import { type Presence, usageByCaller } from "./worth.ts";

function sum<Row>(rows: ReadonlyArray<Row>, pick: (row: Row) => number | null) {
  let total: number | null = null;
  for (const row of rows) total = plus(total, pick(row));
  return total;
}

function ratio(part: number | null, whole: number | null, digits: number) {
  return part === null || !whole ? null : Number((part / whole).toFixed(digits));
}

type NumberKey<Row> = { [Key in keyof Row]: Row[Key] extends number | null ? Key : never }[keyof Row];

const summer =
  <Row>(rows: ReadonlyArray<Row>) =>
  (key: NumberKey<Row>) =>
    sum(rows, (row) => row[key] as number | null);

function localUsage({ calls, attempts }: Omit<Tallies, "codex">): LocalUsage {
  const ofCalls = (key: NumberKey<(typeof calls)[number]>) => summer(calls)(key) ?? 0;
  const ofAttempts = summer(attempts);
  const [input, returned] = [ofCalls("inputBytes"), ofCalls("returnedBytes")];
  const generationMs = ofAttempts("generationMs");
  return {
    calls: ofCalls("calls"),
    tasks: ofCalls("tasks"),
    cache_hits: ofCalls("cacheHits"),
    handoffs: sum(calls, (row) => (row.handoff ? row.calls : 0)) ?? 0,
    accepted: ofCalls("accepted"),
    corrected: ofCalls("corrected"),
    rejected: ofCalls("rejected"),
    input_bytes: input,
    returned_bytes: returned,
    compression: ratio(input - returned, input, 4),
    follow_up_bytes: ofCalls("followUpBytes"),
    participant_bytes: ofCalls("participantBytes"),
    attempts: ofAttempts("attempts") ?? 0,
    prompt_tokens: ofAttempts("promptTokens"),
    output_tokens: ofAttempts("outputTokens"),
    tokens_per_second: ratio(ofAttempts("timedTokens"), generationMs && generationMs / 1000, 1),
    latency_ms: {
      call: ratio(ofCalls("durationMs"), ofCalls("calls"), 0),
      load: ratio(ofAttempts("loadMs"), ofAttempts("loads"), 0),
      prompt: ratio(ofAttempts("promptMs"), ofAttempts("prompts"), 0),
      generation: ratio(generationMs, ofAttempts("generations"), 0),
    },
  };
}

function codexUsage(tallies: ReadonlyArray<CodexTally>): CodexUsage {
  const total = summer(tallies);
  return {
    responses: total("responses") ?? 0,
    threads: total("threads") ?? 0,
    input: total("input"),
    cached_input: total("cachedInput"),
    output: total("output"),
    reasoning_output: total("reasoningOutput"),
  };
}

/** The usage under each value of a key, in the order of the values. */
export function localBy({ calls, attempts }: Tallies, key: "period" | "model" | "tool") {
  const callsOf = Map.groupBy(calls, (row) => row[key]);
  const attemptsOf = Map.groupBy(attempts, (row) => row[key]);
  return [...new Set([...callsOf.keys(), ...attemptsOf.keys()])]
    .toSorted()
    .map(
      (value) =>
        [value, localUsage({ calls: callsOf.get(value) ?? [], attempts: attemptsOf.get(value) ?? [] })] as const,
    );
}

export function codexBy({ codex }: Tallies, key: "period" | "model") {
  const rowsOf = Map.groupBy(codex, (row) => row[key]);
  return [...rowsOf.keys()].toSorted().map((value) => [value, codexUsage(rowsOf.get(value) ?? [])] as const);
}

const busiestFirst = (a: { calls: number }, b: { calls: number }) => b.calls - a.calls;

function handoffsByReason({ calls }: Tallies) {
  const handedOff = calls.filter((row) => row.handoff && row.calls > 0);
  return [...Map.groupBy(handedOff, (row) => row.handoff)]
    .map(([reason, rows]) => ({ reason, calls: summer(rows)("calls") ?? 0 }))
    .toSorted(busiestFirst);
}

/** The two sides of a report, from tallies by day. */
export function summarize(tallies: Tallies, presence: Presence): Pick<StatsReport, "local" | "codex"> {
  return {
    local: {
      ...localUsage(tallies),
      by_day: localBy(tallies, "period").map(([day, usage]) => ({ day, ...usage })),
      by_model: localBy(tallies, "model")
        .map(([model, usage]) => ({ model: model || null, ...usage }))
        .toSorted(busiestFirst),
      by_tool: localBy(tallies, "tool")
        .map(([tool, usage]) => ({ tool, ...usage }))
        .toSorted(busiestFirst),
      handoffs_by_reason: handoffsByReason(tallies),
      no_agent_called: !tallies.calls.some(({ caller }) => mayBeAgent(caller)),
      by_caller: usageByCaller(tallies.calls, presence),
    },
    codex: {
      ...codexUsage(tallies.codex),
      by_day: codexBy(tallies, "period").map(([day, usage]) => ({ day, ...usage })),
      by_model: codexBy(tallies, "model")
        .map(([model, usage]) => ({ model: model || null, ...usage }))
        .toSorted((a, b) => b.responses - a.responses),
    },
  };
}
