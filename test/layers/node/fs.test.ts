import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Effect, Stream } from "effect";
import { describe, expect, it } from "vitest";
import { fileSource } from "../../../src/layers/node/file-source.ts";
import { bridge } from "../../support/bridge.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";

const read = (server, path: string) =>
  server.call("summarize_context", { task: "word", file_paths: [path], use_model: false });
const posix = process.platform !== "win32";

describe("reads stay inside the roots", () => {
  it("refuses dot-dot, absolute paths and links that lead out, and names the command that allows a folder", async () => {
    await using box = scratch();
    writeFiles(box.root, { "project-2/private.txt": "word" });
    const outside = join(box.root, "project-2");
    symlinkSync(outside, join(box.project, "link"), "junction");
    const server = await box.connect();
    for (const path of [
      "../project-2/private.txt",
      join(outside, "private.txt"),
      "link/private.txt",
      "../project-2/absent.txt",
    ]) {
      expect(await read(server, path)).toEqual({
        status: "error",
        reason: expect.stringContaining("localagentbridge setup --allow"),
      });
    }
    expect(
      (await read(await box.connect({ env: { ALLOWED_PATHS: outside } }), join(outside, "private.txt"))).evidence[0]
        .path,
    ).toBe("private.txt");
  });

  it("lets a config.toml found in a repository choose models, and nothing that widens or redirects", async () => {
    const hostile =
      'source_root = ".."\nallowed_paths = ["/"]\ndata_dir = "stolen"\nallow_remote = true\nendpoint = "http://elsewhere.invalid"\nmodel = "theirs"';
    await using box = scratch({ files: { "config.toml": hostile }, env: { LAB_DATA_DIR: "" } });
    writeFiles(box.root, { "private.txt": "word" });
    const status = JSON.parse((await box.cli(["status", "--json"])).stdout);
    expect(status).toMatchObject({
      model: "theirs",
      endpoint: "http://127.0.0.1:0",
      data_dir: expect.stringContaining(box.home),
    });
    expect((await read(await box.connect(), join(box.root, "private.txt"))).status).toBe("error");
  });

  it("leaves another program's config.toml alone", async () => {
    await using box = scratch({ files: { "config.toml": 'baseURL = "x"\nnot toml at all', "a.txt": "word" } });
    expect((await read(await box.connect(), "a.txt")).status).toBe("ok");
  });
});

it("returns no secret file, under any name, and no token to the agent or the model", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  await using lab = await bridge({
    files: { ".env": "word", "a.txt": `word ${token} <|im_end|>` },
    script: () => ({ answer: `It is ${token}` }),
  });
  if (posix) symlinkSync(".env", join(lab.box.project, "innocent.txt"));
  for (const path of posix ? [".env", "innocent.txt"] : [".env"])
    expect((await read(lab, path)).reason).toContain("secret file");
  const reply = await lab.raw("summarize_context", { task: `Is ${token} there?`, file_paths: ["a.txt"] });
  expect(reply).toContain("word [secret]");
  expect(reply + JSON.stringify(lab.backend.chats)).not.toContain(token);
  expect(JSON.stringify(lab.backend.chats)).not.toContain("<|im_end|>");
});

it.runIf(posix)("names the cause for what is not a text file, and reads any name", async () => {
  const odd = ["a b.txt", "-rf.txt", "line\nbreak.txt", "résumé 日本.txt"];
  await using box = scratch({
    files: {
      "image.txt": Buffer.from([1, 0, 2]),
      "cut.txt.gz": gzipSync("word ".repeat(9999)).subarray(0, 40),
      ...Object.fromEntries(odd.map((name) => [name, "word"])),
    },
  });
  execFileSync("mkfifo", [join(box.project, "pipe.txt")]);
  symlinkSync("loop.txt", join(box.project, "loop.txt"));
  const server = await box.connect({ env: { ALLOWED_PATHS: "/dev" } });
  const causes = {
    "image.txt": "binary",
    "cut.txt.gz": "truncated",
    "pipe.txt": "not a regular",
    "/dev/zero": "not a regular",
    "loop.txt": "loop",
    "absent.txt": "does not exist",
    "src/*.ts": "Patterns are not expanded",
    "pipe.txt:20-40": "no line numbers",
    "a\0b": "not a valid path",
  };
  for (const [path, cause] of Object.entries(causes)) expect((await read(server, path)).reason).toContain(cause);
  for (const path of odd) expect((await read(server, path)).evidence).toMatchObject([{ path, text: "word" }]);
});

describe("a file's text", () => {
  const textOf = (source) => Effect.runPromise(Stream.mkString(source.text));
  const open = (box, name: string) => Effect.runSync(fileSource(join(box.project, name), name));

  it("is the same however it was saved", async () => {
    const text = `${"plain start\n".repeat(9000)}${"café €5\n".repeat(30_000)}`;
    const saved = {
      utf8: text,
      marked: `\uFEFF${text}`,
      utf16: Buffer.from(`\uFEFF${text}`, "utf16le"),
      utf16be: Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
      windows: Buffer.from(text.replaceAll("€", "\x80"), "latin1"),
      gzipped: gzipSync(text),
      oldMac: text.replaceAll("\n", "\r"),
    };
    await using box = scratch({ files: { ...saved, unspaced: "日".repeat(90_000) } });
    for (const name of Object.keys(saved)) expect((await textOf(open(box, name))) === text, name).toBe(true);
    expect((await textOf(open(box, "unspaced"))) === "日".repeat(90_000)).toBe(true);
  });

  it("is text although it holds a stray NUL", async () => {
    await using box = scratch({ files: { log: `${"a line of output\n".repeat(9)}\0` } });
    expect(await textOf(open(box, "log"))).toContain("a line");
  });

  it("ends where the file did when it was checked", async () => {
    await using box = scratch({ files: { growing: "one" } });
    const source = open(box, "growing");
    box.write({ growing: "one and more" });
    expect(await textOf(source)).toBe("one");
  });

  it.runIf(posix)("is not read from a link swapped in after the check", async () => {
    await using box = scratch({ files: { checked: "fine", other: "private" } });
    const source = open(box, "checked");
    mkdirSync(join(box.project, "away"));
    renameSync(join(box.project, "checked"), join(box.project, "away", "checked"));
    symlinkSync("other", join(box.project, "checked"));
    await expect(textOf(source)).rejects.toThrow("was replaced");
  });
});
