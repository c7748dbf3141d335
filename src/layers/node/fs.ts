// The one policy on what the tools may read.
import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, isAbsolute, join, parse, resolve, sep } from "node:path";
import { Effect, Layer } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { expandHome, isDisk, pathWithin } from "../../domain/input/paths.ts";
import { isSecretFile } from "../../domain/secrets/files.ts";
import { Client, ClientRoots, type McpClient, NamedPaths } from "../../services/caller.ts";
import { Fs, InputError, type Place } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { isAgentFile, isTemporary, realFolders } from "./agent-files.ts";
import { checkedSource, fileError } from "./file-source.ts";
import { temporaryFolders } from "./temporary-folders.ts";

/** A name as a person or a model types it: plain spaces and quotes, and accents in one form. */
const asTyped = (name: string) =>
  name
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"')
    .replace(/\p{Pd}/gu, "-");

const namesIn = (folder: string) => {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
};

/**
 * An absolute path as the disk spells it, if exactly one name looks the same. For example, macOS writes a narrow
 * no-break space before the `AM` of a screenshot's name.
 */
const asOnDisk = (path: string) => {
  let found = parse(path).root;
  for (const name of path.slice(found.length).split(sep)) {
    const typed = asTyped(name);
    const [spelt, rival] = existsSync(join(found, name))
      ? [name]
      : namesIn(found).filter((each) => asTyped(each) === typed);
    if (spelt === undefined || rival !== undefined) return undefined;
    found = join(found, spelt);
  }
  return existsSync(found) ? found : undefined;
};

const SET_THE_ROOT = "Start the agent in a project's folder, or set source_root in config.toml.";

/** What decides whether one call may read a path. */
interface Access {
  readonly config: Config;
  readonly client: McpClient | undefined;
  readonly offered: ReadonlyArray<string>;
  readonly named: ReadonlyArray<string>;
}

const real = (path: string) => realpathSync.native(path);

const isWithin = (folders: ReadonlyArray<string>, path: string) =>
  folders.some((folder) => pathWithin(folder, path) !== undefined);

const holdsHome = (folder: string) => realFolders([homedir()]).some((home) => isWithin([folder], home));

/** A disk or a temporary folder holds other programs' files too, so it is no root even if a client offers it. */
const canBeRoot = (folder: string) =>
  realFolders([folder]).some((path) => !isDisk(path) && !realFolders(temporaryFolders()).includes(path));

/** A repository's own config.toml may have narrowed the folder in which the server started. */
const narrowed = (config: Config, folder: string) => (resolve(folder) === process.cwd() ? config.cwd : folder);

const projectRoots = ({ config, client, offered }: Access) => {
  if (config.source_root !== undefined) return [config.source_root];
  // If all that was offered is gone, the working directory may be another checkout, so it does not take their place.
  if (offered.length > 0) return [...new Set(offered.map((folder) => narrowed(config, folder)))].filter(canBeRoot);
  // Cursor starts its servers in the home folder, and names the project only through its roots.
  return [config.cwd].filter((folder) => canBeRoot(folder) && !(client?.offersRoots && holdsHome(real(folder))));
};

const readableFolders = (access: Access, target: string) => {
  const { read_scope, allowed_paths } = access.config;
  if (read_scope === "project") return [...projectRoots(access), ...allowed_paths];
  return read_scope === "anywhere" ? [parse(target).root] : allowed_paths;
};

const refusal = ({ read_scope, source_root }: Config, given: string, target: string) => {
  // By its name alone, since whether it exists is not ours to tell.
  const folder = extname(target) === "" ? target : dirname(target);
  const allow = `To allow it, the user can run: localagentbridge setup --allow ${JSON.stringify(folder)}`;
  const bridgeFix =
    source_root === undefined && isTemporary(target)
      ? `Of the temporary folder, only files written since this server started are read. ${allow}`
      : allow;
  const fix = read_scope !== "project" ? "Add its folder to ALLOWED_PATHS." : isDisk(folder) ? SET_THE_ROOT : bridgeFix;
  return new InputError({ message: `${given.slice(0, 300)} is outside the readable folders. ${fix}` });
};

/** Whether a file outside every readable folder may be read, because the caller names it. */
const isLooseFile = ({ config, client, named }: Access, file: string) => {
  if (realFolders(named).includes(file)) return true;
  if (config.read_scope !== "project" || config.source_root !== undefined) return false;
  return isAgentFile(file, lstatSync(file, { bigint: true }), client?.connectedAt ?? Infinity);
};

