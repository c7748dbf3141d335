// What `stats --json` prints. A counter that was never reported is null, not zero.
import Papa from "papaparse";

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
  /** `input_bytes`, with each task's held to what an agent is shown of one long output. */
  readonly shown_at_most_bytes: number;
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

/** The most that the bridge can have kept out of the agent's context, after its own costs. */
export interface ContextBalance {
  readonly shown_at_most_bytes: number;
  readonly returned_bytes: number;
  readonly follow_up_bytes: number;
  /** The tool catalog, once for each conversation. */
  readonly catalog_bytes: number;
  readonly conversations: number;
  /** The first figure less the three costs. Negative when the bridge added more than it kept out. */
  readonly net_bytes: number;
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
    readonly context: ContextBalance;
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

/** A row for each total, day, model, tool and handoff reason. A counter that was never reported is an empty cell. */
export function statsCsv({ local, codex }: StatsReport) {
  const { by_day, by_model, by_tool, handoffs_by_reason, context, ...localTotal } = local;
  const { by_day: codexDays, by_model: codexModels, ...codexTotal } = codex;
  const totals = [{ ...localRow("total", null, localTotal), ...context }, codexRow("total", null, codexTotal)];
  const data = [
    ...totals,
    ...by_day.map(({ day, ...usage }) => localRow("day", day, usage)),
    ...by_model.map(({ model, ...usage }) => localRow("model", model, usage)),
    ...by_tool.map(({ tool, ...usage }) => localRow("tool", tool, usage)),
    ...handoffs_by_reason.map(({ reason, calls }) => row("local", "handoff_reason", reason, { handoffs: calls })),
    ...codexDays.map(({ day, ...usage }) => codexRow("day", day, usage)),
    ...codexModels.map(({ model, ...usage }) => codexRow("model", model, usage)),
  ];
  const fields = [...new Set(totals.flatMap((total) => Object.keys(total)))];
  return Papa.unparse({ fields, data }, { escapeFormulae: FORMULA, newline: "\n" });
}
