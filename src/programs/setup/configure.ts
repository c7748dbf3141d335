// Finds the backend, chooses the models, and saves both in config.toml.
import { isDeepStrictEqual } from "node:util";
import { Console, Effect } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { baseUrl, DEFAULT_ENDPOINT, isLoopback, parseEndpoint } from "../../domain/config/endpoint.ts";
import { sameModel } from "../../domain/model/installed.ts";
import {
  addModel,
  allowFolders,
  modelsNamed,
  useAddress,
  useOnlyModel,
  useProfile,
} from "../../domain/setup/config-edits.ts";
import { type Choice, type Profile, propose } from "../../domain/setup/proposal.ts";
import { listAt, valueAt } from "../../domain/setup/settings-tree.ts";
import { readToml } from "../../domain/setup/toml-edits.ts";
import { type Backend, Backends, Host, Installation, SetupError } from "../../services/setup.ts";
import { printable } from "../reports/layout.ts";
import { applyChange, type Change, editing, isNeeded, offer, planChange } from "./changes.ts";
import { absolute, configFile, configWith, currentConfig } from "./config-file.ts";
import type { SetupOptions } from "./options.ts";

/** The provider is a guess, which stands only if nothing answers there. */
const addressOf = Effect.fnUntraced(function* (given: string) {
  const url = given.trim() === "" ? undefined : parseEndpoint(given);
  if (!url) return yield* new SetupError({ message: `--endpoint needs a URL such as ${DEFAULT_ENDPOINT}.` });
  const provider = /\/v1\/?$/.test(url.pathname) ? "openai_compatible" : "ollama";
  return { endpoint: baseUrl(url, provider), provider } as const;
});

/** An endpoint that the user chose is the only one tried, and the key goes to no other. */
const findBackend = Effect.fnUntraced(function* (config: Config, isChosen: boolean) {
  const { usual, probe } = yield* Backends;
  const tried = (isChosen ? [config.endpoint] : usual).map((endpoint) =>
    endpoint === config.endpoint ? config : { ...config, endpoint, api_key: undefined },
  );
  const answers = yield* Effect.forEach(tried, probe, { concurrency: "unbounded" });
  const backend = answers.find((each) => each?.installed.length) ?? answers.find(Boolean);
  const report = backend
    ? `Backend: ${backend.title} at ${backend.endpoint}`
    : `Backend: nothing answers at ${tried.map(({ endpoint }) => endpoint).join(", ")}\n` +
      "Model:   none, so the tools give evidence alone. Start a backend and run setup again.";
  yield* Console.log(printable(report));
  return backend;
});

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
const chooseModels = Effect.fnUntraced(function* (options: SetupOptions, standing: Standing) {
  const { profile } = yield* Installation;
  const choices = yield* choose(options, standing);
  // A proposal is made only when the models in the file, if any, are another backend's.
  const useModel = options.model === undefined ? useOnlyModel : addModel;
  const apply = (text: string, choice: Choice) =>
    "model" in choice ? useModel(text, choice.model) : useProfile(text, profile(choice.profile));
  return (text: string) => choices.reduce(apply, text);
});

const TITLE = "Save the configuration";

const existingFolder = Effect.fnUntraced(function* (given: string) {
  const folder = yield* absolute(given);
  if (given !== "" && (yield* Host).isFolder(folder)) return folder;
  return yield* new SetupError({ message: `--allow needs a folder, and "${given}" is none.` });
});

/** `setup --allow FOLDER` alone. The command line says the whole change, so nothing is asked. */
export const allowOnly = Effect.fnUntraced(function* (options: SetupOptions) {
  const folders = yield* Effect.forEach(options.allow, existingFolder);
  const change = yield* planChange(TITLE, yield* configFile(options.config), (text) => allowFolders(text, folders));
  if (isNeeded(change)) yield* applyChange(change);
  yield* Console.log(`allowed_paths in ${change.file} holds ${folders.join(", ")}.`);
});

/** The change that `--allow` and `--endpoint` make, and the configuration after it. */
const draftFromFlags = Effect.fnUntraced(function* (options: SetupOptions) {
  const folders = yield* Effect.forEach(options.allow, existingFolder);
  const address = options.endpoint === undefined ? undefined : yield* addressOf(options.endpoint);
  const draft = yield* planChange(TITLE, yield* configFile(options.config), (text) =>
    allowFolders(address ? useAddress(text, address) : text, folders),
  );
  const config = yield* configWith(draft.file, draft.after ?? "");
  if (address && new URL(address.endpoint).origin !== new URL(config.endpoint).origin)
    yield* Console.log("LAB_ENDPOINT or LOCAL_LLM_BASE_URL is set, and beats the saved endpoint until you unset it.");
  return { draft, config: { ...config, ...address } };
});

/** A profile or a proposal replaces the roles and the registry, which the user may have written. */
const keepCopy = Effect.fnUntraced(function* ({ file, before = "", after = "" }: Change) {
  const [old, next] = [readToml(before), readToml(after)];
  if (["roles", "model_registry"].every((key) => !(key in old) || isDeepStrictEqual(old[key], next[key]))) return;
  yield* Host.use((host) => host.write(`${file}.bak`, before));
  yield* Console.log(`The file as it was is in ${file}.bak.`);
});

const isWithoutRole = ({ model_registry, roles, model: usual }: Config, model: string) =>
  model_registry.some(({ name }) => sameModel(name, model)) &&
  ![usual, ...Object.values(roles)].some((name) => name !== undefined && sameModel(name, model));

/** Finds the backend, chooses the models and saves both. Gives the configuration then in force. */
export const configure = Effect.fnUntraced(function* (options: SetupOptions) {
  const { draft, config } = yield* draftFromFlags(options);
  const { file, before = "", after: text = "" } = draft;
  const table = readToml(text);
  const backend = yield* findBackend(config, config.endpoint !== DEFAULT_ENDPOINT || "endpoint" in table);
  const isElsewhere = backend !== undefined && backend.endpoint !== config.endpoint;
  const withModels = yield* chooseModels(options, {
    config,
    backend,
    namesModels: config.model !== undefined || Object.keys(config.roles).length > 0 || "model_registry" in table,
    isSameBackend: !isElsewhere && readToml(before)["endpoint"] === table["endpoint"],
  });
  const after = yield* editing(file, () => withModels(isElsewhere ? useAddress(text, backend) : text));

  const { endpoint } = yield* configWith(file, after);
  if (!isLoopback(endpoint)) yield* Console.log(`Passages of your files will be sent to ${endpoint}.`);
  const change = { ...draft, after: after || draft.after };
  if (isNeeded(change) && (yield* offer(change, options.yes))) {
    if (options.model === undefined || options.profile) yield* keepCopy(change);
    yield* applyChange(change);
  }
  const saved = yield* currentConfig(file);
  if (options.model !== undefined && isWithoutRole(saved, options.model))
    yield* tell(
      `${options.model} stands beside your other models. To have it asked first, name it under [roles] in ${file}.`,
    );
  return { config: saved, backend: backend?.endpoint === saved.endpoint ? backend : undefined };
});
