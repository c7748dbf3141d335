// `run` loads this file before every command, and starts faster without an `import` of Node's modules.
const { tmpdir } = process.getBuiltinModule("node:os");
const { join } = process.getBuiltinModule("node:path");

const user = process.getuid?.();

/** Shared by all programs on Linux and macOS, whatever TMPDIR says. */
export const SHARED_TEMPORARY = user === undefined ? [] : ["/tmp"];

/** Claude Code's own temporary folders. Commands in its sandbox get one as TMPDIR, but its MCP servers do not. */
export const claudeTemporaryFolders = () =>
  [process.env["CLAUDE_CODE_TMPDIR"] || tmpdir(), tmpdir(), ...SHARED_TEMPORARY].flatMap((parent) =>
    (user === undefined ? ["claude"] : [`claude-${user}`, "claude"]).map((name) => join(parent, name)),
  );

/** The folders that an agent's shell may take for the temporary one. This process's own comes first. */
export const temporaryFolders = () => [...new Set([tmpdir(), ...SHARED_TEMPORARY, ...claudeTemporaryFolders()])];
