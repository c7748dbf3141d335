import { isDeepStrictEqual } from "node:util";
import { Effect, Stream } from "effect";
import { currentCall } from "../../domain/dashboard/calls.ts";
import { type ConfigState, healthOf, type Live, popupsBetween, type Update } from "../../domain/dashboard/live.ts";
import { defaultPreferences } from "../../domain/dashboard/preferences.ts";
import { Activity } from "../../services/dashboard.ts";
import { Settings } from "../../services/settings.ts";
import { Store, type StoreError } from "../../services/store.ts";
import { configured, Following } from "./following.ts";

/** The pace of a running attempt's heartbeat. */
const POLL = "500 millis";

const readLive = Effect.fnUntraced(function* (
  revision: string,
  config: ConfigState,
): Effect.fn.Return<Live, StoreError, Activity | Settings | Store> {
  const [activity, { adaptive, cap_is_set }] = [yield* Activity, yield* Settings];
  const calls = yield* activity.calls;
  const current = currentCall(calls);
  const saved = yield* Store.use((store) => store.savedCap);
  return {
    revision,
    health: healthOf(current),
    cap: saved ?? adaptive.default_cap,
    capIsChosen: saved !== undefined || cap_is_set,
    config,
    current,
    calls,
    preferences: yield* activity.preferences,
    problem: null,
  };
});

const unreadable = ({ message }: StoreError, config: ConfigState) =>
  Settings.useSync(({ adaptive, monitor, cap_is_set }): Live => ({
    revision: "",
    health: "failed",
    cap: adaptive.default_cap,
    capIsChosen: cap_is_set,
    config,
    current: null,
    calls: [],
    preferences: defaultPreferences(monitor.collapse_seconds),
    problem: message,
  }));

/** A crash writes nothing, so a running call is looked at again even when the database is unchanged. */
const refresh = Effect.fnUntraced(function* (last: Live | undefined) {
  const config = yield* Following.use((following) => following.state);
  return yield* Activity.use((activity) => activity.revision).pipe(
    Effect.map((writes) => `${config.version}.${writes}`),
    Effect.flatMap((revision) =>
      last?.revision === revision && last.health !== "busy"
        ? Effect.succeed<Live>({ ...last, config })
        : readLive(revision, config),
    ),
    Effect.catch((error) => unreadable(error, config)),
    configured,
  );
});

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
