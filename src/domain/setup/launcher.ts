import { commandLine } from "../hooks/shell-words.ts";

/** The cache of npx, pnpm dlx or bunx, any of which may be emptied. */
export const isRunnerCache = (folder: string) => /[/\\](?:_npx|dlx|bunx-[^/\\]*)[/\\]/.test(folder);

/** Whether a package there goes with a cache, or with one version of Node as nvm, fnm, asdf and mise keep them. */
export const isTransient = (folder: string) =>
  isRunnerCache(folder) || /[/\\]v?\d+\.\d+\.\d+[/\\](?:.*[/\\])?node_modules[/\\]/.test(folder);

/** Stands in for Node at a path that never changes: the Node that ran setup while it lasts, then the one on PATH. */
export const nodeScript = (node: string) => {
  const known = commandLine([node], "posix");
  return `#!/bin/sh\n[ -x ${known} ] && exec ${known} "$@"\nexec node "$@"\n`;
};

/** On Windows the failed `goto` ends the batch file before Node starts, so that `setup --undo` may delete it. */
export const commandScript = (node: string, script: string, platform: string) =>
  platform === "win32"
    ? `@goto #none# 2>NUL || "${node}" "${script}" %*\r\n`
    : `#!/bin/sh\nexec ${commandLine([node, script], "posix")} "$@"\n`;
