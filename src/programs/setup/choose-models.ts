import { Console, Effect } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { isLoopback } from "../../domain/config/endpoint.ts";
import { modelsNamed, useModel, useProfile } from "../../domain/setup/config-edits.ts";
import { listAt, valueAt } from "../../domain/setup/edits/values.ts";
import { type Choice, type Profile, propose } from "../../domain/setup/proposal.ts";
import type { Backend } from "../../services/backends.ts";
import { Host } from "../../services/host.ts";
import { Installation } from "../../services/installation.ts";
import { printable } from "../reports/layout.ts";
import type { SetupOptions } from "./options.ts";

const tell = (text: string) => Console.log(printable(`Model:   ${text}`));

const proposeFor = Effect.fnUntraced(function* (backend: Backend) {
  const [host, { profile }] = [yield* Host, yield* Installation];
  const modelsOf = (name: Profile) =>
    listAt(profile(name), ["model_registry"]).map((entry) => String(valueAt(entry, ["name"])));
  const hardware = isLoopback(backend.endpoint) ? yield* host.hardware : undefined;
  const { choice, reason } = propose({ installed: backend.installed, hardware, modelsOf });
  if ("profile" in choice && backend.provider !== "ollama")
    return yield* tell("it serves none that fits. Load one and run setup again, or name one with --model.");
  yield* tell(`${"model" in choice ? choice.model : `the ${choice.profile} profile`} (${reason})`);
  return choice;
});

interface Standing {
  readonly config: Config;
  readonly backend: Backend | undefined;
  /** Whether the user has chosen models before, and whether that was for this backend. */
  readonly namesModels: boolean;
  readonly isSameBackend: boolean;
}

/** The flags' choice; else the one already made, while the backend stays; else a proposal. */
const choose = Effect.fnUntraced(function* ({ profile, model }: SetupOptions, standing: Standing) {
  const { config, backend, namesModels, isSameBackend } = standing;
  const given: Array<Choice> = [...(profile ? [{ profile }] : []), ...(model ? [{ model }] : [])];
  if (given.length > 0 || !backend) return given;
  if (namesModels && isSameBackend)
    return yield* Effect.as(tell(`${modelsNamed(config).join(", ")} (as configured)`), []);
  const proposal = yield* proposeFor(backend);
  // Starter is what a file that names no model gives.
  return !proposal || ("profile" in proposal && proposal.profile === "starter" && !namesModels) ? [] : [proposal];
});

/** The edit of config.toml that chooses the models. */
export const chooseModels = Effect.fnUntraced(function* (options: SetupOptions, standing: Standing) {
  const { profile } = yield* Installation;
  const choices = yield* choose(options, standing);
  const apply = (text: string, choice: Choice) =>
    "model" in choice ? useModel(text, choice.model) : useProfile(text, profile(choice.profile));
  return (text: string) => choices.reduce(apply, text);
});
