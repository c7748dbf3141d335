import { Effect, Layer } from "effect";
import { Command } from "effect/cli";
import { databaseLayer } from "../../layers/sqlite/database.ts";
import { usageLayer } from "../../layers/usage/usage.ts";
import { printable } from "../reports/layout.ts";
import { collectOnce, runCollector, type Scan } from "../usage/collector.ts";
import { config, json, mainOf, report, toggle, withLayers } from "./support/cli.ts";
import { logInSentences } from "./support/sentences.ts";

const once = toggle("once", "Read the rollouts and exit, without listening for OTLP");
const backfill = toggle("backfill", "Read all rollouts, not only those written since collection began");

const summarize = ({ rollouts, read, older, problems }: Scan) => ({ rollouts: rollouts.length, read, older, problems });

const scanText = ({ rollouts, read, older, problems }: ReturnType<typeof summarize>) =>
  printable(
    [
      `Rollouts: ${rollouts} found, ${read} new or changed.`,
      ...(older > 0 ? [`Left unread because they are older: ${older}. Add --backfill to read them.`] : []),
      ...problems,
    ].join("\n"),
  );

const collector = Command.make("collector", { config, once, backfill, json }, (flags) =>
  Effect.gen(function* () {
    if (!flags.once) return yield* runCollector(flags);
    yield* report(flags, summarize(yield* collectOnce(flags)), scanText);
  }).pipe(withLayers(flags, Layer.merge(Layer.provide(usageLayer, databaseLayer), logInSentences))),
).pipe(Command.withDescription("Collect Codex's usage from its rollouts and OTLP logs"));

export const main = mainOf(collector);
