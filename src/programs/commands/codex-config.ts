import { Console, Effect } from "effect";
import { Command } from "effect/cli";
import { codexToml } from "../../domain/setup/registration.ts";
import { Settings } from "../../services/settings.ts";
import { Installation } from "../../services/setup.ts";
import { launchOf } from "../setup/register.ts";
import { config, mainOf, withLayers } from "./support/cli.ts";
import { machineLayer } from "./support/setup-layers.ts";

export const main = mainOf(
  Command.make("codex-config", { config }, (flags) =>
    Effect.gen(function* () {
      const { direct, transient } = yield* Installation;
      yield* Console.log(codexToml(yield* launchOf(direct("server"), yield* Settings, flags.config)).trimEnd());
      if (transient)
        yield* Console.error("These paths go with a cache or a version of Node. Lasting ones: localagentbridge setup");
    }).pipe(withLayers(flags, machineLayer)),
  ).pipe(Command.withDescription("Print the table for Codex's config.toml. Nothing is written.")),
);
