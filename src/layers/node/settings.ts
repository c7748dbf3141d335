import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { Effect, Layer, Result } from "effect";
import { ConfigFile } from "../../domain/config/config.ts";
import { type ConfigResolver, type ConfigSources, resolveConfig } from "../../domain/config/resolve.ts";
import { distrust } from "../../domain/config/trust.ts";
import { decodeStrictly } from "../../domain/input/strict-decoding.ts";
import { pathWithin } from "../../domain/input/paths.ts";
import { Settings, SettingsError } from "../../services/settings.ts";
import { readConfigFiles, type TomlFile } from "./config-files.ts";
import { userFolders } from "./folders.ts";

export interface SettingsOptions {
  /** From `--config`. */
  readonly file?: string | undefined;
  /** For tools that have defaults of their own. */
  readonly resolver?: ConfigResolver | undefined;
}

/** A repository's config.toml, less all that a repository may not decide. */
const withoutPrivileges = (file: TomlFile, cwd: string) => {
  const { source_root: root = "." } = Result.getOrThrowWith(
    decodeStrictly(ConfigFile, file.table),
    (problem) => new Error(`${file.path}: ${problem}`),
  );
  // Its source_root may narrow the working directory, and no more.
  const named = resolve(cwd, root);
  const narrows = existsSync(named) && pathWithin(realpathSync.native(cwd), realpathSync.native(named)) !== undefined;
  const { table, ignored } = distrust(file.table);
  return {
    file: { ...file, table },
    ignored: ignored.filter((key) => key !== "source_root" || !narrows),
    cwd: narrows ? named : cwd,
  };
};

const gather = (file: string | undefined): ConfigSources => {
  const { env, own, found } = readConfigFiles(file);
  const local = found && withoutPrivileges(found, process.cwd());
  return {
    files: local ? [...own, local.file] : own,
    ignored: local?.ignored ?? [],
    env,
    cwd: local?.cwd ?? process.cwd(),
    folders: { ...userFolders, home: homedir() },
  };
};

export const loadSettings = ({ file, resolver = resolveConfig }: SettingsOptions) =>
  Effect.try({ try: () => gather(file), catch: (cause) => (cause as Error).message }).pipe(
    Effect.flatMap((sources) => Effect.fromResult(resolver(sources))),
    Effect.mapError((message) => new SettingsError({ message })),
  );

export const settingsLayer = (options: SettingsOptions) => Layer.effect(Settings, loadSettings(options));
