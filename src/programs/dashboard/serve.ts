import { Console, Deferred, Effect, References, Schedule } from "effect";
import { HttpRouter, HttpServer, HttpStaticServer } from "effect/http";
import { Activity } from "../../services/dashboard.ts";
import { Settings } from "../../services/settings.ts";
import { runCollector } from "../usage/collector.ts";
import { Access, refusal, requireOurOrigin, type View } from "./access.ts";
import { apiRoutes } from "./api.ts";
import { configured, restartedOnChange } from "./following.ts";
import { announce } from "./instance.ts";
import { Windows } from "./windows.ts";

export interface ServeOptions {
  /** The folder of the page's files. */
  readonly page: string;
  /** What to open at start, if anything. */
  readonly view: View | undefined;
  readonly tray: boolean;
}

const answerRequests = Effect.fnUntraced(function* (page: string) {
  const api = yield* HttpRouter.toHttpEffect(apiRoutes);
  const files = yield* HttpStaticServer.make({ root: page });
  const app = api.pipe(
    Effect.catch(() => files),
    Effect.orElseSucceed(() => refusal(404, "No such page.")),
  );
  yield* HttpServer.serveEffect(requireOurOrigin(configured(app)));
});

const showUp = Effect.fnUntraced(function* ({ view, tray }: ServeOptions) {
  const windows = yield* Windows;
  if (tray) yield* windows.startTray;
  const { trayRunning, trayProblem } = yield* windows.state;
  if (trayProblem) yield* Console.error(trayProblem);
  const staysInTray = trayRunning && (yield* configured(Activity.use((activity) => activity.preferences))).startInTray;
  if (view && !staysInTray) yield* windows.open(view);
});

/** While another collector holds the data directory it does the work, and this one takes over when it ends. */
const collect = Settings.use(({ monitor }) =>
  runCollector().pipe(
    Effect.retry(Schedule.spaced(monitor.discover_seconds * 1000)),
    Effect.provideService(References.MinimumLogLevel, "Warn"),
  ),
);

/** The page works without the collector, the tray or a browser, so a failure of theirs is only told. */
const onTheSide = <R>(work: Effect.Effect<unknown, Error, R>) =>
  Effect.forkScoped(Effect.catch(work, (error) => Console.error(error.message)));

/** Serves the page and collects Codex's usage until the user quits. */
export const serveDashboard = Effect.fn("serveDashboard")(function* (options: ServeOptions) {
  const link = (yield* Access).link("dashboard");
  yield* answerRequests(options.page);
  // A data directory that cannot be written is explained on the page.
  yield* Effect.ignore(announce(link));
  yield* Console.log(link);
  yield* onTheSide(restartedOnChange(collect));
  yield* onTheSide(showUp(options));
  yield* Deferred.await((yield* Windows).quit);
}, Effect.scoped);
