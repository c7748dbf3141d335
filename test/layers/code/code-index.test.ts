import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join, parse } from "node:path";
import { describe, expect, it } from "vitest";
import { filler, finder } from "../../support/discovery.ts";
import { commit, git, repositoryWith } from "../../support/git.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

const defines = (name: string) => `function ${name}() {\n  return 1;\n}\n`;
const settle = () => new Promise((resolve) => setTimeout(resolve, 50));

function indexFiles({ env }: { env: Record<string, string> }) {
  const folder = join(env.LAB_CACHE_DIR!, "index");
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

it("is never stale, and does not grow with edits", async () => {
  await using box = scratch({ files: filler(30) });
  const { paths } = await finder(box);
  const file = join(box.project, "lib/edited.js");
  const words = "zebra walru koala lemur otter bison camel gecko heron hyena llama moose".split(" ");
  for (const [at, word] of words.entries()) {
    // The same size and modification time at every step.
    writeFileSync(file, defines(word));
    utimesSync(file, 1000, 1000);
    box.write({ [`new${at}/deep/${at}.js`]: defines(`${word}x`) });
    expect((await paths(word))[0]).toBe("lib/edited.js");
    expect(await paths(words[at - 1] ?? "absent")).toEqual([]);
  }
  rmSync(file);
  expect(await paths("moose")).toEqual([]);
  expect(await paths("zebrax")).toEqual(["new0/deep/0.js"]);
  expect(indexFiles(box).length).toBeLessThan(11);
});

it("follows a branch switch, in a running process and in a new one", async () => {
  await using box = repositoryWith({ "a.js": defines("zebra") });
  git(box, "switch", "-qc", "other");
  git(box, "rm", "-q", "a.js");
  box.write({ "b/b.js": defines("zebra") });
  commit(box);
  const running = await finder(box);
  expect(await running.paths("zebra")).toEqual(["b/b.js"]);
  git(box, "switch", "-q", "main");
  expect(await (await finder(box)).paths("zebra")).toEqual(["a.js"]);
  expect(await running.paths("zebra")).toEqual(["a.js"]);
});

it("shares a private index between processes, and survives its loss or damage", async () => {
  await using box = scratch({ files: { ...filler(30), "a.js": defines("zebra") } });
  await settle();
  const first = await finder(box);
  await first.find("zebra");
  const [file] = indexFiles(box);
  if (process.platform !== "win32") expect(statSync(file!).mode & 0o077).toBe(0);
  expect(await (await finder(box)).paths("zebra")).toEqual(["a.js"]);
  expect(indexFiles(box)).toEqual([file]);

  writeFileSync(file!, readFileSync(file!).fill(7, 20, 2000));
  expect(await (await finder(box)).paths("zebra")).toEqual(["a.js"]);
  rmSync(box.env.LAB_CACHE_DIR!, { recursive: true });
  writeFileSync(box.env.LAB_CACHE_DIR!, "a file where the folder should be");
  box.write({ "b.js": defines("zebra") });
  expect((await first.paths("zebra")).sort()).toEqual(["a.js", "b.js"]);
});

it("row 11: an allow-list in .gitignore keeps what git keeps", async () => {
  const files = {
    ".gitignore": "*\n!*/\n!*.go\n",
    "pkg/db/pool.go": "func Acquire() {}\n",
    "pkg/db/pool.txt": "Acquire",
  };
  await using box = scratch({ files });
  expect(await (await finder(box)).paths("Acquire")).toEqual(["pkg/db/pool.go"]);
});

it("searches a tracked file that is ignored, and runs nothing that the repository configures", async () => {
  await using box = repositoryWith({ "build/kept.js": defines("zebra"), "build/.env": "zebra=1" });
  box.write({ ".gitignore": "build/\n", "build/out.js": defines("zebra") });
  git(box, "config", "core.fsmonitor", "touch ran; false");
  const { paths } = await finder(box);
  expect(await paths("zebra")).toEqual(["build/kept.js"]);
  expect((await paths("zebra", { scope: "build" })).sort()).toEqual(["build/kept.js", "build/out.js"]);
  expect(existsSync(join(box.project, "ran"))).toBe(false);
});

it("row 12: a scope indexes only its own files, and is reported", async () => {
  await using box = scratch({ files: { ...filler(500), "app/a.js": defines("zebra"), "b.js": defines("zebra") } });
  const reply = await (await finder(box)).find("zebra", { scope: "app" });
  expect(reply).toMatchObject({ searched: { scope: "app", files: 1 }, evidence: [{ path: "app/a.js" }] });
  expect(
    indexFiles(box)
      .map((file) => readFileSync(file, "latin1"))
      .join(),
  ).not.toContain("lib/");
});

it("row 13: UTF-16 is searched, and what cannot be decoded is counted", async () => {
  const wide = Buffer.from("\ufeff// größe\r\n\r\nfunction zebra() {\r\n  return 'é';\r\n}\r\n", "utf16le");
  const files = {
    "wide.js": wide,
    "broken.js": Buffer.from("zebra\0\xff\0", "latin1"),
    "app.js": "var zebra=1;".repeat(2000),
  };
  await using box = scratch({ files });
  expect(await (await finder(box)).find("zebra")).toMatchObject({
    searched: { files: 1, skipped: 2 },
    evidence: [{ path: "wide.js", start: 3, end: 5, text: "function zebra() {\n  return 'é';\n}" }],
  });
});

it("numbers the lines of a file that ends them in CR as expand does", async () => {
  await using box = scratch({ files: { "a.js": `// One\r\r${defines("zebra").replaceAll("\n", "\r")}` } });
  const { find, call } = await finder(box);
  const { evidence, _meta } = await find("zebra");
  const again = await call("expand", { request_id: _meta.request_id, path: "a.js", start: 3, end: 5 });
  expect(evidence).toMatchObject([{ start: 3, end: 5, text: again.evidence[0].text }]);
});

it("names the matching files that are too large to open together", async () => {
  const large = `${defines("zebra")}${`// ${"-".repeat(97)}\n`.repeat(19_000)}`;
  await using box = scratch({ files: Object.fromEntries(Array.from({ length: 13 }, (_, at) => [`${at}.js`, large])) });
  const { find, call } = await finder(box);
  const first = await find("zebra");
  const { evidence = [] } = await call("expand", { request_id: first._meta.request_id });
  expect([...first.evidence, ...evidence]).toContainEqual({
    path: expect.any(String),
    note: expect.stringMatching(/not opened/),
  });
});

it("row 14: a home folder is refused at once", async () => {
  await using box = scratch();
  writeFiles(box.home, { "notes/a.js": defines("zebra") });
  const { find } = await finder(box, { cwd: box.home });
  for (const scope of [undefined, "."]) {
    expect(await find("zebra", { scope })).toMatchObject({
      status: "error",
      reason: expect.stringContaining("home folder"),
    });
  }
  expect(indexFiles(box)).toEqual([]);
});

it("row 14: a scan reports progress, ends when cancelled, and leaves the next call whole", async () => {
  await using box = scratch({ files: { ...filler(6000), "z.js": defines("zebra") } });
  const { call, paths } = await finder(box);
  const stop = new AbortController();
  const cancelled = call(
    "find_relevant_context",
    { task: "zebra", use_model: false },
    { signal: stop.signal, onprogress: () => stop.abort() },
  );
  await expect(cancelled).rejects.toThrow(/abort/i);
  expect(await paths("zebra")).toEqual(["z.js"]);
}, 60_000);

it("row 15: at the top of the disk, the error says how to set the root", async () => {
  await using box = scratch();
  const { find } = await finder(box, { cwd: parse(box.root).root });
  expect(await find("zebra")).toMatchObject({ status: "error", reason: expect.stringContaining("source_root") });
});

it("names no secret, linked, excluded or installed file", async () => {
  const hidden = [".env", "keys/server.pem", ".aws/config", "old/a.js", "node_modules/x/a.js", "env/lib/a.py"];
  const files = Object.fromEntries([...hidden, "a.js"].map((path) => [path, defines("zebra")]));
  await using box = scratch({ files: { ...files, "env/pyvenv.cfg": "" } });
  writeFiles(box.root, { "outside/a.js": defines("zebra"), "config.toml": '[search]\nexclude = ["old/"]\n' });
  symlinkSync(join(box.root, "outside"), join(box.project, "linked"), "junction");
  symlinkSync(join(box.root, "outside/a.js"), join(box.project, "link.js"));
  const { paths } = await finder(box, { env: { LAB_CONFIG: join(box.root, "config.toml") } });
  expect(await paths("zebra")).toEqual(["a.js"]);
  expect(await paths("zebra", { scope: "old" })).toEqual([]);
});

it("reports each limit that cut the search", async () => {
  await using box = scratch({ files: { ...filler(5), "big.js": defines("zebra").repeat(99) } });
  writeFiles(box.root, { "config.toml": "[search]\nmax_files = 3\nmax_file_bytes = 1000\n" });
  const { find } = await finder(box, { env: { LAB_CONFIG: join(box.root, "config.toml") } });
  expect((await find("zebra")).uncertainties.join()).toMatch(/max_files left out 2 .*big\.js.*does not prove/);
});

describe("checkouts inside a checkout", () => {
  it("leaves out worktrees and second clones, and searches one that is the scope", async () => {
    await using box = repositoryWith({ "a.js": defines("zebra") });
    git(box, "worktree", "add", "-q", ".worktrees/one");
    const { paths } = await finder(box);
    expect(await paths("zebra")).toEqual(["a.js"]);
    git(box, "worktree", "add", "-q", ".claude/worktrees/two");
    git(box, "clone", "-q", box.project, "copy");
    expect(await paths("zebra")).toEqual(["a.js"]);
    expect(await paths("zebra", { scope: ".worktrees/one" })).toEqual([".worktrees/one/a.js"]);
  });

  it("searches the worktrees of a bare repository", async () => {
    await using origin = repositoryWith({ "a.js": defines("zebra") });
    await using box = scratch({ files: { ".git": "gitdir: ./.bare\n" } });
    git({ ...box, project: box.root }, "clone", "-q", "--bare", origin.project, join(box.project, ".bare"));
    git(box, "worktree", "add", "-q", "main", "main");
    expect(await (await finder(box)).paths("zebra")).toEqual(["main/a.js"]);
  });

  it("gives a submodule and another project's clone their own rules", async () => {
    await using inner = repositoryWith({ "build/a.js": defines("zebra"), "out/b.js": defines("zebra") });
    inner.write({ ".gitignore": "out/\n" });
    commit(inner);
    await using box = repositoryWith({ ".gitignore": "build/\nvendor/\n*.gen.js\n" });
    for (const path of ["sub", "vendor/sub"])
      git(box, "-c", "protocol.file.allow=always", "submodule", "add", "-f", inner.project, path);
    git(box, "clone", "-q", inner.project, "other");
    box.write({ "sub/new.gen.js": defines("zebra"), "sub/out/c.js": defines("zebra") });
    const kept = ["other", "sub", "vendor/sub"].flatMap((top) => [`${top}/build/a.js`, `${top}/out/b.js`]);
    expect((await (await finder(box)).paths("zebra")).sort()).toEqual([...kept, "sub/new.gen.js"].sort());
  });

  it("applies the repository's excludes in a linked worktree, and those of an included config", async () => {
    await using box = repositoryWith({ "a.js": defines("zebra") });
    const worktree = join(box.root, "linked");
    git(box, "worktree", "add", "-q", worktree);
    box.write({ ".git/info/exclude": "private.js\n" });
    writeFiles(box.home, {
      ".gitconfig": "[include]\n\tpath = ~/.more\n",
      ".more": "[core]\n\texcludesFile = ~/.ignored\n",
      ".ignored": "mine.js\n",
    });
    writeFiles(worktree, { "private.js": defines("zebra"), "mine.js": defines("zebra") });
    expect(await (await finder(box, { cwd: worktree })).paths("zebra")).toEqual(["a.js"]);
  });
});

it("keeps a tracked file when a new inner .gitignore matches it", async () => {
  await using box = repositoryWith({ "lib/a.js": defines("zebra") });
  await settle();
  const { paths } = await finder(box);
  await paths("zebra");
  box.write({ "lib/.gitignore": "*.js\n" });
  expect(await paths("zebra")).toEqual(["lib/a.js"]);
});
