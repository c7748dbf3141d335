import { chmodSync, existsSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { commit, git, repositoryWith } from "../support/git.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

type Box = ReturnType<typeof scratch>;

async function reviewer(box: Box, cwd = box.project) {
  const { call } = await box.connect({ cwd });
  const review = (git_range?: string) => call("review_diff", { git_range, use_model: false });
  const paths = async (range?: string) =>
    (await review(range)).evidence.map(({ path }: { path: string }) => path).sort();
  return { review, paths };
}

it("tells working, staged, a branch, a commit and both kinds of range apart", async () => {
  await using box = repositoryWith({ "base.ts": "a();\n", ".gitignore": "ignored.ts\n" });
  const commitFile = (path: string) => (box.write({ [path]: `${path}();\n` }), commit(box));
  git(box, "branch", "feature");
  commitFile("main.ts");
  git(box, "switch", "-q", "feature");
  commitFile("feature.ts");
  box.write({ "staged.ts": "s();\n" });
  git(box, "add", ".");
  box.write({ "base.ts": "b();\n", "new é.ts": "n();\n", "ignored.ts": "i();\n" });

  const { paths } = await reviewer(box);
  expect(await paths()).toEqual(["base.ts", "new é.ts", "staged.ts"]);
  expect(await paths("")).toEqual(await paths("working"));
  expect(await paths("staged")).toEqual(["staged.ts"]);
  expect(await paths("main")).toEqual(["base.ts", "feature.ts", "new é.ts", "staged.ts"]);
  expect(await paths("main...feature")).toEqual(["feature.ts"]);
  expect(await paths("main..")).toEqual(["feature.ts", "main.ts"]);
  expect(await paths("main^!")).toEqual(["main.ts"]);
  expect(await paths("main~1^!")).toEqual([".gitignore", "base.ts"]);
});

it("shows a lone branch's own work when this side has none", async () => {
  await using box = repositoryWith({ "a.ts": "a();\n" });
  git(box, "switch", "-qc", "feature");
  box.write({ "b.ts": "b();\n" });
  commit(box);
  git(box, "switch", "-q", "main");
  expect(await (await reviewer(box)).paths("feature")).toEqual(["b.ts"]);
});

it("reads a repository with no commit, and names what it does not read", async () => {
  const files = {
    "a.ts": Buffer.from("\ufeffa();\r\n", "utf16le"),
    "b.png": Buffer.from([0, 1]),
    ".env": "A=hidden\n",
    "big.ts": "x\n".repeat(2 ** 20 + 1),
  };
  await using box = scratch({ files });
  git(box, "init", "-q");
  const reply = await (await reviewer(box)).review();
  expect(reply.evidence).toEqual([
    { path: "a.ts", start: 1, end: 1, note: "new file", text: "+a();" },
    { path: ".env", note: "new file, secret file, never quoted" },
    { path: "b.png", note: "new file, binary" },
    { path: "big.ts", note: "new file, over 2 MB" },
  ]);
  expect(reply.not_reviewed).toEqual([".env", "b.png", "big.ts"]);
});

it("says why there is nothing to review", async () => {
  await using box = scratch({ files: { "a.ts": "a();\n" } });
  const { review } = await reviewer(box);
  expect((await review()).reason).toContain("not in a git working tree");
  git(box, "init", "-q");
  commit(box);
  expect((await review()).reason).toContain("Nothing to review");
  expect((await review("mian")).reason).toContain("mian is no commit");
  expect((await review("HEAD -- src")).reason).toContain("paths go in file_paths");
});

it("never reads a range as an option", async () => {
  await using box = repositoryWith({ "a.ts": "a();\n" });
  const { review } = await reviewer(box);
  for (const range of [
    "--output=written",
    " --output=written",
    "HEAD..--output=written",
    "HEAD --output=written",
    "-p^!",
    "HEAD\0",
  ]) {
    expect((await review(range)).status).toBe("error");
  }
  expect(git(box, "status", "--short")).toBe("");
});

it("shows nothing outside a root that is a subfolder", async () => {
  const moved = "one();\ntwo();\nthree();\n";
  await using box = repositoryWith({ "app/a.ts": "a();\n", "private/b.ts": "hidden();\n", "private/moved.ts": moved });
  git(box, "mv", "private/moved.ts", "app/moved.ts");
  box.write({ "app/a.ts": "b();\n", "private/b.ts": "hidden(2);\n", "private/new.ts": "hidden(3);\n" });
  const { review, paths } = await reviewer(box, join(box.project, "app"));
  expect(await paths()).toEqual(["a.ts", "moved.ts"]);
  expect(JSON.stringify(await review())).not.toMatch(/hidden|private/);
  commit(box);
  expect(JSON.stringify(await review("HEAD^!"))).not.toMatch(/hidden|private/);
  expect((await review("HEAD~1:private..HEAD:private")).status).toBe("error");
});

it.skipIf(process.platform === "win32")("does not follow an untracked link", async () => {
  await using box = repositoryWith({ "a.ts": "a();\n" });
  writeFiles(box.home, { "notes.txt": "hidden\n" });
  symlinkSync("../home/notes.txt", join(box.project, "link.txt"));
  expect((await (await reviewer(box)).review()).evidence).toMatchObject([
    { note: "new link", text: "+../home/notes.txt" },
  ]);
});

it.skipIf(process.platform === "win32")(
  "runs nothing that the repository configures, and writes nothing to it",
  async () => {
    const attributes = "a.ts diff=own filter=one\nb.ts filter=Two.x\n";
    await using box = repositoryWith({
      "a.ts": "a();\n",
      "b.ts": "b();\n",
      "c.ts": "c();\n",
      "sub/d.ts": "d();\n",
      ".gitattributes": attributes,
    });
    const inner = { ...box, project: join(box.project, "inner") };
    writeFiles(inner.project, { "a.ts": "a();\n", ".gitattributes": attributes });
    git(inner, "init", "-q");
    commit(inner);
    commit(box);

    const [script, ran] = [join(box.project, ".git/hooks/post-index-change"), join(box.root, "ran")];
    box.write({ ".git/hooks/post-index-change": `#!/bin/sh\ntouch ${ran}\n` });
    chmodSync(script, 0o755);
    const keys =
      "diff.external diff.own.command diff.own.textconv core.fsmonitor core.pager filter.one.clean filter.Two.x.process";
    for (const key of keys.split(" ")) for (const each of [box, inner]) git(each, "config", key, script);
    git(box, "config", "filter.one.required", "true");
    box.write({ "a.ts": "x();\n", "b.ts": "y();\n", "inner/a.ts": "z();\n" });
    utimesSync(join(box.project, "c.ts"), 1, 1);
    const index = readFileSync(join(box.project, ".git/index"));

    const { paths, review } = await reviewer(box);
    expect(await paths()).toEqual(["a.ts", "b.ts", "inner/a.ts"]);
    expect(existsSync(ran)).toBe(false);
    expect(readFileSync(join(box.project, ".git/index"))).toEqual(index);

    git(box, "config", "filter.a=b.clean", script);
    expect((await review()).reason).toContain("filter");
    expect(existsSync(ran)).toBe(false);
    // Plain git does run it, so the test can tell.
    git(box, "ls-files");
    expect(existsSync(ran)).toBe(true);
  },
);

it("reviews edits, new files and renames inside a submodule", async () => {
  await using library = repositoryWith({ "a.ts": "a();\n", "old.ts": "stays();\n" });
  await using box = repositoryWith({ "main.ts": "m();\n" });
  git(box, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library.project, "lib");
  commit(box);
  git(box, "-C", "lib", "mv", "old.ts", "moved.ts");
  box.write({ "lib/a.ts": "b();\n", "lib/new.ts": "n();\n" });
  const { call } = await box.connect();
  const review = async (input = {}) => (await call("review_diff", { use_model: false, ...input })).evidence;
  expect(await review()).toMatchObject([
    { path: "lib/a.ts", text: "-a();\n+b();" },
    { path: "lib/new.ts", text: "+n();" },
    { path: "lib/moved.ts", note: "renamed from lib/old.ts" },
  ]);
  expect(await review({ git_range: "working", file_paths: ["lib/a.ts"] })).toMatchObject([{ path: "lib/a.ts" }]);
});

it.each([
  ["--depth=1", /parent is missing.*shallow/, /HEAD~1 is no commit.*shallow/],
  ["--filter=blob:none", /partial clone/, /partial clone/],
])("says what a clone made with %s lacks", async (option, ofCommit, ofRange) => {
  await using origin = repositoryWith({ "a.ts": "a();\n" });
  origin.write({ "a.ts": "b();\n" });
  commit(origin);
  git(origin, "config", "uploadpack.allowFilter", "true");
  await using box = scratch();
  git(box, "clone", "-q", option, pathToFileURL(origin.project).href, ".");
  const { review } = await reviewer(box);
  expect((await review("HEAD^!")).reason).toMatch(ofCommit);
  expect((await review("HEAD~1..HEAD")).reason).toMatch(ofRange);
});

it("reviews every root, and a file of the second one", async () => {
  await using box = repositoryWith({ "a.ts": "a();\n" });
  const second = { ...box, project: join(box.root, "second") };
  writeFiles(second.project, { "b.ts": "b();\n", "inner/c.ts": "" });
  git(second, "init", "-q");
  commit(second);
  writeFiles(second.project, { "b.ts": "c();\n" });
  const { call } = await box.connect({ roots: [box.project, second.project, join(second.project, "inner")] });
  const review = async (input = {}) => (await call("review_diff", { use_model: false, ...input })).evidence;
  expect(await review()).toMatchObject([{ path: "b.ts" }]);
  box.write({ "a.ts": "z();\n" });
  expect(await review()).toMatchObject([{ path: "a.ts" }, { path: "../second/b.ts" }]);
  expect(await review({ git_range: "HEAD", file_paths: [join(second.project, "b.ts")] })).toMatchObject([
    { path: "b.ts", text: "-b();\n+c();" },
  ]);
  writeFiles(second.project, { "inner/c.ts": "c();\n" });
  expect(await review()).toHaveLength(3);
});
