import { Effect, Layer } from "effect";
import { Argument, Command } from "effect/cli";
import { plural } from "../../domain/text/plural.ts";
import { cacheFolderLayer } from "../../layers/cache-folder.ts";
import { removeSavedOutput } from "../../layers/run/spool-files.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import { cacheLine, cacheReport } from "../reports/status.ts";
import { config, json, mainOf, report, toggle, withLayers } from "./support/cli.ts";
import { stateLayer } from "./support/layers.ts";

const action = Argument.Literals("action", ["stats", "cleanup", "clear"]).pipe(
  Argument.withDescription(
    "stats (the default); cleanup removes the expired and the surplus; clear removes all, and the saved output of run",
  ),
  Argument.withDefault("stats"),
);
const persistentToo = toggle("include-persistent", "Have clear remove persistent answers too");

export const main = mainOf(
  Command.make("cache", { action, persistentToo, config, json }, (flags) =>
    Effect.gen(function* () {
      if (flags.action === "stats") return yield* report(flags, yield* cacheReport, cacheLine);
      const cache = yield* CacheFolder;
      if (flags.action === "clear") removeSavedOutput();
      const removed = yield* flags.action === "clear" ? cache.clear(flags) : cache.cleanup;
      yield* report(
        flags,
        { removed, ...(yield* cacheReport) },
        (now) => `Removed ${plural(removed, "answer")}. Now: ${cacheLine(now)}.`,
      );
    }).pipe(withLayers(flags, Layer.merge(stateLayer, cacheFolderLayer))),
  ).pipe(Command.withDescription("Show or empty the cache of answers, indexes and extracted text.")),
);
