import { join } from "node:path";
import { Console, Effect, FileSystem, Schema } from "effect";
import { FetchHttpClient, HttpClient, HttpClientRequest } from "effect/http";
import type { DesktopPart } from "../../domain/dashboard/preferences.ts";
import { Desktop, DesktopError } from "../../services/dashboard.ts";
import { Settings } from "../../services/settings.ts";
import type { View } from "./access.ts";

// A running dashboard leaves its link in the data directory, so that a second start finds it and opens it.

const PROBE_PATIENCE = "3 seconds";

const linkFile = Settings.useSync((config) => join(config.data_dir, "dashboard.link"));

const readLink = Effect.flatMap(linkFile, (file) => FileSystem.FileSystem.use((fs) => fs.readFileString(file)));

export const announce = Effect.fnUntraced(function* (link: string) {
  const fs = yield* FileSystem.FileSystem;
  const file = yield* linkFile;
  yield* fs.makeDirectory((yield* Settings).data_dir, { recursive: true, mode: 0o700 });
  yield* fs.writeFileString(file, link, { mode: 0o600 });
  // A later dashboard on a port of its own may have taken the file over.
  yield* Effect.addFinalizer(() =>
    Effect.ignore(Effect.flatMap(readLink, (saved) => (saved === link ? fs.remove(file) : Effect.void))),
  );
});

const Answer = Schema.Struct({ error: Schema.optionalKey(Schema.String), token: Schema.optionalKey(Schema.String) });

const ask = Effect.fnUntraced(function* (link: URL, method: "PUT" | "POST", path: string, content: object) {
  const response = yield* HttpClientRequest.make(method)(`${link.origin}/api/${path}`).pipe(
    HttpClientRequest.bearerToken(link.hash.slice(1)),
    HttpClientRequest.bodyJsonUnsafe(content),
    HttpClient.execute,
  );
  const answer = yield* Schema.decodeUnknownEffect(Answer)(yield* response.json);
  return answer.error === undefined ? answer : yield* new DesktopError({ message: answer.error });
}, Effect.provide(FetchHttpClient.layer));

/** The dashboard that is running on this data directory, if one is. */
export const runningDashboard = Effect.gen(function* () {
  const link = yield* Schema.decodeEffect(Schema.URLFromString)(yield* readLink);
  if (link.hostname !== "127.0.0.1") return undefined;
  const { token } = yield* ask(link, "POST", "session", {});
  if (`#${token}` !== link.hash) return undefined;
  return {
    link: link.href,
    open: (view: View) => ask(link, "POST", "open", { view }),
    setInstalled: (part: DesktopPart, installed: boolean) => ask(link, "PUT", "desktop", { part, installed }),
  };
}).pipe(
  Effect.timeout(PROBE_PATIENCE),
  Effect.orElseSucceed(() => undefined),
);

const names: Record<DesktopPart, string> = {
  tray: "the tray icon",
  launcher: "the launcher",
  login: "the start at login",
};

/** `--install` and `--remove`. A running dashboard changes its own tray, which it must stop or start. */
export const changePart = Effect.fn("changePart")(function* (part: DesktopPart, installed: boolean) {
  const desktop = yield* Desktop;
  const running = part === "tray" ? yield* runningDashboard : undefined;
  if (running) yield* running.setInstalled(part, installed);
  else if (installed) yield* desktop.install(part);
  else yield* desktop.remove(part);
  yield* Console.log(`${installed ? "Added" : "Removed"} ${names[part]}: ${desktop.pathOf(part)}`);
});
