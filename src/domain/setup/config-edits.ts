import { Struct } from "effect";
import type { Config } from "../config/config.ts";
import { isLoopback } from "../config/endpoint.ts";
import type { Table } from "../config/environment.ts";
import { stringsAt, tableAt, valueAt } from "./settings-tree.ts";
import { readToml, removeToml, replaceToml, setToml } from "./toml-edits.ts";

export type Address = Pick<Config, "endpoint" | "provider">;

export const allowFolders = (text: string, folders: ReadonlyArray<string>) => {
  const allowed = new Set([...stringsAt(readToml(text), ["allowed_paths"]), ...folders]);
  return folders.length === 0 ? text : setToml(text, [], { allowed_paths: [...allowed] });
};

/** Naming another machine is the consent to it. */
export const useAddress = (text: string, { endpoint, provider }: Address) =>
  setToml(text, [], { endpoint, provider, ...(!isLoopback(endpoint) && { allow_remote: true }) });

/** The keys that name models, besides `model`. */
const FAVOURITES = [
  ["adaptive", "preferred_model"],
  ["adaptive", "lightweight_model"],
];
const MODEL_CHOICES = [["roles"], ["model_registry"], ...FAVOURITES];

export const useModel = (text: string, model: string) => setToml(MODEL_CHOICES.reduce(removeToml, text), [], { model });

/** Takes a profile's models and limits. The user's folders, endpoint and other keys stay. */
export const useProfile = (text: string, profile: Table) => {
  const outdated = [["model"], ...FAVOURITES].filter((path) => valueAt(profile, path) === undefined);
  const models = Struct.pick(profile, ["wait_seconds", "consensus_roles", "roles", "model_registry"]);
  return setToml(replaceToml(outdated.reduce(removeToml, text), models), ["adaptive"], tableAt(profile, ["adaptive"]));
};

/** Every model that a configuration may call. */
export const modelsNamed = (config: Pick<Config, "model" | "roles" | "model_registry">) => {
  const registered = config.model_registry.filter((entry) => entry.enabled).map((entry) => entry.name);
  return [...new Set([config.model, ...Object.values(config.roles), ...registered])].filter(
    (name) => name !== undefined,
  );
};
