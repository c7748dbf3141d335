import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import type { Server, StandardSchemaV1 } from "@modelcontextprotocol/server";

/** A server that declares this capability gets Codex's sandbox with each call, under the same key of `_meta`. */
export const CODEX_SANDBOX = "codex/sandbox-state-meta";

const TIMEOUT_MS = 3000;
/** For a client that declares roots and has never listed them, so that it does not slow every call. */
const SHORT_TIMEOUT_MS = 200;

const field = (value: unknown, ...keys: ReadonlyArray<string>) =>
  keys.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);

const listOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : []);

/** The protocol asks for a file URI, but Cursor has sent bare paths. Anything else is not a folder of this machine. */
const localPaths = (uri: unknown) => {
  if (typeof uri !== "string") return [];
  try {
    return [isAbsolute(uri) ? uri : fileURLToPath(uri)];
  } catch {
    return [];
  }
};

/** The folders in a client's answer to `roots/list`. One bad entry does not spoil the others. */
export const listedRoots = (result: unknown) =>
  listOf(field(result, "roots")).flatMap((root) => localPaths(field(root, "uri")));

/** Codex offers no roots. Its working directory and the folders that its sandbox may write stand in for them. */
export const sandboxRoots = (meta: unknown) => {
  const sandbox = field(meta, CODEX_SANDBOX);
  const writable = listOf(field(sandbox, "permissionProfile", "file_system", "entries"))
    .filter((entry) => field(entry, "access") === "write")
    .map((entry) => field(entry, "path", "path"));
  return [field(sandbox, "sandboxCwd"), ...writable].flatMap(localPaths);
};

/** Takes the place of the SDK's schema, which rejects the whole list if one root is not a file URI. */
const RootList: StandardSchemaV1<unknown, ReadonlyArray<string>> = {
  "~standard": { version: 1, vendor: "localagentbridge", validate: (result) => ({ value: listedRoots(result) }) },
};

/**
 * Asks a client of a revision before 2026-07-28 for its roots, and falls back on its last answer.
 * It is asked at every call, because Claude Code does not announce that it has entered a worktree.
 */
export const rootsAsker = (server: Server) => {
  let known: ReadonlyArray<string> | undefined;
  let timeout = TIMEOUT_MS;
  return async () => {
    known = await server.request({ method: "roots/list" }, RootList, { timeout }).catch(() => known);
    timeout = known ? TIMEOUT_MS : SHORT_TIMEOUT_MS;
    return known ?? [];
  };
};
