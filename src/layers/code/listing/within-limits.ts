import { isBinaryPath } from "../../../domain/code/file-roles.ts";
import type { Config } from "../../../domain/config/config.ts";
import { plural } from "../../../domain/text/plural.ts";
import type { Listing } from "./file-tree.ts";
import { MAX_IGNORE_BYTES } from "./ignore-files.ts";

const known = new WeakMap<Listing, ReturnType<typeof apply>>();

const apply = ({ files: listed, isCut, unreadableFolders, hasUnreadRules }: Listing, limits: Config["search"]) => {
  const text = listed.filter(({ path }) => !isBinaryPath(path));
  const large = text.filter(({ size }) => size > limits.max_file_bytes);
  const small = text.filter(({ size }) => size <= limits.max_file_bytes);
  let bytes = 0;
  const files = small.slice(0, limits.max_files).filter(({ size }) => (bytes += size) <= limits.max_total_bytes);
  const limit = files.length === limits.max_files ? "max_files" : "max_total_bytes";
  const beyond = small.length - files.length;
  const notes = [
    isCut && "[search].max_entries or max_seconds ended the listing early. Pass a scope.",
    beyond > 0 && `[search].${limit} left out ${plural(beyond, "file")}. Pass a scope.`,
    large.length > 0 &&
      `Over [search].max_file_bytes, so not searched: ${large[0]?.path}${large.length > 1 ? ` and ${large.length - 1} more` : ""}.`,
    unreadableFolders > 0 && `${plural(unreadableFolders, "folder")} could not be read.`,
    hasUnreadRules && `A .gitignore of over ${MAX_IGNORE_BYTES / 1e6} MB was not applied.`,
  ];
  return { files, notes: notes.filter((note) => note !== false) };
};

/** The listed files that a search takes, and a sentence for each limit that cut it. The same for the same listing. */
export const withinLimits = (listing: Listing, limits: Config["search"]) => {
  const result = known.get(listing) ?? apply(listing, limits);
  known.set(listing, result);
  return result;
};
