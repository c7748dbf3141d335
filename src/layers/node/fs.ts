import { existsSync, lstatSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, isAbsolute, parse, resolve } from "node:path";
import { Effect, Layer } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { expandHome } from "../../domain/config/resolve.ts";
import { isDisk, pathWithin } from "../../domain/input/paths.ts";
import { isSecretFile } from "../../domain/secrets/files.ts";
import { ClientRoots } from "../../services/caller.ts";
import { Fs, InputError, type Place } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { checkedSource, fileError } from "./file-source.ts";

const SET_THE_ROOT = "Start the agent in a project's folder, or set source_root in config.toml.";

const real = (path: string) => realpathSync.native(path);

const existing = (folders: ReadonlyArray<string>) => folders.filter((folder) => existsSync(folder));

const projectRoots = (config: Config, offered: ReadonlyArray<string>) => {
  if (config.source_root !== undefined) return [config.source_root];
  // A client that starts us at the top of the disk has not thereby offered all of it.
  return offered.length > 0 ? offered : [config.cwd].filter((folder) => !isDisk(folder));
};

/** The one policy on what may be read. */
const readable = (config: Config, offered: ReadonlyArray<string>, target: string) => {
  if (config.read_scope === "project") return [...projectRoots(config, offered), ...config.allowed_paths];
  return config.read_scope === "anywhere" ? [parse(target).root] : config.allowed_paths;
};

const refusal = (config: Config, given: string, target: string) => {
  // By its name alone, since whether it exists is not ours to tell.
  const folder = extname(target) === "" ? target : dirname(target);
  const allow = `To allow it, the user can run: localagentbridge setup --allow ${JSON.stringify(folder)}`;
  const fix =
    config.read_scope !== "project" ? "Add its folder to ALLOWED_PATHS." : isDisk(folder) ? SET_THE_ROOT : allow;
  return new InputError({ message: `${given.slice(0, 300)} is outside the readable folders. ${fix}` });
};

const place = (config: Config, offered: ReadonlyArray<string>, given: string) => {
  const path = expandHome(given, homedir());
  const folders = existing(readable(config, offered, resolve(config.cwd, path)));
  const bases = config.read_scope !== "project" || folders.length === 0 ? [config.cwd] : folders;
  const tries = isAbsolute(path) ? [resolve(path)] : bases.map((base) => resolve(base, path));
  const roots = folders.map(real);
  const inside = (target: string) => [...roots, ...folders].some((root) => pathWithin(root, target) !== undefined);
  // Opening a network path would send Windows credentials to whichever host it names.
  const named = tries.find((each) => (inside(each) || !each.startsWith("\\\\")) && existsSync(each));
  const [first = path] = tries;
  // The same refusal whether or not the file exists, so that nothing is learnt of what lies outside.
  if (named === undefined && !inside(first)) throw refusal(config, given, first);

  const absolute = real(named ?? first);
  const root = roots.find((each) => pathWithin(each, absolute) !== undefined);
  if (root === undefined) throw refusal(config, given, inside(named ?? first) ? absolute : first);
  if (isSecretFile(absolute) || isSecretFile(path))
    throw new InputError({ message: `${given} is a secret file, and is never read.` });
  const stats = lstatSync(absolute, { bigint: true });
  if (!stats.isFile() && !stats.isDirectory()) throw new InputError({ message: `${given} is not a regular file.` });
  const kind = stats.isFile() ? "file" : "folder";
  return { place: { root, path: pathWithin(root, absolute) ?? "", absolute, kind } satisfies Place, stats };
};

const searchRoots = (config: Config, offered: ReadonlyArray<string>) => {
  const roots = projectRoots(config, offered).map(real);
  const home = existing([homedir()]).map(real);
  const projects = roots.filter(
    (root) => !isDisk(root) && !home.some((folder) => pathWithin(root, folder) !== undefined),
  );
  if (projects.length > 0) return projects;
  throw new InputError({
    message: `${roots[0] ?? config.cwd} is a home folder or a whole disk, not a project. ${SET_THE_ROOT}`,
  });
};

export const fsLayer = Layer.effect(
  Fs,
  Settings.useSync((config) => {
    const withRoots = <A>(label: string, run: (offered: ReadonlyArray<string>) => A) =>
      ClientRoots.use((offered) => Effect.try({ try: () => run(offered), catch: fileError(label) }));
    return Fs.of({
      roots: withRoots(config.source_root ?? "The root", (offered) => searchRoots(config, offered)),
      origins: ClientRoots.useSync((offered) => projectRoots(config, offered)),
      locate: (path) => withRoots(path, (offered) => place(config, offered, path).place),
      open: (path) =>
        withRoots(path, (offered) => {
          const found = place(config, offered, path);
          if (found.place.kind === "folder")
            throw new InputError({ message: `${path} is a folder. Name a file in it.` });
          return checkedSource(found.place.absolute, found.place.path || parse(path).base, found.stats);
        }),
    });
  }),
);
