import { dirname, resolve } from "node:path";
import { Effect, Result, Struct } from "effect";
import { variable } from "../../domain/config/environment.ts";
import { resolveConfig } from "../../domain/config/resolve.ts";
import { expandHome } from "../../domain/input/paths.ts";
import { readToml } from "../../domain/setup/toml-edits.ts";
import { Host, SetupError } from "../../services/setup.ts";
import { editing } from "./changes.ts";

export const absolute = (path: string) => Host.useSync((host) => resolve(host.cwd, expandHome(path, host.home)));

/** The file that `--config` or `LAB_CONFIG` names. An agent has to be told of it. */
export const namedConfigFile = Effect.fnUntraced(function* (flag: string | undefined) {
  const named = flag ?? variable((yield* Host).env, "LAB_CONFIG");
  return named === undefined ? undefined : yield* absolute(named);
});

/** The file that setup edits: never the ./config.toml of the repository where it happens to run. */
export const configFile = Effect.fnUntraced(function* (flag: string | undefined) {
  return (yield* namedConfigFile(flag)) ?? (yield* Host).userConfigFile;
});

const resolveWith = Effect.fnUntraced(function* (texts: ReadonlyMap<string, string>, env: Host["Service"]["env"]) {
  const { cwd, folders } = yield* Host;
  const files = yield* Effect.forEach(texts, ([path, text]) =>
    editing(path, () => ({ path, folder: dirname(path), table: readToml(text) })),
  );
  const config = resolveConfig({ files, ignored: [], env, cwd, folders });
  return yield* Effect.fromResult(Result.mapError(config, (message) => new SetupError({ message })));
});

/** The configuration that would be in force if `file` held `text`. */
export const configWith = Effect.fnUntraced(function* (file: string, text: string) {
  const host = yield* Host;
  const texts = new Map([[host.userConfigFile, (yield* host.read(host.userConfigFile)) ?? ""]]);
  return yield* resolveWith(texts.set(file, text), host.env);
});

export const currentConfig = Effect.fnUntraced(function* (file: string) {
  return yield* configWith(file, (yield* Host.use((host) => host.read(file))) ?? "");
});

/** Enough to find our folders and Codex's when the configuration is broken. */
export const fallbackConfig = Host.use(({ env }) =>
  resolveWith(new Map(), Struct.pick(env, ["CODEX_HOME", "LAB_DATA_DIR", "LAB_CACHE_DIR"])),
);
