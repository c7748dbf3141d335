import type { Config } from "../config/config.ts";
import { type RegistryEntry, starterModel } from "../config/registry.ts";
import { findInstalled, type InstalledModel, isGptOss, sameModel } from "../model/installed.ts";
import { Role } from "./vocabulary.ts";

export const GIB = 2 ** 30;
const UNREGISTERED_STRENGTH = 2;

/** A model that routing may consider, with what the backend knows of it. */
export interface Candidate extends RegistryEntry {
  /** False for a model that is only named. Limits that the user did not set do not apply to it. */
  readonly registered: boolean;
  readonly installed: InstalledModel | undefined;
  /** Finds its reviews and timings while the backend is down. */
  readonly lastDigest?: string | undefined;
}

/** Local Worker's rule when no model is named: the first whose name holds "gemma", else the first. */
const localWorkersChoice = (installed: ReadonlyArray<InstalledModel>) => {
  const local = installed.filter(({ name, remote }) => !remote && !/embed/i.test(name));
  return (local.find(({ name }) => /gemma/i.test(name)) ?? local[0] ?? starterModel).name;
};

export const roleDefault = (config: Config, installed: ReadonlyArray<InstalledModel>, role: Role) =>
  config.roles[role] ??
  config.model ??
  (config.model_registry.length === 0 ? localWorkersChoice(installed) : undefined);

export const unregistered = (name: string, roles: ReadonlyArray<Role>): RegistryEntry => ({
  name,
  architecture: "dense",
  roles,
  capabilities: [],
  strength: UNREGISTERED_STRENGTH,
  enabled: true,
  experimental: false,
  // gpt-oss cannot be told not to think, and then answers nothing.
  thinking: isGptOss(name) ? "low" : false,
});

/** The registry, and then each model that a role names without an entry. */
export const candidatesOf = (config: Config, installed: ReadonlyArray<InstalledModel>): ReadonlyArray<Candidate> => {
  const isRegistered = (name: string) => config.model_registry.some((entry) => sameModel(entry.name, name));
  const named = [...Map.groupBy(Role.literals, (role) => roleDefault(config, installed, role))].flatMap(
    ([name, roles]) => (name === undefined || isRegistered(name) ? [] : [unregistered(name, roles)]),
  );
  return [...config.model_registry, ...named].map((entry) => ({
    ...entry,
    registered: !named.includes(entry),
    installed: findInstalled(installed, entry.name),
  }));
};

/** A role's own model: its default, or else the first that has the role. */
export const modelOfRole = (
  candidates: ReadonlyArray<Candidate>,
  config: Config,
  installed: ReadonlyArray<InstalledModel>,
  role: Role,
) => {
  const name = roleDefault(config, installed, role);
  return candidates.find((model) => (name === undefined ? model.roles.includes(role) : sameModel(model.name, name)));
};
