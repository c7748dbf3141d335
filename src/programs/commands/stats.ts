import { Console, Effect, Layer } from "effect";
import { Command, Flag } from "effect/cli";
import { SINCE_FORMS } from "../../domain/usage/calendar.ts";
import { databaseLayer } from "../../layers/sqlite/database.ts";
import { usageLayer } from "../../layers/usage/usage.ts";
import { InputError } from "../../services/fs.ts";
import { statsReport } from "../usage/stats-report.ts";
import { statsText } from "../usage/stats-text.ts";
import { config, json, mainOf, optional, report, toggle, withLayers } from "./support/cli.ts";

const since = optional(Flag.String("since"), `The start of the period: ${SINCE_FORMS}`);
const csv = toggle("csv", "Print CSV for a spreadsheet");
const backfill = toggle("backfill", "First read all of Codex's older rollouts too");

const stats = Command.make("stats", { config, since, json, csv, backfill }, (flags) =>
  Effect.gen(function* () {
    if (flags.json && flags.csv) return yield* new InputError({ message: "Choose one of --json and --csv." });
    const usage = yield* statsReport(flags);
    if (!flags.csv) return yield* report(flags, usage, statsText);
    const { statsCsv } = yield* Effect.promise(() => import("../../domain/usage/stats.ts"));
    yield* Console.log(statsCsv(usage));
    yield* Effect.forEach(usage.warnings, (warning) => Console.error(warning));
  }).pipe(withLayers(flags, Layer.provide(usageLayer, databaseLayer))),
).pipe(Command.withDescription("Show local and Codex usage, of all time by default"));

export const main = mainOf(stats);
