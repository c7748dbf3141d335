import { Console, Effect } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { baseUrl, DEFAULT_ENDPOINT, isLoopback, parseEndpoint } from "../../domain/config/endpoint.ts";
import { isCloudTag } from "../../domain/model/installed.ts";
import { allowFolders, modelsNamed, useAddress, useModel, useProfile } from "../../domain/setup/config-edits.ts";
import { readToml } from "../../domain/setup/edits/toml.ts";
import { listAt, valueAt } from "../../domain/setup/edits/values.ts";
import { type Choice, type Profile, propose } from "../../domain/setup/proposal.ts";
import { type Backend, Backends } from "../../services/backends.ts";
import { Host, SetupError } from "../../services/host.ts";
import { Installation } from "../../services/installation.ts";
import { printable } from "../reports/layout.ts";
import { applyChange, editing, isNeeded, offer, planChange } from "./changes.ts";
import { absolute, configFile, configWith, currentConfig } from "./config-file.ts";
import type { SetupOptions } from "./options.ts";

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
  yield* Console.log(`allowed_paths in ${change.file} holds ${folders.join(", ")}. Restart your agent to use it.`);
});

const addressOf = Effect.fnUntraced(function* (given: string) {
  const url = given.trim() === "" ? undefined : parseEndpoint(given);
  if (!url) return yield* new SetupError({ message: `--endpoint needs a URL such as ${DEFAULT_ENDPOINT}.` });
  const provider = /\/v1\/?$/.test(url.pathname) ? "openai_compatible" : "ollama";
  return { endpoint: baseUrl(url, provider), provider } as const;
});

/** An endpoint that the user chose is the only one tried. The key goes to no other. */
const findBackend = Effect.fnUntraced(function* (config: Config, chosen: boolean) {
  const { usual, probe } = yield* Backends;
  const others = chosen ? [] : usual.filter((endpoint) => endpoint !== config.endpoint);
  const guesses = others.map((endpoint) => ({ ...config, endpoint, api_key: undefined }));
  const tried = chosen || usual.includes(config.endpoint) ? [config, ...guesses] : guesses;
  const found = (yield* Effect.forEach(tried, probe, { concurrency: "unbounded" })).filter(
    (each) => each !== undefined,
  );
  const backend = found.find(({ installed }) => installed.length > 0) ?? found[0];
  const silence = `nothing answers at ${tried.map(({ endpoint }) => endpoint).join(", ")}`;
  yield* Console.log(printable(`Backend: ${backend ? `${backend.title} at ${backend.endpoint}` : silence}`));
  if (!backend)
    yield* Console.log("Model:   none, so the tools give evidence alone. Start a backend and run setup again.");
  return backend;
});

const proposeFor = Effect.fnUntraced(function* (backend: Backend) {
  const [host, { profile }] = [yield* Host, yield* Installation];
  const modelsOf = (name: Profile) =>
    listAt(profile(name), ["model_registry"]).map((entry) => String(valueAt(entry, ["name"])));
  const hardware = isLoopback(backend.endpoint) ? yield* host.hardware : undefined;
  const { choice, reason } = propose({ installed: backend.installed, hardware, modelsOf });
  if ("profile" in choice && backend.provider !== "ollama") {
    yield* Console.log("Model:   it serves none that fits. Load one and run setup again, or name one with --model.");
    return [];
  }
  const name = "model" in choice ? choice.model : `the ${choice.profile} profile`;
  yield* Console.log(printable(`Model:   ${name} (${reason})`));
  return [choice];
});

/** The flags' choice; else the one already made, while the backend stays; else a proposal. */
const chooseModels = Effect.fnUntraced(function* (options: SetupOptions, kept: Config | undefined, backend?: Backend) {
  const { profile, model } = options;
  const given = [profile && { profile }, model && { model }].filter((each): each is Choice => Boolean(each));
  if (given.length > 0 || !backend) return given;
  if (!kept) return yield* proposeFor(backend);
  yield* Console.log(`Model:   ${modelsNamed(kept).join(", ")} (as configured)`);
  return [];
});

/** Finds the backend, chooses the models and saves both. Gives the configuration then in force. */
export const configure = Effect.fnUntraced(function* (options: SetupOptions) {
  if (options.model !== undefined && isCloudTag(options.model))
    return yield* new SetupError({ message: `${options.model} is cloud-hosted. Name a model that runs locally.` });
  const installation = yield* Installation;
  const file = yield* configFile(options.config);
  const folders = yield* Effect.forEach(options.allow, existingFolder);
  const address = options.endpoint === undefined ? undefined : yield* addressOf(options.endpoint);
  const flagged = yield* planChange(TITLE, file, (text) =>
    allowFolders(address ? useAddress(text, address) : text, folders),
  );

  const draft = flagged.after ?? "";
  const base = { ...(yield* configWith(file, draft)), ...address };
  const backend = yield* findBackend(base, base.endpoint !== DEFAULT_ENDPOINT || "endpoint" in readToml(draft));
  const moved = backend !== undefined && backend.endpoint !== base.endpoint;

  const namesModels =
    base.model !== undefined || Object.keys(base.roles).length > 0 || "model_registry" in readToml(draft);
  const isSameBackend = !moved && readToml(flagged.before ?? "")["endpoint"] === readToml(draft)["endpoint"];
  const choices = yield* chooseModels(options, namesModels && isSameBackend ? base : undefined, backend);
  const withChoice = (text: string, choice: Choice) => {
    if ("model" in choice) return useModel(text, choice.model);
    // Starter is what a file that names no model gives.
    const isDefault = choice.profile === "starter" && !namesModels && !options.profile;
    return isDefault ? text : useProfile(text, installation.profile(choice.profile));
  };
  const after = yield* editing(file, () => choices.reduce(withChoice, moved ? useAddress(draft, backend) : draft));

  const next = yield* configWith(file, after);
  if (address && next.endpoint !== (backend ?? address).endpoint)
    yield* Console.log("LAB_ENDPOINT or LOCAL_LLM_BASE_URL is set, and beats the saved endpoint until you unset it.");
  if (!isLoopback(next.endpoint)) yield* Console.log(`Passages of your files will be sent to ${next.endpoint}.`);
  const change = { ...flagged, after: after || flagged.after };
  if (isNeeded(change) && (yield* offer(change, options.yes))) yield* applyChange(change);
  const config = yield* currentConfig(file);
  return { config, backend: backend?.endpoint === config.endpoint ? backend : undefined };
});
