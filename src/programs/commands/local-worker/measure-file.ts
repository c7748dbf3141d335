import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Effect, Layer, Predicate } from "effect";
import { Argument, Flag } from "effect/cli";
import type { ConfigResolver } from "../../../domain/config/resolve.ts";
import { isLoopback } from "../../../domain/config/endpoint.ts";
import { loadSettings } from "../../../layers/node/settings.ts";
import { CalledBy } from "../../../services/caller.ts";
import { Settings } from "../../../services/settings.ts";
import { byteSize, columns } from "../../reports/layout.ts";
import { statusReport } from "../../reports/status.ts";
import { callLocalWorkerTool } from "../../local-worker/tools.ts";
import { failExit, report } from "../support/cli.ts";
import { toolsLayer } from "../support/layers.ts";

export const file = Argument.String("file").pipe(
  Argument.withDescription("The file to delegate; its folder is allowed for this call"),
);

export const objective = Flag.String("objective").pipe(
  Flag.withDescription("What to ask of the file"),
  Flag.withDefault("Summarize this file."),
);

interface Flags {
  readonly file: string;
  readonly objective: string;
  readonly config: string | undefined;
  readonly json: boolean;
}

const field = (reply: Readonly<Record<string, unknown>>, group: string, name: string) => {
  const fields = reply[group];
  return Predicate.isObject(fields) ? Number(fields[name]) : 0;
};

/** `benchmark FILE`: one file's size, compression, time and cache state. */
export const measureFile = (flags: Flags, resolver?: ConfigResolver) => {
  const path = resolve(flags.file);
  const settings = Effect.map(loadSettings({ file: flags.config, resolver }), (config) => ({
    ...config,
    allowed_paths: [...config.allowed_paths, dirname(path)],
  }));
  return Effect.gen(function* () {
    const reply = yield* callLocalWorkerTool("delegate_file", { path, objective: flags.objective });
    const { model, provider, endpoint } = yield* statusReport;
    const tokens = (group: string, name: string) => String(field(reply, group, name));
    yield* report(flags, reply, () =>
      columns([
        ["File", path],
        ["Model", model],
        ["Backend", provider],
        ["Endpoint", `${endpoint} (${isLoopback(endpoint) ? "local" : "LAN"})`],
        ["Size", byteSize(statSync(path, { throwIfNoEntry: false })?.size ?? 0)],
        ["Tokens in the file (estimated)", tokens("compression", "estimated_original_tokens")],
        ["Tokens read locally", tokens("usage", "local_input_tokens")],
        ["Tokens returned (estimated)", tokens("compression", "frontier_tokens")],
        ["Compression", `${field(reply, "compression", "reduction_percent")} %`],
        ["Time", `${(field(reply, "execution", "duration_ms") / 1000).toFixed(2)} s`],
        ["Cache", field(reply, "cache", "hit") ? "HIT" : "MISS"],
        ["Status", [reply["status"], reply["reason"]].filter(Predicate.isString).join(": ")],
      ]),
    );
    if (reply["status"] !== "success" && reply["status"] !== "partial") yield* failExit;
  }).pipe(
    Effect.provideService(CalledBy, "check"),
    Effect.provide(Layer.provideMerge(toolsLayer, Layer.effect(Settings, settings))),
  );
};
