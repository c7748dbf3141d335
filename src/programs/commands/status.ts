import { Effect } from "effect";
import { Command } from "effect/cli";
import { Settings } from "../../services/settings.ts";
import { cacheLine, statusReport } from "../reports/status.ts";
import { columns } from "../reports/layout.ts";
import { config, json, mainOf, report, withLayers } from "./support/cli.ts";
import { toolsLayer } from "./support/layers.ts";

const show = Effect.fnUntraced(function* (flags: { readonly json: boolean }) {
  const { file = null, data_dir, cache_dir } = yield* Settings;
  yield* report(flags, { ...(yield* statusReport), config: file, data_dir, cache_dir }, (status) =>
    columns([
      [
        "Backend",
        `${status.provider} at ${status.endpoint} (${status.endpoint_kind === "lan" ? "LAN" : "this machine"})`,
      ],
      ["Reachable", status.reachable ? `yes, in ${status.latency_ms} ms` : "no"],
      ["Model", `${status.model}${status.reachable && !status.model_available ? " (not available)" : ""}`],
      ["Cap", status.cap],
      ["Cache", cacheLine(status.cache)],
      ["Config", file ?? "none; the defaults"],
      ["Data", data_dir],
      ...(status.error ? [["Fix", status.error]] : []),
    ]),
  );
});

export const main = mainOf(
  Command.make("status", { config, json }, (flags) => show(flags).pipe(withLayers(flags, toolsLayer))).pipe(
    Command.withDescription("The state of the backend, the cap and the cache."),
  ),
);
