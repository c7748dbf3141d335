import { randomUUID } from "node:crypto";
import { Clock, Effect } from "effect";
import { isOpen, movedHead, type Run, shortId } from "../../domain/companion/queue.ts";
import { CompanionError, ReportFiles, ReportQueue } from "../../services/companion.ts";
import { Fs } from "../../services/fs.ts";
import { Git } from "../../services/git.ts";
import { byPrefix } from "./reports.ts";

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
