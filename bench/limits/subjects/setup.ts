import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../test/support/scratch.ts";
import type { Box, Capped, Trial } from "../trial.ts";

const MIB = 2 ** 20;
const [CODEX, CURSOR, POLICY] = [".codex/config.toml", ".cursor/mcp.json", ".codex/AGENTS.md"];

/** As many pieces as fit in `bytes`. */
const piecesIn = (bytes: number, piece: (at: number) => string) =>
  Array.from({ length: Math.floor(bytes / piece(0).length) }, (_, at) => piece(at)).join("");
const id = (at: number) => String(at).padStart(7, "0");

const projects = (bytes: number) => piecesIn(bytes, (at) => `[projects."/src/${id(at)}"]\ntrust_level = "trusted"\n\n`);
const history = (bytes: number) =>
  `{\n${piecesIn(bytes, (at) => `  "/src/${id(at)}": { "history": ["fix the failing test of the cart"], "trusted": true },\n`)}}\n`;

const inHome = (path: string, text: () => string) => (box: Box) => writeFiles(box.home, { [path]: text() });

const registerAndUndo =
  (client: string) =>
  async ({ cli }: Capped) =>
    (await cli(["setup", "--client", client, "--hooks", "--yes"])) + (await cli(["setup", "--undo", "--yes"]));
const UNDONE = /: registered\.[^]*Remove from[^]*No agent has/;

const hook =
  (command: string) =>
  async ({ cli, box }: Capped) => {
    const stdin = JSON.stringify({ tool_name: "Bash", tool_input: { command }, cwd: box.project });
    return `[${await cli(["hook", "codex"], { stdin })}]`;
  };

export default [
  {
    name: "a TOML file just under 1 MiB",
    prepare: inHome(CODEX, () => projects(MIB - 4000)),
    run: registerAndUndo("codex"),
    expect: UNDONE,
    seconds: 30,
  },
  {
    name: "a TOML file over 1 MiB",
    prepare: inHome(CODEX, () => projects(MIB + 100)),
    run: registerAndUndo("codex"),
    expect: /config\.toml: it is larger than 1 MiB/,
  },
  {
    name: "a JSON file just under 16 MiB",
    prepare: inHome(CURSOR, () => history(16 * MIB - 4000)),
    run: registerAndUndo("cursor"),
    expect: UNDONE,
    seconds: 40,
  },
  {
    name: "a JSON file over 16 MiB",
    prepare: inHome(CURSOR, () => history(16 * MIB + 100)),
    run: registerAndUndo("cursor"),
    expect: /mcp\.json: it is larger than 16 MiB/,
  },
  {
    name: "JSON on one line of 4 MiB",
    prepare: inHome(CURSOR, () => history(4 * MIB).replaceAll("\n", "")),
    run: registerAndUndo("cursor"),
    expect: UNDONE,
    seconds: 20,
  },
  {
    name: "JSON 100,000 levels deep",
    prepare: inHome(CURSOR, () => `{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}`),
    run: registerAndUndo("cursor"),
    expect: /mcp\.json: it is nested too deeply/,
  },
  {
    name: "TOML 100,000 levels deep",
    prepare: inHome(CODEX, () => `a = ${"[".repeat(1e5)}${"]".repeat(1e5)}`),
    run: registerAndUndo("codex"),
    expect: /config\.toml: it is nested too deeply/,
  },
  {
    name: "a pipe in place of the instructions",
    prepare(box) {
      mkdirSync(join(box.home, ".codex"));
      execFileSync("mkfifo", [join(box.home, POLICY)]);
    },
    run: registerAndUndo("codex"),
    expect: /AGENTS\.md: it is not a regular file[^]*No agent has/,
  },
  { name: "the hook, on 4,000 characters", run: hook(`pytest ${"a".repeat(3993)}`), expect: /updatedInput/ },
  { name: "the hook, on 20 MB", run: hook(`pytest ${"'".repeat(2e7)}`), expect: /^\[\]$/ },
] satisfies Trial[];
