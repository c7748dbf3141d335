import { randomUUID } from "node:crypto";
import { Clock, Effect, Result } from "effect";
import { messageOf } from "../../domain/companion/messages.ts";
import type { Report } from "../../domain/companion/queue-records.ts";
import { argumentsOf, type ReportRequest, usagePeriodOf } from "../../domain/companion/report-request.ts";
import type { Config } from "../../domain/config/config.ts";
import { excessOf } from "../../domain/input/limits.ts";
import { jsonText } from "../../domain/reply/writing.ts";
import { maskSecrets } from "../../domain/secrets/mask.ts";
import { CompanionError, ReportFiles, ReportQueue } from "../../services/companion.ts";
import { Settings } from "../../services/settings.ts";
import { callTool } from "../tools/bridge.ts";
import { statsReport } from "../usage/stats-report.ts";
import { statsText } from "../usage/stats-text.ts";
import { blockOn, digestOf, openRun } from "./reports.ts";

const pinnedTo = (model: string | null) => (config: Config) =>
  model === null ? config : { ...config, model, roles: {}, adaptive: { ...config.adaptive, enabled: false } };

const notQueued = (reason = "") => new CompanionError({ message: `Nothing was queued. ${reason}` });

const resultOf = Effect.fnUntraced(function* (request: ReportRequest) {
  // Codex is sent the objective whole, even of a tool that takes none.
  const excess = excessOf({ task: request.objective ?? "", terms: [] });
  if (excess) return yield* notQueued(excess);
  if (request.tool === "usage") {
    const period = yield* Effect.fromResult(Result.mapError(usagePeriodOf(request), notQueued));
    return { text: statsText(yield* statsReport(period)), call: null };
  }
  const { model } = yield* ReportQueue.use((queue) => queue.state);
  const reply = yield* Effect.updateService(
    callTool(request.tool, argumentsOf(request.tool, request)),
    Settings,
    pinnedTo(model),
  );
  if (reply.status === "error") return yield* notQueued(reply.reason);
  const byModel = reply.status === "ok" && reply._meta?.model_saw !== undefined;
  return { text: jsonText(reply), call: byModel ? (reply._meta?.request_id ?? null) : null };
});

const withKey = (key: string | null) =>
  ReportQueue.use((queue) => queue.reports).pipe(
    Effect.map((all) => all.find((report) => key !== null && report.key === key && report.status !== "cancelled")),
  );

/** Makes a report now, so that the user can read exactly what will be sent, and queues it. A `task_key` queues once. */
export const submit = Effect.fnUntraced(function* (request: ReportRequest, runId: string | undefined) {
  const [queue, files] = [yield* ReportQueue, yield* ReportFiles];
  const run = (yield* openRun(runId))?.id ?? null;
  const key = request.task_key ? digestOf(`${run}:${request.task_key}`) : null;
  const earlier = yield* withKey(key);
  if (earlier) return { report: earlier, isNew: false };
  const block = yield* blockOn(run);
  if (block) return yield* new CompanionError({ message: `${block} Finalize it, then create another.` });

  const result = yield* resultOf(request);
  const id = randomUUID();
  const text = maskSecrets(messageOf(id, request, result.text));
  const report: Report = {
    id,
    key,
    run,
    kind: request.tool,
    request: result.call,
    at: yield* Clock.currentTimeMillis,
    bytes: Buffer.byteLength(text),
    digest: digestOf(text),
    status: "queued",
    thread: null,
    reason: null,
    decision: null,
  };
  yield* files.write(id, "report", text);
  if (yield* Effect.onError(queue.add(report), () => Effect.ignore(files.remove(id)))) return { report, isNew: true };
  yield* files.remove(id);
  return { report: (yield* withKey(key)) ?? report, isNew: false };
});
