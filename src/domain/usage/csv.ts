import Papa from "papaparse";
import type { CodexUsage, LocalUsage, StatsReport } from "./report.ts";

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