/** The real path that `given` stands for, and the readable folder that holds it, if one does. */
const resolvePath = (access: Access, given: string) => {
  const { config } = access;
  const path = expandHome(given, homedir());
  const folders = readableFolders(access, resolve(config.cwd, path)).filter((folder) => existsSync(folder));
  const bases = config.read_scope !== "project" || folders.length === 0 ? [config.cwd] : folders;
  const tries = isAbsolute(path) ? [resolve(path)] : bases.map((base) => resolve(base, path));
  const namedFolders = realFolders(access.named).filter((each) => lstatSync(each).isDirectory());
  const roots = [...folders.map(real), ...namedFolders];
  const isInside = (target: string) => isWithin([...roots, ...folders, ...access.named], target);
  // Opening a network path would send Windows credentials to whichever host it names.
  const safe = tries.filter((each) => isInside(each) || !each.startsWith("\\\\"));
  const found = safe.find((each) => existsSync(each)) ?? safe.map(asOnDisk).find((each) => each !== undefined);
  const [first = path] = tries;
  // The same refusal whether or not the file exists, so that nothing is learnt of what lies outside.
  if (found === undefined && !isInside(first)) throw refusal(config, given, first);

  const absolute = real(found ?? first);
  const root = roots.find((each) => isWithin([each], absolute));
  if (root === undefined && !isLooseFile(access, absolute))
    throw refusal(config, given, isInside(found ?? first) ? absolute : first);
  return { absolute, root };
};

const inspect = (access: Access, given: string) => {
  const { absolute, root } = resolvePath(access, given);
  if (isSecretFile(absolute) || isSecretFile(given))
    throw new InputError({ message: `${given} is a secret file, and is never read.` });
  const stats = lstatSync(absolute, { bigint: true });
  if (!stats.isFile() && !stats.isDirectory()) throw new InputError({ message: `${given} is not a regular file.` });
  const kind = stats.isFile() ? "file" : "folder";
  const path = root === undefined ? absolute : (pathWithin(root, absolute) ?? "");
  const place: Place = { root: root ?? dirname(absolute), path, absolute, kind };
  return { place, stats, isLoose: root === undefined };
};

const open = (access: Access, given: string) => {
  const { place, stats } = inspect(access, given);
  if (place.kind === "folder") throw new InputError({ message: `${given} is a folder. Name a file in it.` });
  return checkedSource(place.absolute, place.path || parse(given).base, stats);
};

const searchable = (access: Access, given: string) => {
  const { place, isLoose } = inspect(access, given);
  if (!isLoose) return place;
  throw new InputError({
    message: `${given} is outside the project, so it is not searched. Pass it as a file to read.`,
  });
};

/** A sandbox is often opened for `~/.cargo`, `~/.cache` or a `.git` folder. Those can be read, but are not the project. */
const isToolFolder = (folder: string) => /[/\\]\./.test(folder) && !existsSync(join(folder, ".git"));

const searchRoots = (access: Access) => {
  const { config, offered } = access;
  const projects = [...new Set(projectRoots(access).map(real))].filter(
    (root, at) => !isDisk(root) && !holdsHome(root) && (at === 0 || !isToolFolder(root)),
  );
  if (projects.length > 0) return projects;
  const folder = config.source_root ?? offered[0] ?? config.cwd;
  const cause = existsSync(folder) ? "is a home folder, a temporary folder or a whole disk" : "does not exist";
  throw new InputError({ message: `${folder} ${cause}, so there is no project to search. ${SET_THE_ROOT}` });
};

export const fsLayer = Layer.effect(
  Fs,
  Settings.useSync((config) => {
    const access = Effect.all({
      config: Effect.succeed(config),
      client: Client,
      offered: ClientRoots,
      named: NamedPaths,
    });
    const checked = <A>(path: string, check: (access: Access, path: string) => A) =>
      Effect.flatMap(access, (now) => Effect.try({ try: () => check(now, path), catch: fileError(path) }));
    return Fs.of({
      roots: checked(config.source_root ?? "The root", searchRoots),
      origins: Effect.map(access, (now) => projectRoots(now).slice(0, 1)),
      locate: (path) => checked(path, (now) => inspect(now, path).place),
      searchable: (path) => checked(path, searchable),
      open: (path) => checked(path, open),
    });
  }),
);
