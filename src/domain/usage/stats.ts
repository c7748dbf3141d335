// What `stats --json` prints. A counter that was never reported is null, not zero.
import Papa from "papaparse";
import type { Caller } from "./callers.ts";

/** The bridge's own work. */
export interface LocalUsage {
  /** Tool calls, with or without a model. The participants of a consensus are not calls of their own. */
  readonly calls: number;
  /** Logical tasks: calls that are neither a follow-up nor an `expand`. */
  readonly tasks: number;
  readonly cache_hits: number;
  readonly handoffs: number;
  readonly accepted: number;
  readonly corrected: number;
  readonly rejected: number;
  /** What each answered task was given, once however many attempts and follow-ups it took. */
  readonly input_bytes: number;
  /** The first reply of each task. */
  readonly returned_bytes: number;
  /** 1 - returned / input. Negative is expansion. */
  readonly compression: number | null;
  /** The replies to follow-ups and `expand`. */
  readonly follow_up_bytes: number;
  /** The answers of consensus participants, which the agent sees only inside their task's reply. */
  readonly participant_bytes: number;
  readonly attempts: number;
  readonly prompt_tokens: number | null;
  readonly output_tokens: number | null;
  readonly tokens_per_second: number | null;
  /** Means: `call` over calls, the others over the attempts that reported them. */
  readonly latency_ms: {
    readonly call: number | null;
    readonly load: number | null;
    readonly prompt: number | null;
    readonly generation: number | null;
  };
}

/** Codex's own counters. Cached input is part of input, and reasoning is part of output. */
export interface CodexUsage {
  readonly responses: number;
  /** Threads, sub-agents included, on the day and model of their first response. */
  readonly threads: number;
  readonly input: number | null;
  readonly cached_input: number | null;
  readonly output: number | null;
  readonly reasoning_output: number | null;
}

/** How often one call was enough. */
export interface Sufficiency {
  readonly calls: number;
  /** The calls that were refused. */
  readonly errors: number;
  readonly tasks: number;
  /** The tasks that got a reply, and no follow-up or `expand` after it. */
  readonly first_reply_was_last: number;
  /** Our replies in Codex's rollouts. Null if there is none, as for every other caller. */
  readonly replies_in_rollouts: number | null;
  /** Those after which Codex read one of the same files through its shell. */
  readonly read_again: number | null;
}

export interface CallerUsage extends Sufficiency {
  readonly caller: Caller;
  readonly title: string;
  readonly is_agent: boolean;
  /** In ISO 8601, and of all time. */
  readonly last_connected: string | null;
  readonly last_call: string | null;
  /** The tool list that the agent was last given, and the policy. It can be part of every request, used or not. */
  readonly bytes_per_request: number | null;
  /** An estimate from those bytes. */
  readonly tokens_per_request: number | null;
  /** Why the bridge is, or may be, only a cost to this agent. */
  readonly warning: string | null;
  readonly by_tool: ReadonlyArray<{ readonly tool: string } & Sufficiency>;
}

export interface Period {
  /** The start that was asked for, in ISO 8601; null for all time. */
  readonly since: string | null;
  /** The first and last day with a record. Days are local, as YYYY-MM-DD. */
  readonly first_day: string | null;
  readonly last_day: string | null;
  /** Rollouts last written before this day have not been read; null if there is none such. */
  readonly codex_complete_from: string | null;
}

export interface StatsReport {
  readonly period: Period;
  readonly local: LocalUsage & {
    /** Oldest first. Days without a record are left out. */
    readonly by_day: ReadonlyArray<{ readonly day: string } & LocalUsage>;
    /** Busiest first. `model` is null for the calls that used none. */
    readonly by_model: ReadonlyArray<{ readonly model: string | null } & LocalUsage>;
    readonly by_tool: ReadonlyArray<{ readonly tool: string } & LocalUsage>;
    readonly handoffs_by_reason: ReadonlyArray<{ readonly reason: string; readonly calls: number }>;
    /** False also where an agent may have called: through a hook, or before callers were recorded. */
    readonly no_agent_called: boolean;
    readonly by_caller: ReadonlyArray<CallerUsage>;
  };
  readonly codex: CodexUsage & {
    readonly by_day: ReadonlyArray<{ readonly day: string } & CodexUsage>;
    readonly by_model: ReadonlyArray<{ readonly model: string | null } & CodexUsage>;
  };
  /** Why the figures may be incomplete, a sentence each. */
  readonly warnings: ReadonlyArray<string>;
}

/** What a spreadsheet would run as a formula, also behind blanks or in full-width forms. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

function localCells({ latency_ms, ...usage }: LocalUsage) {
  const latencies = Object.entries(latency_ms).map(([name, ms]) => [`mean_${name}_ms`, ms] as const);
  return { ...usage, ...Object.fromEntries(latencies) };
}

const row = (source: string, group: string, name: string | null, cells: object) => ({ source, group, name, ...cells });
const localRow = (group: string, name: string | null, usage: LocalUsage) =>
  row("local", group, name, localCells(usage));
const codexRow = (group: string, name: string | null, usage: CodexUsage) => row("codex", group, name, usage);

const callerRows = ({ caller, by_tool, ...usage }: CallerUsage) => [
  row("local", "caller", caller, usage),
  ...by_tool.map(({ tool, ...ofTool }) => row("local", "caller_tool", `${caller} ${tool}`, ofTool)),
];

/** A row for each total, day, model, tool, reason and caller. A counter that was never reported is an empty cell. */
export function statsCsv({ local, codex }: StatsReport) {
  const { by_day, by_model, by_tool, handoffs_by_reason, by_caller, no_agent_called: _, ...localTotal } = local;
  const { by_day: codexDays, by_model: codexModels, ...codexTotal } = codex;
  const totals = [localRow("total", null, localTotal), codexRow("total", null, codexTotal)];
  const data = [
    ...totals,
    ...by_day.map(({ day, ...usage }) => localRow("day", day, usage)),
    ...by_model.map(({ model, ...usage }) => localRow("model", model, usage)),
    ...by_tool.map(({ tool, ...usage }) => localRow("tool", tool, usage)),
    ...handoffs_by_reason.map(({ reason, calls }) => row("local", "handoff_reason", reason, { handoffs: calls })),
    ...by_caller.flatMap(callerRows),
    ...codexDays.map(({ day, ...usage }) => codexRow("day", day, usage)),
    ...codexModels.map(({ model, ...usage }) => codexRow("model", model, usage)),
  ];
  const fields = [...new Set(data.flatMap((each) => Object.keys(each)))];
  return Papa.unparse({ fields, data }, { escapeFormulae: FORMULA, newline: "\n" });
}
