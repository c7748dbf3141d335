import { Effect, Layer } from "effect";
import { Argument } from "effect/cli";
import type { Report } from "../../../domain/companion/queue.ts";
import { reportFilesLayer } from "../../../layers/companion/files.ts";
import { reportQueueLayer } from "../../../layers/companion/queue.ts";
import { reviewerLayer } from "../../../layers/companion/reviewer.ts";
import { usageLayer } from "../../../layers/usage/usage.ts";
import { detailsText, reportDetails } from "../../companion/status.ts";
import { report, withLayers } from "../support/cli.ts";
import { toolsLayer } from "../support/layers.ts";

const companionLayer = Layer.provideMerge(
  Layer.mergeAll(reportQueueLayer, reportFilesLayer, reviewerLayer, usageLayer),
  toolsLayer,
);

export const withCompanion = (flags: { readonly config: string | undefined }) => withLayers(flags, companionLayer);

export const reportId = Argument.String("report").pipe(
  Argument.withDescription("A report's id, or its first characters"),
);

export const printReport = (flags: { readonly json: boolean }) => (stored: Report) =>
  Effect.flatMap(reportDetails(stored), (details) => report(flags, details, detailsText));
