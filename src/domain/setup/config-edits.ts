import { Struct } from "effect";
import type { Config } from "../config/config.ts";
import { isLoopback } from "../config/endpoint.ts";
import type { Table } from "../config/environment.ts";
import { sameModel } from "../model/installed.ts";
import { unregistered } from "../routing/candidates.ts";
import { Role } from "../routing/vocabulary.ts";
import { listAt, stringsAt, tableAt, valueAt } from "./settings-tree.ts";
import { pushToml, readToml, removeToml, replaceToml, setToml } from "./toml-edits.ts";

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

/** Makes one model the only one. */
export const useOnlyModel = (text: string, model: string) =>
  setToml(MODEL_CHOICES.reduce(removeToml, text), [], { model });

/** Gives a model the roles that the file leaves open, and a place in its registry. Every other model stays. */
export const addModel = (text: string, model: string) => {
  const table = readToml(text);
  const hasOpenRole = Role.literals.some((role) => valueAt(table, ["roles", role]) === undefined);
  const registry = listAt(table, ["model_registry"]).map((entry) => String(valueAt(entry, ["name"])));
  const named = hasOpenRole ? setToml(text, [], { model }) : text;
  const isCandidate = registry.length === 0 ? hasOpenRole : registry.some((name) => sameModel(name, model));
  if (isCandidate) return named;
  const { name, strength, thinking } = unregistered(model, Role.literals);
  return pushToml(named, ["model_registry"], { name, strength, ...(thinking && { thinking }) });
};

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
