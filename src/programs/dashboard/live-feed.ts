import { isDeepStrictEqual } from "node:util";
import { Effect, Stream } from "effect";
import { healthOf, type Live, popupsBetween, type Update } from "../../domain/dashboard/live.ts";
import { defaultPreferences } from "../../domain/dashboard/preferences.ts";
import { Activity } from "../../services/dashboard.ts";
import { Settings } from "../../services/settings.ts";
import { Store, type StoreError } from "../../services/store.ts";

/** The pace of a running attempt's heartbeat. */
const POLL = "500 millis";

const readLive = Effect.fnUntraced(function* (revision: string) {
  const activity = yield* Activity;
  const calls = yield* activity.calls;
  const cap = yield* Store.use((store) => store.cap);
  const preferences = yield* activity.preferences;
  return { revision, health: healthOf(calls), cap, calls, preferences, problem: null } satisfies Live;
});

const unreadable = ({ message }: StoreError) =>
  Settings.useSync(({ adaptive, monitor }): Live => ({
    revision: "",
    health: "failed",
    cap: adaptive.default_cap,
    calls: [],
    preferences: defaultPreferences(monitor.collapse_seconds),
    problem: message,
  }));

/** A crash writes nothing, so a running call is looked at again even when the database is unchanged. */
const refresh = (last: Live | undefined) =>
  Activity.use((activity) => activity.revision).pipe(
    Effect.flatMap((revision) =>
      last?.revision === revision && last.health !== "busy" ? Effect.succeed<Live>(last) : readLive(revision),
    ),
    Effect.catch(unreadable),
  );

/** The present state, then each change to it. It costs nothing while no one reads it. */
export const liveFeed = Stream.tick(POLL).pipe(
  Stream.mapAccumEffect(
    (): Live | undefined => undefined,
    (last) =>
      Effect.map(refresh(last), (live): [Live, Array<Update>] => [
        live,
        isDeepStrictEqual(live, last) ? [] : [{ ...live, popups: popupsBetween(last, live) }],
      ]),
  ),
);
