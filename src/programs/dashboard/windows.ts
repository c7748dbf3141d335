import { isDeepStrictEqual } from "node:util";
import { Context, Deferred, Effect, FiberHandle, Layer, Queue, Semaphore, Stream } from "effect";
import type { DesktopPart, DesktopState } from "../../domain/dashboard/preferences.ts";
import { type TrayChoice, trayFace, type TrayOrder, widgetRules } from "../../domain/dashboard/tray.ts";
import { Desktop, type DesktopError } from "../../services/dashboard.ts";
import { Store } from "../../services/store.ts";
import { Access, type View } from "./access.ts";
import { configured } from "./following.ts";
import { liveFeed } from "./live-feed.ts";

/** The dashboard's presence on the desktop: the browser, the tray and its widget. */
export class Windows extends Context.Service<
  Windows,
  {
    readonly state: Effect.Effect<DesktopState>;
    /** Starts the tray if it is installed, and waits until its icon is up or it has failed. */
    readonly startTray: Effect.Effect<void>;
    /** The widget opens in the tray's own window if there is one, else in the browser. */
    open(view: View): Effect.Effect<void, DesktopError>;
    setInstalled(part: DesktopPart, installed: boolean): Effect.Effect<void, DesktopError>;
    readonly quit: Deferred.Deferred<void>;
  }
>()("lab/Windows") {}

const TRAY_PATIENCE = "20 seconds";

/** A change that would not show, such as a heartbeat, is not sent. */
const ordersFromFeed = (popup: TrayOrder) =>
  liveFeed.pipe(
    Stream.flatMap((update) => {
      const draw: TrayOrder = { type: "draw", face: trayFace(update), rules: widgetRules(update) };
      return Stream.fromArray(update.popups.length > 0 ? [draw, popup] : [draw]);
    }),
    Stream.changesWith((a, b) => isDeepStrictEqual(a, b)),
  );

const make = Effect.gen(function* () {
  const [desktop, access] = yield* Effect.all([Desktop, Access]);
  const feedServices = yield* Effect.context<Stream.Services<typeof liveFeed>>();
  const requests = yield* Queue.unbounded<TrayOrder>();
  const quit = yield* Deferred.make<void>();
  const trayProcess = yield* FiberHandle.make();
  const oneChange = yield* Semaphore.make(1);
  let tray = { trayRunning: false, trayProblem: null as string | null };

  const show = (focus: boolean): TrayOrder => ({ type: "show", url: access.link("widget"), focus });

  const open = (view: View) =>
    Effect.suspend(() =>
      view === "widget" && tray.trayRunning
        ? Effect.asVoid(Queue.offer(requests, show(true)))
        : desktop.openBrowser(access.oneTimeLink(view)),
    );

  const obey = (choice: TrayChoice): Effect.Effect<unknown, Error> => {
    if (choice === "quit") return Deferred.succeed(quit, undefined);
    return choice === "widget" || choice === "dashboard"
      ? open(choice)
      : Effect.provideContext(configured(Store.use((store) => store.saveCap(choice))), feedServices);
  };

  const runTray = (settled: Deferred.Deferred<void>) => {
    const settle = (trayProblem: string | null) => {
      tray = { trayRunning: trayProblem === null, trayProblem };
      return Deferred.succeed(settled, undefined);
    };
    const orders = Stream.merge(ordersFromFeed(show(false)), Stream.fromQueue(requests));
    return desktop.tray(Stream.provideContext(orders, feedServices)).pipe(
      Stream.runForEach((report) =>
        report.type === "ready"
          ? settle(null)
          : Effect.catch(obey(report.choice), (error) => Effect.logWarning(error.message)),
      ),
      Effect.catch((error) => settle(error.message)),
    );
  };

  const startTray = Effect.gen(function* () {
    if (tray.trayRunning || !(yield* desktop.installed).tray) return;
    const settled = yield* Deferred.make<void>();
    yield* FiberHandle.run(trayProcess, runTray(settled));
    yield* Effect.timeoutOption(Deferred.await(settled), TRAY_PATIENCE);
  });

  const stopTray = Effect.map(FiberHandle.clear(trayProcess), () => {
    tray = { trayRunning: false, trayProblem: null };
  });

  const setInstalled = (part: DesktopPart, installed: boolean) => {
    const change = installed ? desktop.install(part) : desktop.remove(part);
    // Windows cannot replace or delete a library that is loaded.
    return oneChange.withPermit(
      part === "tray" ? Effect.ensuring(Effect.andThen(stopTray, change), startTray) : change,
    );
  };

  const state = Effect.map(desktop.installed, (installed) => ({ installed, ...tray }));
  return Windows.of({ state, startTray, open, setInstalled, quit });
});

export const windowsLayer = Layer.effect(Windows, make);
