import { Clock, Console, Effect } from "effect";
import { type Delivery, deliveryOf } from "../../domain/companion/delivery.ts";
import { reminderOf } from "../../domain/companion/messages.ts";
import { type Report, shortId } from "../../domain/companion/queue-records.ts";
import { sameModel } from "../../domain/model/installed.ts";
import { CompanionError, ReportFiles, ReportQueue, Reviewer } from "../../services/companion.ts";
import { OllamaService } from "../../services/ollama.ts";
import { printable } from "../reports/layout.ts";
import { abandonSending, blockOn, textOf } from "./reports.ts";

const POLL = "1 second";

const say = (text: string) => Console.log(printable(text));

const settle = Effect.fnUntraced(function* (id: string, delivery: Delivery) {
  const queue = yield* ReportQueue;
  if (delivery.kind === "delivered") {
    yield* ReportFiles.use((files) => files.write(id, "answer", delivery.answer));
    yield* queue.move(id, ["sending", "uncertain"], { status: "delivered", reason: null });
    return yield* say(`Codex answered ${shortId(id)}:\n${delivery.answer}\n`);
  }
  const { kind, reason } = delivery;
  if (kind === "later") yield* queue.setState({ wait: delivery.until });
  if (kind === "blocked") yield* queue.setState({ paused: reason });
  yield* queue.move(id, ["sending"], { status: kind === "uncertain" ? "uncertain" : "queued", reason });
  yield* say(`${shortId(id)} is ${kind === "uncertain" ? "uncertain" : "still queued"}: ${reason}`);
});

/** Codex keeps a message in its thread even when the turn fails, so a report that arrived is only pointed to. */
const messageFor = Effect.fnUntraced(function* (report: Report, text: string, thread: string | null) {
  if (thread === null) return text;
  const trace = yield* Reviewer.use((reviewer) => reviewer.trace(thread, report.id));
  return (trace?.arrived ?? report.thread === thread) ? reminderOf(report.id) : text;
});

const deliver = Effect.fnUntraced(function* (report: Report, codex: string, thread: string | null) {
  const [queue, reviewer] = [yield* ReportQueue, yield* Reviewer];
  const stored = yield* textOf(report);
  if (stored === undefined) {
    const reason = "Its text was deleted or altered. Cancel it and submit it again.";
    yield* queue.move(report.id, ["queued"], { status: "lost", reason });
    return yield* say(`${shortId(report.id)} is lost: ${reason}`);
  }
  const text = yield* messageFor(report, stored, thread);
  if (!(yield* queue.claim(report.id))) return yield* Effect.sleep(POLL);
  yield* say(`Sending to Codex:\n${text}\n`);
  const onThread = (opened: string) =>
    Effect.andThen(
      queue.move(report.id, ["sending"], { thread: opened }),
      thread === null ? queue.setState({ thread: opened }) : Effect.void,
    );
  const delivery = yield* reviewer.send({ codex, thread, text, onThread }).pipe(
    Effect.zipWith(Clock.currentTimeMillis, (ending, now) => deliveryOf(ending, thread, now)),
    Effect.catchTag("CompanionError", ({ message }) => Effect.succeed<Delivery>({ kind: "blocked", reason: message })),
  );
  yield* settle(report.id, delivery);
});

/** The oldest queued report whose run is still at its commit. */
const nextReport = Effect.gen(function* () {
  const queue = yield* ReportQueue;
  for (const report of yield* queue.reports) {
    if (report.status !== "queued") continue;
    const reason = yield* blockOn(report.run);
    if (reason === undefined) return report;
    if (reason !== report.reason) yield* queue.move(report.id, ["queued"], { reason });
  }
  return undefined;
});

/** Sends reports one at a time: those that can go now or, with `watch`, all that come, until `shutdown`. */
export const sendQueued = Effect.fnUntraced(function* ({ watch }: { readonly watch: boolean }) {
  const queue = yield* ReportQueue;
  yield* queue.lead;
  yield* Effect.acquireRelease(abandonSending, () => Effect.ignore(abandonSending));
  while (true) {
    const { codex, thread, paused, wait, stop } = yield* queue.state;
    if (codex === null) {
      return yield* new CompanionError({
        message: "Nothing is sent to Codex until you opt in: localagentbridge companion init-review",
      });
    }
    const mayGo = !stop && paused === null && wait <= (yield* Clock.currentTimeMillis);
    const report = mayGo ? yield* nextReport : undefined;
    if (report) yield* deliver(report, codex, thread);
    else if (watch && !stop) yield* Effect.sleep(POLL);
    else return;
  }
}, Effect.scoped);

/** Records the user's consent, once Codex is known to run. Gives its version. */
export const optIn = Effect.fnUntraced(function* (given: string | undefined, newThread: boolean) {
  const queue = yield* ReportQueue;
  const codex = given ?? (yield* queue.state).codex ?? "codex";
  const version = yield* Reviewer.use((reviewer) => reviewer.version(codex));
  yield* queue.setState({ codex, ...(newThread && { thread: null, paused: null }) });
  return version;
});

export const optOut = ReportQueue.use((queue) => queue.setState({ codex: null, stop: 1 }));

export const pause = ReportQueue.use((queue) => queue.setState({ paused: "You paused it." }));

export const resume = ReportQueue.use((queue) => queue.setState({ paused: null, wait: 0 }));

/** Asks the sender to stop after the report that it is sending, and says whether there was one. */
export const shutdown = Effect.gen(function* () {
  const queue = yield* ReportQueue;
  yield* queue.setState({ stop: 1 });
  return (yield* queue.leader) !== undefined;
});

/** Pins the model that writes reports; null gives the choice back to routing. The cap holds either way. */
export const selectModel = Effect.fnUntraced(function* (model: string | null) {
  if (model !== null) {
    const installed = yield* OllamaService.use((backend) => backend.installed);
    if (!installed.some(({ name }) => sameModel(name, model))) {
      return yield* new CompanionError({
        message: `${model} is not installed. See: localagentbridge companion inventory`,
      });
    }
  }
  yield* ReportQueue.use((queue) => queue.setState({ model }));
});
