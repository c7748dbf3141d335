import { linkSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Effect, Layer } from "effect";
import { afterEach, expect, it, vi } from "vitest";
import { fsLayer } from "../../../src/layers/node/fs.ts";
import { Client, ClientRoots } from "../../../src/services/caller.ts";
import { Fs } from "../../../src/services/fs.ts";
import { Settings } from "../../../src/services/settings.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

const user = process.getuid?.();
const OUTSIDE = "outside the readable folders";

afterEach(() => vi.unstubAllEnvs());

/** Asks the policy in this process, as a server that started ten seconds ago would. Gives the path, or the refusal. */
function policy(box, { roots = [] as string[], ...settings } = {}) {
  for (const name of ["HOME", "USERPROFILE", "TMPDIR", "TEMP"]) vi.stubEnv(name, box.env[name]);
  for (const name of ["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_TMPDIR", "GEMINI_CLI_HOME", "XDG_DATA_HOME"])
    vi.stubEnv(name, "");
  const config = { cwd: box.project, read_scope: "project", allowed_paths: [], ...settings };
  const client = { name: "test", offersRoots: roots.length > 0, connectedAt: Date.now() - 10_000 };
  return (path: string, use = "open") =>
    Fs.use((fs) => (use === "roots" ? fs.roots : fs[use](path))).pipe(
      Effect.match({ onSuccess: (found) => found.path ?? found, onFailure: (error) => error.message }),
      Effect.provideService(Client, client),
      Effect.provideService(ClientRoots, roots),
      Effect.provide(Layer.provide(fsLayer, Layer.succeed(Settings, config))),
      Effect.runSync,
    );
}

const age = (file: string) => utimesSync(file, 1000, 1000);

it("reads what was written to the temporary folder since the start, but never searches it", async () => {
  await using box = scratch();
  const temp = (name: string) => join(box.env.TMPDIR, name);
  writeFiles(box.root, {
    "tmp/new.log": "x",
    "tmp/old.log": "x",
    "tmp/.env": "x",
    "tmp/in/a.log": "x",
    "else.txt": "x",
  });
  age(temp("old.log"));
  const read = policy(box);
  expect(read(temp("new.log"))).toBe(temp("new.log"));
  expect(read(temp("old.log"))).toContain("only files written since this server started");
  expect(read(temp(".env"))).toContain("secret file");
  expect(read(temp("in"), "locate")).toContain(OUTSIDE);
  expect(read(temp("new.log"), "searchable")).toContain("is not searched");
  if (user === undefined) return;
  symlinkSync(join(box.root, "else.txt"), temp("link.log"));
  expect(read(temp("link.log"))).toContain(OUTSIDE);
  linkSync(temp("old.log"), temp("second-name.log"));
  expect(read(temp("second-name.log"))).toContain(OUTSIDE);
});

it("takes no temporary folder as a root, and adds nothing to a source_root or for Local Worker", async () => {
  await using box = scratch();
  writeFiles(box.root, { "tmp/new.log": "x", "tmp/old.log": "x" });
  const [fresh, old] = ["new.log", "old.log"].map((name) => join(box.env.TMPDIR, name));
  age(old);
  expect(policy(box, { roots: [box.project, box.env.TMPDIR] })(old)).toContain(OUTSIDE);
  expect(policy(box, { cwd: box.env.TMPDIR })(old)).toContain(OUTSIDE);
  expect(policy(box, { source_root: box.project })(fresh)).toContain(OUTSIDE);
  expect(policy(box, { read_scope: "allowed_paths" })(fresh)).toContain(OUTSIDE);
});

it("reads each agent's saved results, and not the transcripts beside them", async () => {
  await using box = scratch();
  const read = policy(box);
  const readOld = (path: string) => {
    writeFiles(box.root, { [path]: "x" });
    age(join(box.root, path));
    return read(join(box.root, path));
  };
  for (const path of [
    "home/.claude/projects/app/session/tool-results/a.txt",
    `tmp/claude${user === undefined ? "" : `-${user}`}/app/session/tasks/a.output`,
    "home/.gemini/tmp/app/tool-outputs/session-1/a.txt",
    "home/.local/share/opencode/tool-output/tool_1",
    "home/.cursor/projects/app/agent-tools/a.txt",
  ])
    expect(readOld(path)).toBe(join(box.root, path));
  for (const path of ["home/.claude/projects/app/session.jsonl", "home/.gemini/tmp/app/chats/a.json", "home/notes.txt"])
    expect(readOld(path)).toContain(OUTSIDE);
});

it("does not fall back on the home folder when a client's roots are gone", async () => {
  await using box = scratch();
  writeFiles(box.home, { "notes.txt": "x" });
  expect(policy(box, { cwd: box.home, roots: [join(box.root, "gone")] })("notes.txt")).toContain(OUTSIDE);
});

it("reads a tool's folder that the sandbox may write, but searches only projects", async () => {
  await using box = scratch();
  writeFiles(box.home, { ".cargo/a.txt": "x", "other/a.txt": "x", ".worktrees/app/.git": "" });
  const [cargo, ...projects] = [".cargo", "other", ".worktrees/app"].map((name) => join(box.home, name));
  const read = policy(box, { roots: [box.project, cargo, ...projects] });
  expect(read(join(cargo, "a.txt"))).toBe("a.txt");
  expect(read("", "roots")).toEqual([box.project, ...projects]);
});

it("finds a name that was typed with plain spaces, quotes or accents, unless two files look alike", async () => {
  const names = ["Report 9.41\u202fAM.txt", "Ann\u2019s\u00a0notes/a.txt", "twin\u00a0a.txt", "twin\u202fa.txt"];
  await using box = scratch({ files: Object.fromEntries(names.map((name) => [name, "x"])) });
  const read = policy(box);
  expect([read("Report 9.41 AM.txt"), read("Ann's notes/a.txt")]).toEqual(names.slice(0, 2));
  expect(read("twin a.txt")).toContain("does not exist");
});

it("reads any file that a person names to `ask`, and `expand` goes on from it", async () => {
  await using box = scratch();
  writeFiles(box.home, { "notes.txt": "first word\nsecond line\n" });
  const asked = await box.cli(["ask", "word", join(box.home, "notes.txt"), "--no-model", "--json"]);
  const { request_id } = JSON.parse(asked.stdout)._meta;
  expect((await box.cli(["expand", request_id, "--start", "2", "--end", "2"])).stdout).toContain("second line");
});

it.runIf(user !== undefined)("finds the output of a `run` that had the TMPDIR of Claude Code's sandbox", async () => {
  await using box = scratch({ files: { "loud.js": "for (let i = 0; i < 2000; i++) console.log('step', i);" } });
  const sandbox = join(box.env.TMPDIR, `claude-${user}`);
  writeFiles(sandbox, { ".keep": "" });
  const { stdout } = await box.cli(["run", "--", "node", "loud.js"], { env: { TMPDIR: sandbox } });
  const [id] = /run-[a-z\d]{10}/.exec(stdout);
  const file = join(sandbox, `localagentbridge-runs-${user}`, `${id}.log`);
  expect(readFileSync(file, "utf8")).toContain("step 1999");
  const server = await box.connect();
  expect(await server.raw("expand", { request_id: id, start: 501, end: 501 })).toContain("step 500");
  expect(await server.raw("summarize_context", { task: "step 777", file_paths: [file], use_model: false })).toContain(
    "step 777",
  );
});
