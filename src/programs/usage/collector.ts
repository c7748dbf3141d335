import { Clock, Duration, Effect, Schedule } from "effect";
import { CollectorLock, OtlpReceiver } from "../../services/collector.ts";
import type { Rollout } from "../../services/rollouts.ts";
import { Settings } from "../../services/settings.ts";
import { UsageStore } from "../../services/usage-store.ts";
import { pollRollouts, type ScanOptions, scanRollouts } from "./scan.ts";

/** A rollout written this recently is polled. The others wait for the next discovery. */
const ACTIVE_MS = 15 * 60_000;

const holdLock = CollectorLock.use((lock) => lock.hold);

/** Logs a problem the first time only: it is likely to recur on every pass. */
function warnOnce() {
  const said = new Set<string>();
  return (message: string) => (said.has(message) ? Effect.void : (said.add(message), Effect.logWarning(message)));
}

/** Takes the port as soon as it is free. */
const receiveOtlp = Effect.gen(function* () {
  const { otel_port: port, discover_seconds } = (yield* Settings).monitor;
  if (port === 0) return yield* Effect.log("OTLP is off (monitor.otel_port = 0).");
  const [receiver, store] = [yield* OtlpReceiver, yield* UsageStore];
  const warn = warnOnce();
  return yield* receiver
    .listen(port, (found) => store.save(found))
    .pipe(
      Effect.andThen(Effect.log(`Receiving OTLP logs at http://127.0.0.1:${port}/v1/logs`)),
      Effect.tapError(({ message }) => warn(`${message} Rollouts are still read.`)),
      Effect.andThen(Effect.never),
      Effect.scoped,
      Effect.retry(Schedule.spaced(Duration.seconds(discover_seconds))),
    );
});

const watchRollouts = Effect.fnUntraced(function* (options: ScanOptions) {
  const { codex_home, monitor } = yield* Settings;
  const warn = warnOnce();
  let active: ReadonlyArray<Rollout> = [];
  let discoverAt = 0;
  const pass = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    const discover = now >= discoverAt;
    const { rollouts, problems } = yield* discover ? scanRollouts(options) : pollRollouts(active);
    if (discover) discoverAt = now + monitor.discover_seconds * 1000;
    active = rollouts.filter(({ modifiedAt }) => modifiedAt > now - ACTIVE_MS);
    yield* Effect.forEach(problems, warn);
  });
  yield* Effect.log(`Reading rollouts under ${codex_home}`);
  return yield* pass.pipe(
    Effect.catch(({ message }) => warn(message)),
    Effect.andThen(Effect.sleep(Duration.seconds(monitor.poll_seconds))),
    Effect.forever,
  );
});

/** Collects Codex's usage from both streams until it is interrupted. */
export const runCollector = (options: ScanOptions = {}) =>
  holdLock.pipe(Effect.andThen(Effect.forkScoped(receiveOtlp)), Effect.andThen(watchRollouts(options)), Effect.scoped);

/** Reads the rollouts once, and opens no port. */
export const collectOnce = (options: ScanOptions) =>
  holdLock.pipe(Effect.andThen(scanRollouts(options)), Effect.scoped);
