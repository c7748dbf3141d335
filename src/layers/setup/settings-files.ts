import { isUtf8 } from "node:buffer";
import { dirname, resolve } from "node:path";
import { Effect } from "effect";
import { SetupError } from "../../services/setup.ts";
import * as fs from "node:fs";

export const attempt = <A>(doing: string, run: () => A) =>
  Effect.try({
    try: run,
    catch: (cause) => new SetupError({ message: `Cannot ${doing}: ${(cause as Error).message}`, cause }),
  });

/** An edit takes memory and time in proportion to the file, and far more of both for TOML. */
const maxMebibytes = (file: string) => (file.endsWith(".toml") ? 1 : 16);

const settingsBytes = (file: string) => {
  const stats = fs.statSync(file);
  if (!stats.isFile()) throw new Error("it is not a regular file.");
  if (stats.size > maxMebibytes(file) * 2 ** 20)
    throw new Error(`it is larger than ${maxMebibytes(file)} MiB. Edit it by hand.`);
  return fs.readFileSync(file);
};

export const readSettingsFile = (file: string) => {
  if (!fs.existsSync(file)) return undefined;
  const bytes = settingsBytes(file);
  // Written back as UTF-8, any other encoding would change bytes that are not ours.
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error("it is not UTF-8 text. Save it as UTF-8.");
  return bytes.toString();
};

/** Dotfiles are often links into a repository, even before the file is there. */
const linkTarget = (file: string) => {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  return fs.lstatSync(file, { throwIfNoEntry: false }) ? resolve(dirname(file), fs.readlinkSync(file)) : file;
};

export const writeWhole = (file: string, text: string, newMode = 0o600) => {
  const target = linkTarget(file);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  // A rename would go through where a write is forbidden.
  if (old) fs.accessSync(target, fs.constants.W_OK);
  fs.mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  const draft = `${target}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, text, { mode: 0o600, flush: true });
    fs.chmodSync(draft, old?.mode ?? newMode);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
};

export const mayAccess = (path: string, mode: number) => {
  try {
    fs.accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
};

export const mentions = (file: string, text: string) =>
  mayAccess(file, fs.constants.R_OK) && fs.statSync(file).isFile() && fs.readFileSync(file).includes(text);

export const isFolder = (path: string) => fs.existsSync(path) && fs.statSync(path).isDirectory();

export const list = (folder: string) => (isFolder(folder) ? fs.readdirSync(folder) : []);

const nearestExisting = (path: string): string =>
  fs.existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));

export const isWritable = (folder: string) => {
  const nearest = nearestExisting(folder);
  return isFolder(nearest) && mayAccess(nearest, fs.constants.W_OK);
};

/** About what opening the database takes. */
const MIN_FREE_BYTES = 256 * 1024;

export const isFull = (folder: string) => {
  const { blocks, bavail, bsize } = fs.statfsSync(nearestExisting(folder));
  // A file system with no size of its own reports no blocks at all.
  return blocks > 0 && bavail * bsize < MIN_FREE_BYTES;
};
