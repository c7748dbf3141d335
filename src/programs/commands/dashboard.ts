import { Console, Effect, Layer, Option, Schema } from "effect";
import { Command, Flag } from "effect/cli";
import type { Config } from "../../domain/config/config.ts";
import { DesktopPart } from "../../domain/dashboard/preferences.ts";
import { activityLayer } from "../../layers/dashboard/activity.ts";
import { desktopLayer } from "../../layers/dashboard/desktop.ts";
import { listenerLayer, USUAL_PORT } from "../../layers/dashboard/listener.ts";
import { watchConfigFiles } from "../../layers/node/config-files.ts";
import { assetPath } from "../../layers/node/package-files.ts";
import { loadSettings } from "../../layers/node/settings.ts";
import { usageLayer } from "../../layers/usage/usage.ts";
import { accessLayer, type View } from "../dashboard/access.ts";
import { followingLayer } from "../dashboard/following.ts";
import { changePart, runningDashboard } from "../dashboard/instance.ts";
import { serveDashboard, type ServeOptions } from "../dashboard/serve.ts";
import { windowsLayer } from "../dashboard/windows.ts";
import { config, configFlag, mainOf, toggle, withLayers } from "./support/cli.ts";
import { routingLayer } from "./support/layers.ts";
import { logInSentences } from "./support/sentences.ts";

const Port = Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 65_535 }));

const parts = (name: string, description: string) =>
  Flag.Literals(name, DesktopPart.literals).pipe(Flag.withDescription(description), Flag.atLeast(0));

const flags = {
  config,
  port: Flag.Int("port").pipe(
    Flag.withDescription(`The port on 127.0.0.1; ${USUAL_PORT} if it is free, else any. 0 is any`),
    Flag.withSchema(Port),
    Flag.optional,
    Flag.map(Option.getOrUndefined),
  ),
  noOpen: toggle("no-open", "Print the link and open nothing"),
  noTray: toggle("no-tray", "Do not show the tray icon, even if it is installed"),
  install: parts("install", "Add the tray icon, a launcher with no terminal, or a start at login, and exit"),
  remove: parts("remove", "Take one of those away, and exit"),
};

/** The page's own checks would open the breaker, and then miss a backend that has just been started. */
const withoutBreaker = (settings: Config): Config => ({
  ...settings,
  backend: { ...settings.backend, breaker_failures: Infinity },
});

const following = (file: string | undefined) =>
  followingLayer(
    {
      watch: () => watchConfigFiles(file),
      load: Effect.map(loadSettings({ file }), withoutBreaker),
      flag: configFlag(file),
    },
    Layer.provideMerge(Layer.merge(activityLayer, usageLayer), routingLayer),
  );

interface Where {
  readonly port: number | undefined;
  readonly config: string | undefined;
}

const serverLayer = ({ port, config }: Where) =>
  windowsLayer.pipe(
    Layer.provideMerge(accessLayer),
    Layer.provideMerge(listenerLayer(port)),
    Layer.provideMerge(following(config)),
  );

/** A second start opens the dashboard that is running, unless it names a port of its own. */
const start = Effect.fnUntraced(function* (where: Where, options: ServeOptions) {
  const running = where.port === undefined ? yield* runningDashboard : undefined;
  if (!running) return yield* Effect.provide(serveDashboard(options), serverLayer(where));
  yield* Console.log(running.link);
  yield* Console.error("A dashboard is already running on this data directory, at the link above.");
  if (options.view) yield* running.open(options.view);
});

export const dashboardCommand = (view: View, description: string) =>
  Command.make(view, flags, (given) =>
    Effect.gen(function* () {
      for (const part of given.remove) yield* changePart(part, false);
      for (const part of given.install) yield* changePart(part, true);
      if (given.install.length + given.remove.length > 0) return;
      yield* start(given, { page: assetPath("web"), view: given.noOpen ? undefined : view, tray: !given.noTray });
    }).pipe(withLayers(given, Layer.merge(desktopLayer(given.config), logInSentences))),
  ).pipe(Command.withDescription(description));

export const main = mainOf(dashboardCommand("dashboard", "Show live calls, usage and models, and set the compute cap"));
