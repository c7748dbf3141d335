import { resolve } from "node:path";
import { Effect, Layer } from "effect";
import { Command } from "effect/cli";
import { connectTo } from "../../layers/mcp/client.ts";
import { programPath } from "../../layers/node/package-files.ts";
import { scratchFolder } from "../../layers/node/scratch-folder.ts";
import { Settings } from "../../services/settings.ts";
import { smoke, smokeProject } from "../checks.ts";
import { columns } from "../reports/layout.ts";
import { config, failExit, json, mainOf, report, toggle, withLayers } from "./support/cli.ts";

const options = {
  all: toggle("all", "Call every tool, not only summarize_context"),
  consensus: toggle("consensus", "Also ask for a consensus, which needs two distinct models"),
  config,
  json,
};

export const main = mainOf(
  Command.make("smoke", options, (flags) =>
    Effect.gen(function* () {
      yield* Settings;
      const args = [programPath("server"), ...(flags.config ? ["--config", resolve(flags.config)] : [])];
      const { call } = yield* connectTo({
        command: process.execPath,
        args,
        env: { LAB_SOURCE_ROOT: yield* scratchFolder(smokeProject) },
      });
      const calls = yield* smoke(call, flags);
      yield* report(flags, calls, () =>
        columns(
          calls.map(({ tool, status, seconds, reply: { answer, reason, _routing: routing, _meta: meta } }) => [
            tool,
            status,
            `${seconds.toFixed(1)} s`,
            routing?.attempts?.map(({ model }) => model).join(", ") ?? (meta?.cache === "hit" ? "cached" : "no model"),
            answer ?? reason ?? routing?.reason ?? "",
          ]),
        ),
      );
      // A handoff is the protocol working. No backend, or a refused example, is not.
      if (calls.some(({ status }) => status === "error" || status === "unavailable")) yield* failExit;
    }).pipe(Effect.scoped, withLayers(flags, Layer.empty)),
  ).pipe(
    Command.withDescription("Start the server and call its tools on a scratch project, as an independent MCP client."),
  ),
);
