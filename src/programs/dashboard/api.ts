import { Deferred, Effect, Schema, Stream } from "effect";
import { HttpRouter, HttpServerRequest, HttpServerResponse } from "effect/http";
import { DesktopPart, PreferenceChanges } from "../../domain/dashboard/preferences.ts";
import { Review, Tier } from "../../domain/routing/vocabulary.ts";
import { Activity } from "../../services/dashboard.ts";
import { Store } from "../../services/store.ts";
import { modelsReport } from "../reports/status.ts";
import { recordFeedback } from "../tools/feedback.ts";
import { scanRollouts } from "../usage/collector.ts";
import { statsReport, usageByHour } from "../usage/stats-report.ts";
import { Access, body, jsonRoute, refusal, requireToken, View } from "./access.ts";
import { liveFeed } from "./live-feed.ts";
import { Windows } from "./windows.ts";

const StatsQuery = Schema.Struct({
  since: Schema.optionalKey(Schema.String),
  scan: Schema.optionalKey(Schema.Literals(["true", "false"])),
});

const stats = Effect.flatMap(HttpServerRequest.schemaSearchParams(StatsQuery), ({ since, scan }) =>
  statsReport({ since, scan: scan !== "false" }),
);

const CallsQuery = Schema.Struct({
  search: Schema.optionalKey(Schema.String),
  show: Schema.optionalKey(Schema.Literals(["all", "model", "unanswered", "reviewed"])),
  caller: Schema.optionalKey(Schema.String),
  before: Schema.optionalKey(Schema.TemplateLiteralParser([Schema.Int, ":", Schema.String])),
});

const calls = Effect.flatMap(HttpServerRequest.schemaSearchParams(CallsQuery), ({ before, ...query }) =>
  Activity.use((activity) => activity.findCalls({ ...query, before: before && { at: before[0], id: before[2] } })),
);

const backfill = Effect.map(scanRollouts({ backfill: true }), ({ read, problems }) => ({ read, problems }));

const events = Effect.map(Effect.context<Stream.Services<typeof liveFeed>>(), (services) =>
  HttpServerResponse.stream(
    liveFeed.pipe(
      Stream.map((update) => `data: ${JSON.stringify(update)}\n\n`),
      Stream.encodeText,
      Stream.provideContext(services),
    ),
    { contentType: "text/event-stream" },
  ),
);

const saveCap = Effect.tap(body(Schema.Struct({ cap: Schema.NullOr(Tier) })), ({ cap }) =>
  Store.use((store) => store.saveCap(cap)),
);

const Feedback = Schema.Struct({ request_id: Schema.String, outcome: Schema.NullOr(Review) });

const feedback = Effect.tap(body(Feedback), (review) => recordFeedback([review]));

const saveSettings = Effect.flatMap(body(PreferenceChanges), (changes) =>
  Activity.use((activity) => Effect.andThen(activity.savePreferences(changes), activity.preferences)),
);

const desktop = Windows.use((windows) => windows.state);

const changeDesktop = body(Schema.Struct({ part: DesktopPart, installed: Schema.Boolean })).pipe(
  Effect.flatMap(({ part, installed }) => Windows.use((windows) => windows.setInstalled(part, installed))),
  Effect.andThen(desktop),
);

const open = Effect.tap(body(Schema.Struct({ view: View })), ({ view }) =>
  Windows.use((windows) => windows.open(view)),
);

/** The request's scope closes once it has been answered. */
const quit = Windows.use((windows) => Effect.addFinalizer(() => Deferred.succeed(windows.quit, undefined)));

const session = Effect.gen(function* () {
  const access = yield* Access;
  const { headers } = yield* HttpServerRequest.HttpServerRequest;
  const granted = Effect.succeed(HttpServerResponse.jsonUnsafe({ token: access.token }));
  return yield* access.redeem(headers) ? granted : requireToken(granted);
});

export const apiRoutes = HttpRouter.addAll([
  HttpRouter.route("POST", "/api/session", session),
  HttpRouter.route("GET", "/api/events", requireToken(events)),
  jsonRoute("GET", "/api/stats", stats),
  jsonRoute("GET", "/api/stats/today", usageByHour("today")),
  jsonRoute("POST", "/api/backfill", backfill),
  jsonRoute("GET", "/api/calls", calls),
  jsonRoute("GET", "/api/models", modelsReport),
  jsonRoute(
    "GET",
    "/api/cap",
    Store.use((store) => Effect.map(store.cap, (cap) => ({ cap }))),
  ),
  jsonRoute("PUT", "/api/cap", saveCap),
  jsonRoute("POST", "/api/feedback", feedback),
  jsonRoute("PUT", "/api/settings", saveSettings),
  jsonRoute("GET", "/api/desktop", desktop),
  jsonRoute("PUT", "/api/desktop", changeDesktop),
  jsonRoute("POST", "/api/open", open),
  jsonRoute("POST", "/api/quit", Effect.as(quit, {})),
  HttpRouter.route("*", "/api/*", requireToken(Effect.succeed(refusal(404, "No such method and path.")))),
]);
