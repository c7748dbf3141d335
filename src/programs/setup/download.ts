import { Console, Effect, Stream } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { findInstalled, pullCommand, sameModel } from "../../domain/model/installed.ts";
import { GIB } from "../../domain/routing/candidates.ts";
import { modelsNamed } from "../../domain/setup/config-edits.ts";
import type { Progress } from "../../domain/setup/pull-progress.ts";
import { type Backend, Backends, Dialog } from "../../services/setup.ts";
import { byteSize } from "../reports/layout.ts";
import type { SetupOptions } from "./options.ts";

const BAR_WIDTH = 20;

const download = Effect.fnUntraced(function* (config: Config, model: string) {
  const [backends, dialog] = [yield* Backends, yield* Dialog];
  const show = ({ completed, total }: Progress) => {
    const filled = Math.floor((BAR_WIDTH * completed) / total);
    const bar = "#".repeat(filled).padEnd(BAR_WIDTH, "-");
    return dialog.progress(`${model} [${bar}] ${byteSize(completed)} of ${byteSize(total)}`, filled);
  };
  yield* backends.pull(config, model).pipe(
    Stream.filter(({ completed, total }) => total > 0 && completed >= 0 && completed <= total),
    Stream.runForEach(show),
    Effect.ensuring(dialog.endProgress),
  );
  yield* Console.log(`Downloaded ${model}.`);
});

/** Offers each model that Ollama lacks. `--yes` alone starts no download: gigabytes need a yes of their own. */
export const offerDownloads = Effect.fnUntraced(function* (config: Config, backend: Backend, options: SetupOptions) {
  if (backend.provider !== "ollama") return;
  const dialog = yield* Dialog;
  for (const model of modelsNamed(config).filter((name) => !findInstalled(backend.installed, name))) {
    const gib = config.model_registry.find(({ name }) => sameModel(name, model))?.weight_gb;
    const named = gib === undefined ? model : `${model} (${byteSize(gib * GIB)})`;
    const wanted = options.pull || (!options.yes && (yield* dialog.confirm(`\nDownload ${named}?`, false)));
    if (wanted) yield* download(config, model);
    else yield* Console.log(`${named} is not installed. Run setup with --pull, or: ${pullCommand(model)}`);
  }
});
