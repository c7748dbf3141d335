import { Clock, Effect } from "effect";
import { isOpen, type Report, shortId } from "../../domain/companion/queue-records.ts";
import { ReportFiles, ReportQueue } from "../../services/companion.ts";
import { byteSize, columns, printable } from "../reports/layout.ts";
import { currentReports, textOf } from "./reports.ts";

const summaryOf = (report: Report) => ({
  id: report.id,
  run: report.run,
  kind: report.kind,
  at: new Date(report.at).toISOString(),
  bytes: report.bytes,
  status: report.status,
  reason: report.reason,
  decision: report.decision,
  open: isOpen(report),
});

export const queueStatus = Effect.gen(function* () {
  const queue = yield* ReportQueue;
  const { codex, thread, model, paused, wait } = yield* queue.state;
  return {
    codex,
    thread,
    model,
    paused,
    waiting_until: wait > (yield* Clock.currentTimeMillis) ? new Date(wait).toISOString() : null,
    worker: (yield* queue.leader) ?? null,
    runs: (yield* queue.runs)
      .filter(({ finalized }) => finalized === null)
      .map(({ id, root, head }) => ({ id, root, head })),
    reports: (yield* currentReports).map(summaryOf),
  };
});

const localTime = (time: string) => new Date(time).toLocaleString("sv-SE");

/** A person is shown the reports that are open and the last few others. */
const RECENT_REPORTS = 10;

export const statusText = (status: Effect.Success<typeof queueStatus>) => {
  const { codex, thread, model, paused, waiting_until, worker, runs, reports } = status;
  const listed = reports.filter(({ open }, at) => open || at >= reports.length - RECENT_REPORTS);
  const table = columns([
    ["report", "queued", "kind", "size", "status"],
    ...listed.map((report) => [
      shortId(report.id),
      localTime(report.at),
      report.kind,
      byteSize(report.bytes),
      [report.status, report.decision, report.reason].filter(Boolean).join(": "),
    ]),
  ]);
  const lines = [
    codex === null
      ? "Off: nothing is sent until you run init-review."
      : `Thread: ${thread ?? "begins with the first report"}`,
    model && `Local model: ${model}`,
    worker && `Sender: process ${worker}`,
    paused && `Paused until resume: ${paused}`,
    waiting_until && `Waiting until ${localTime(waiting_until)}`,
    ...runs.map(({ id, root, head }) => `Run ${shortId(id)}: ${root} at ${shortId(head)}`),
    reports.length === 0 ? "No reports." : `\n${table}`,
  ];
  return printable(lines.filter(Boolean).join("\n"));
};

export const reportDetails = Effect.fnUntraced(function* (report: Report) {
  const files = yield* ReportFiles;
  return {
    ...summaryOf(report),
    text: (yield* textOf(report)) ?? null,
    answer: (yield* files.read(report.id, "answer")) ?? null,
    validation: (yield* files.read(report.id, "validation")) ?? null,
  };
});

export const detailsText = (details: Effect.Success<ReturnType<typeof reportDetails>>) => {
  const { id, status, reason, decision, text, answer, validation } = details;
  const parts = [
    `Report ${shortId(id)} is ${status}${decision ? ` and ${decision}` : ""}. ${reason ?? ""}`.trim(),
    text === null
      ? "Its text is no longer kept."
      : `${status === "queued" ? "This is all that Codex will be sent" : "Its text"}:\n${text}`,
    answer && `Codex answered:\n${answer}`,
    validation && `Validation: ${validation}`,
  ];
  return printable(parts.filter(Boolean).join("\n\n"));
};
