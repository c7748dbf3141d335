import { localTime } from "../../domain/usage/calendar.ts";
import type {
  CallerUsage,
  CodexUsage,
  LocalUsage,
  Period,
  StatsReport,
  Sufficiency,
} from "../../domain/usage/stats.ts";
import { byteSize, columns, printable } from "../reports/layout.ts";

/** More would push the totals off the screen. JSON and CSV have every day. */
const DAYS_SHOWN = 14;

/** Not `toLocaleString`, whose first call takes longer than the whole report. */
const count = (value: number | null | undefined) => value?.toString().replace(/\B(?=(?:\d{3})+$)/g, ",") ?? "-";
const percent = (share: number | null) => (share === null ? "-" : `${(share * 100).toFixed(1)} %`);
const duration = (ms: number | null) => (ms === null ? "-" : ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

const moment = (iso: string) => localTime(Date.parse(iso)).replace("T", " ");

const table = (header: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>) =>
  rows.length === 0 ? "" : columns([header, ...rows]);

const lines = (...parts: ReadonlyArray<string | false | null>) => parts.filter(Boolean).join("\n");

function heading({ since, first_day, last_day, codex_complete_from }: Period) {
  const asked = since === null ? "all time" : `since ${moment(since)}`;
  const span = first_day === last_day ? `on ${first_day}` : `from ${first_day} to ${last_day}`;
  return lines(
    `Period: ${asked}, ${first_day === null ? "with no records yet" : `with records ${span}`}.`,
    codex_complete_from &&
      `Codex is complete from ${codex_complete_from}. To add its older rollouts: localagentbridge stats --backfill`,
  );
}

const CODEX_HEADER = ["Responses", "Input", "Cached", "Output", "Reasoning"];
const codexCells = (usage: CodexUsage | undefined) =>
  [usage?.responses, usage?.input, usage?.cached_input, usage?.output, usage?.reasoning_output].map(count);

const totals = ({ local, codex }: StatsReport) =>
  table(
    ["", "Local", "Codex"],
    [
      ["Tool calls", count(local.calls), ""],
      ["Model responses", count(local.attempts), count(codex.responses)],
      ["Input tokens", count(local.prompt_tokens), count(codex.input)],
      ["  of which cached", "", count(codex.cached_input)],
      ["Output tokens", count(local.output_tokens), count(codex.output)],
      ["  of which reasoning", "", count(codex.reasoning_output)],
    ],
  );

const outcomes = (local: LocalUsage) =>
  lines(
    `Reviews: ${count(local.accepted)} accepted, ${count(local.corrected)} corrected, ${count(local.rejected)} rejected.`,
    `Cache hits: ${count(local.cache_hits)}. Handoffs: ${count(local.handoffs)}.`,
    `Read ${byteSize(local.input_bytes)}. First replies took ${byteSize(local.returned_bytes)} (compression ${percent(local.compression)}), and follow-ups ${byteSize(local.follow_up_bytes)} more.`,
  );

const outOf = (part: number | null, whole: number | null) => (whole ? `${count(part)} of ${count(whole)}` : "-");

const sufficiencyCells = (usage: Sufficiency) => [
  count(usage.calls),
  count(usage.errors),
  outOf(usage.first_reply_was_last, usage.tasks),
  outOf(usage.read_again, usage.replies_in_rollouts),
];

const byCaller = ({ local }: StatsReport) =>
  table(
    ["Caller", "Calls", "Refused", "First reply was the last", "Read again in its shell"],
    local.by_caller.flatMap((usage) => [
      [usage.title, ...sufficiencyCells(usage)],
      ...usage.by_tool.map((ofTool) => [`  ${ofTool.tool}`, ...sufficiencyCells(ofTool)]),
    ]),
  );

const costOf = ({ title, last_connected, tokens_per_request: tokens, warning }: CallerUsage) => [
  last_connected &&
    `${title} last connected at ${moment(last_connected)}. The bridge adds up to about ${count(tokens)} tokens to each of its requests.`,
  warning && `Warning: ${warning}`,
];

const presence = ({ local }: StatsReport) =>
  printable(lines(local.no_agent_called && "No agent has called in this period.", ...local.by_caller.flatMap(costOf)));

function byDay({ local, codex }: StatsReport) {
  const localOn = new Map(local.by_day.map((usage) => [usage.day, usage]));
  const codexOn = new Map(codex.by_day.map((usage) => [usage.day, usage]));
  const days = [...new Set([...localOn.keys(), ...codexOn.keys()])].toSorted();
  const rows = days.slice(-DAYS_SHOWN).map((day) => {
    const usage = localOn.get(day);
    const sizes = usage ? [usage.input_bytes, usage.returned_bytes + usage.follow_up_bytes].map(byteSize) : ["-", "-"];
    return [day, count(usage?.calls), ...sizes, ...codexCells(codexOn.get(day))];
  });
  return lines(
    table(["Day", "Local calls", "In", "Returned", "Codex responses", ...CODEX_HEADER.slice(1)], rows),
    days.length > DAYS_SHOWN && `The last ${DAYS_SHOWN} of ${days.length} days. --csv and --json list them all.`,
  );
}

const REVIEW_HEADER = ["Accepted", "Corrected", "Rejected"];
const reviewCells = (usage: LocalUsage) => [usage.accepted, usage.corrected, usage.rejected].map(count);

const byTool = ({ local }: StatsReport) =>
  table(
    ["Tool", "Calls", "In", "First replies", "Compression", "Follow-ups", "Mean time", "Handoffs", ...REVIEW_HEADER],
    local.by_tool.map((usage) => [
      usage.tool,
      count(usage.calls),
      byteSize(usage.input_bytes),
      byteSize(usage.returned_bytes),
      percent(usage.compression),
      byteSize(usage.follow_up_bytes),
      duration(usage.latency_ms.call),
      count(usage.handoffs),
      ...reviewCells(usage),
    ]),
  );

const byLocalModel = ({ local }: StatsReport) =>
  table(
    ["Local model", "Calls", "Attempts", "Load", "Prompt", "Generation", "Tokens/s", ...REVIEW_HEADER],
    local.by_model.map((usage) => [
      usage.model ?? "(no model)",
      count(usage.calls),
      count(usage.attempts),
      ...[usage.latency_ms.load, usage.latency_ms.prompt, usage.latency_ms.generation].map(duration),
      usage.tokens_per_second?.toFixed(1) ?? "-",
      ...reviewCells(usage),
    ]),
  );

const byCodexModel = ({ codex }: StatsReport) =>
  table(
    ["Codex model", ...CODEX_HEADER],
    codex.by_model.map((usage) => [usage.model ?? "(unknown)", ...codexCells(usage)]),
  );

const handoffs = ({ local }: StatsReport) =>
  table(
    ["Handoff reason", "Calls"],
    local.handoffs_by_reason.map(({ reason, calls }) => [reason, count(calls)]),
  );

/** The report for a person. A dash is a counter that was never reported. */
export const statsText = (report: StatsReport) =>
  [
    heading(report.period),
    byCaller(report),
    presence(report),
    totals(report),
    report.local.calls > 0 && outcomes(report.local),
    ...[byDay, byTool, byLocalModel, byCodexModel, handoffs].map((section) => section(report)),
    printable(lines(...report.warnings.map((warning) => `Warning: ${warning}`))),
  ]
    .filter(Boolean)
    .join("\n\n");
