import { hash, randomUUID } from "node:crypto";
import { Clock, Effect } from "effect";
import {
  isOpen,
  movedHead,
  type Report,
  type ReportStatus,
  type Run,
  shortId,
} from "../../domain/companion/queue-records.ts";
import type { Review } from "../../domain/routing/vocabulary.ts";
import { CompanionError, ReportFiles, ReportQueue, Reviewer } from "../../services/companion.ts";
import { Fs } from "../../services/fs.ts";
import { Git } from "../../services/git.ts";
import { recordFeedback } from "../tools/feedback.ts";

export const digestOf = (text: string) => hash("sha256", text, "base64url");

const byPrefix = <A extends { readonly id: string }>(items: ReadonlyArray<A>, prefix: string, noun: string) => {
  const [match, another] = prefix === "" ? [] : items.filter(({ id }) => id.startsWith(prefix));
  if (match && !another) return Effect.succeed(match);
  const message = `${match ? "More than one" : "No"} ${noun} has an id that starts with "${prefix}".`;
  return Effect.fail(new CompanionError({ message }));
};

/** Under a dead sender, a report that is `sending` may or may not have gone. */
export const abandonSending = Effect.gen(function* () {
  const queue = yield* ReportQueue;
  const reason = "The companion stopped while sending it.";
  for (const { id, status } of yield* queue.reports) {
    if (status === "sending") yield* queue.move(id, ["sending"], { status: "uncertain", reason });
  }
});

/** The reports as they stand, whether or not the last sender had time to say so. */
export const currentReports = Effect.gen(function* () {
  const queue = yield* ReportQueue;
  if ((yield* queue.leader) === undefined) yield* abandonSending;
  return yield* queue.reports;
});

export const findReport = (prefix: string) => Effect.flatMap(currentReports, (all) => byPrefix(all, prefix, "report"));

/** The text as it was shown when it was queued, or nothing. */
export const textOf = ({ id, digest }: Report) =>
  ReportFiles.use((files) => files.read(id, "report")).pipe(
    Effect.map((text) => (text !== undefined && digestOf(text) === digest ? text : undefined)),
  );

const wrongStatus = ({ id, status }: Report, from: ReadonlyArray<ReportStatus>) =>
  new CompanionError({
    message: `Report ${shortId(id)} is ${status}, and this needs one that is ${from.join(" or ")}.`,
  });

const move = (report: Report, from: ReadonlyArray<ReportStatus>, change: Partial<Report>) =>
  ReportQueue.use((queue) => queue.move(report.id, from, change)).pipe(
    Effect.filterOrFail(Boolean, () => wrongStatus(report, from)),
    Effect.as<Report>({ ...report, ...change }),
  );

export const cancel = Effect.fnUntraced(function* (prefix: string) {
  const report = yield* move(yield* findReport(prefix), ["queued", "uncertain", "lost"], {
    status: "cancelled",
    reason: null,
  });
  yield* ReportFiles.use((files) => files.remove(report.id));
  return report;
});

/** Settles an uncertain report by the user's word, or else by what the thread's rollout holds. */
export const reconcile = Effect.fnUntraced(function* (prefix: string, given: "delivered" | "queued" | undefined) {
  const report = yield* findReport(prefix);
  const { id } = report;
  if (report.status !== "uncertain") return yield* wrongStatus(report, ["uncertain"]);
  const thread = report.thread ?? (yield* ReportQueue.use((queue) => queue.state)).thread;
  const trace = thread === null ? undefined : yield* Reviewer.use((reviewer) => reviewer.trace(thread, id));
  if (trace === undefined && given === undefined) {
    return yield* new CompanionError({
      message: `Codex has no record that can settle ${shortId(id)}. Look in Codex, then pass --as delivered or --as queued.`,
    });
  }
  const answer = trace?.answer;
  if (answer !== undefined) yield* ReportFiles.use((files) => files.write(id, "answer", answer));
  const status = given ?? (answer === undefined ? "queued" : "delivered");
  return yield* move(report, ["uncertain"], { status, reason: null });
});

/** Records the user's judgement of a delivered report. It counts as a review of the local model that wrote it. */
export const decide = Effect.fnUntraced(function* (prefix: string, decision: Review, validation: string | undefined) {
  const report = yield* findReport(prefix);
  const { id, request } = report;
  if (report.status !== "delivered") return yield* wrongStatus(report, ["delivered"]);
  if (validation !== undefined) yield* ReportFiles.use((files) => files.write(id, "validation", validation));
  if (request !== null) yield* recordFeedback([{ request_id: request, outcome: decision }]);
  return yield* move(report, ["delivered"], { decision });
});

const projectRoot = Fs.use((fs) => Effect.map(fs.roots, ([root = ""]) => root));

export const createRun = Effect.gen(function* () {
  const root = yield* projectRoot;
  const head = yield* Git.use((git) => git.head(root));
  const run: Run = { id: randomUUID(), root, head, at: yield* Clock.currentTimeMillis, finalized: null };
  if (yield* ReportQueue.use((queue) => queue.addRun(run))) return run;
  return yield* new CompanionError({ message: `${root} has an open run. Finalize it first.` });
});

/** The open run that is named, or else this project's, if it has one. */
export const openRun = Effect.fnUntraced(function* (id: string | undefined) {
  const open = (yield* ReportQueue.use((queue) => queue.runs)).filter(({ finalized }) => finalized === null);
  if (id !== undefined) return yield* byPrefix(open, id, "open run");
  const root = yield* Effect.orElseSucceed(projectRoot, () => undefined);
  return open.find((run) => run.root === root);
});

/** Why a run's reports cannot go on, if they cannot. */
export const blockOn = Effect.fnUntraced(function* (id: string | null) {
  if (id === null) return undefined;
  const run = (yield* ReportQueue.use((queue) => queue.runs)).find((each) => each.id === id);
  if (run === undefined) return undefined;
  return yield* Git.use((git) => git.head(run.root)).pipe(
    Effect.match({ onSuccess: (head) => movedHead(run, head), onFailure: ({ message }) => message }),
  );
});

/** Closes a run and deletes its reports' texts. Where there is no run, the same for the reports outside any. */
export const finalize = Effect.fnUntraced(function* (id: string | undefined) {
  const [queue, files] = [yield* ReportQueue, yield* ReportFiles];
  const run = yield* openRun(id);
  const reports = (yield* queue.reports).filter((report) => report.run === (run?.id ?? null));
  const open = reports.filter(isOpen).map((report) => `${shortId(report.id)} (${report.status})`);
  if (open.length > 0) {
    return yield* new CompanionError({ message: `Decide or cancel these reports first: ${open.join(", ")}.` });
  }
  for (const report of reports) yield* files.remove(report.id);
  if (run) yield* queue.finalizeRun(run.id, yield* Clock.currentTimeMillis);
  return run;
});
