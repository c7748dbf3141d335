import { Console, Effect } from "effect";
import { DEFAULT_ENDPOINT, isLoopback } from "../../domain/config/endpoint.ts";
import { allowFolders, useAddress } from "../../domain/setup/config-edits.ts";
import { readToml } from "../../domain/setup/edits/toml-syntax.ts";
import { Host, SetupError } from "../../services/host.ts";
import { applyChange, editing, isNeeded, offer, planChange } from "./changes.ts";
import { chooseModels } from "./choose-models.ts";
import { absolute, configFile, configWith, currentConfig } from "./config-file.ts";
import { addressOf, findBackend } from "./find-backend.ts";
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
  if (isNeeded(change) && (yield* offer(change, options.yes))) yield* applyChange(change);
  const saved = yield* currentConfig(file);
  return { config: saved, backend: backend?.endpoint === saved.endpoint ? backend : undefined };
});
