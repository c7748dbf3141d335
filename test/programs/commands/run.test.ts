import { execFile } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { buffer, text } from "node:stream/consumers";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { passing, recording } from "../../domain/logs/support.ts";
import { program, scratch } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

const windows = process.platform === "win32";
const node = (script: string, ...args: string[]) => ["run", "--", process.execPath, "-e", script, "--", ...args];
const replay = (exitCode: number) =>
  node(`process.stdout.write(fs.readFileSync("out.txt")); process.exitCode = ${exitCode}`);
const LONG = passing(400) + recording("pytest-failed");

const footerOf = (stdout: string) => {
  const [, file = "", id = ""] = /: (.*\.log)\. For more: localagentbridge expand (\S+)\n$/.exec(stdout) ?? [];
  return { file, id };
};
const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((each) =>
    each.isFile() ? [join(each.parentPath, each.name)] : [],
  );

describe("short output", () => {
  test("row 5: arrives byte for byte, each stream apart, and nothing is left on disk", async () => {
    await using box = scratch();
    const bytes = Buffer.from(Array.from({ length: 2990 }, (_, at) => at % 256));
    box.write({ "out.txt": bytes });
    const child = box.start(
      node('process.stdout.write(fs.readFileSync("out.txt")); console.error("note"); process.exitCode = 7'),
    );
    const [stdout, stderr, [code]] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    expect({ stdout, stderr, code }).toEqual({ stdout: bytes, stderr: "note\n", code: 7 });
    expect(filesUnder(box.env.TMPDIR!)).toEqual([]);
  });

  test("row 6: arguments arrive as given, our own flags among them", async () => {
    await using box = scratch();
    const args = ["a b", "", "$HOME; *", '"', "--help", "--config", "x"];
    const { stdout } = await box.cli(node("console.log(JSON.stringify(process.argv.slice(1)))", ...args));
    expect(JSON.parse(stdout)).toEqual(args);
  });

  test.runIf(windows)("row 7: a .cmd file runs, with its arguments and exit code", async () => {
    await using box = scratch({ files: { "tool.cmd": "@echo %~1\r\n@exit /b 3\r\n" } });
    expect(await box.cli(["run", "--", join(box.project, "tool"), "a b"])).toMatchObject({
      stdout: "a b\r\n",
      code: 3,
    });
  });

  test("the command has the caller's stdin and environment", async () => {
    await using box = scratch({ env: { FLAVOUR: "mint" } });
    const { stdout } = await box.cli(node("console.log(process.env.FLAVOUR, fs.readFileSync(0, 'utf8'))"), {
      stdin: "tea",
    });
    expect(stdout).toBe("mint tea\n");
  });

  test.skipIf(windows)("a script can open /dev/stderr", async () => {
    await using box = scratch();
    expect(await box.cli(["run", "sh", "-c", "echo oops > /dev/stderr"])).toEqual({
      stdout: "",
      stderr: "oops\n",
      code: 0,
    });
  });

  test("loads nothing of Effect", () => {
    const loaded = new Set<string>();
    const visit = (file: string) => {
      loaded.add(file);
      const source = readFileSync(file, "utf8");
      for (const [, path] of source.matchAll(/(?:from|import)\s*"(\.[^"]+)"/g)) visit(join(dirname(file), path!));
    };
    const [, command] = /import\(["`](\.[^"`]+)/.exec(readFileSync(program("run"), "utf8"))!;
    visit(join(dirname(program("run")), command!));
    expect([...loaded].filter((file) => readFileSync(file, "utf8").includes("~effect/"))).toEqual([]);
  });

  test("follows the configured budget, up and down", async () => {
    const files = {
      "out.txt": passing(60),
      "small.toml": "max_output_bytes = 1000",
      "large.toml": "max_output_bytes = 90000",
    };
    await using box = scratch({ files });
    const { stdout } = await box.cli(["--config", "small.toml", ...replay(0)]);
    expect([stdout.startsWith("outcome: passed"), Buffer.byteLength(stdout) <= 1000]).toEqual([true, true]);
    box.write({ "out.txt": LONG });
    expect((await box.cli(["--config", "large.toml", ...replay(0)])).stdout).toBe(LONG);
  });
});

describe("long output", () => {
  test("becomes a digest with the source lines, and `expand` reaches the rest", async () => {
    await using box = scratch({
      files: { "out.txt": LONG, "shop/rates.py": "RATES = {}\n\n\ndef rate(currency):\n    return RATES[currency]\n" },
    });
    const { stdout, stderr, code } = await box.cli(replay(1));
    expect({ stderr, code }).toEqual({ stderr: "", code: 1 });
    expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(3000);
    expect(stdout).toMatch(/^outcome: failed \(exit code 1\): 15 of 16 tests, 2 causes\n[^]*== \(14 times\)\n\d+ /);
    expect(stdout).toContain("== shop/rates.py (RATES)\n1 RATES = {}\n== (rate)\n4 def rate");

    const { file, id } = footerOf(stdout);
    expect(readFileSync(file, "utf8")).toBe(LONG);
    expect((await box.cli(["expand", id, "--start", "2", "--end", "2"])).stdout).toContain("handles case c (2 ms)");
    const server = await box.connect();
    expect(await server.raw("expand", { request_id: id, query: "old error code" })).toContain("DeprecationWarning");
    expect((await server.call("expand", { request_id: id })).evidence).not.toHaveLength(0);
  });

  test("is counted in `stats`, and short output is not", async () => {
    await using box = scratch({ files: { "out.txt": LONG } });
    await box.cli(node("console.log(1)"));
    const { stdout } = await box.cli(replay(1));
    expect(JSON.parse((await box.cli(["stats", "--json"])).stdout).local).toMatchObject({
      calls: 1,
      input_bytes: Buffer.byteLength(LONG),
      returned_bytes: Buffer.byteLength(stdout),
    });
  });

  test("is digested without a word or a long wait where it cannot be counted", async () => {
    await using box = scratch({ files: { "out.txt": LONG } });
    const digested = { code: 1, stderr: "", stdout: expect.stringContaining("For more:") };
    const unwritable = { LAB_DATA_DIR: join(box.project, "out.txt", "data") };
    expect(await box.cli(replay(1), { env: unwritable })).toEqual(digested);

    await box.cli(replay(1));
    using database = new DatabaseSync(join(box.root, "data", "bridge.db"));
    database.exec("BEGIN IMMEDIATE");
    const started = Date.now();
    expect(await box.cli(replay(1))).toEqual(digested);
    expect(Date.now() - started).toBeLessThan(14_000);
  });

  test("row 2: a non-zero exit is never digested as a pass", async () => {
    await using box = scratch({ files: { "out.txt": passing(400) + recording("pytest-passed") } });
    expect(await box.cli(replay(2))).toMatchObject({
      stdout: expect.stringMatching(/^outcome: failed \(exit code 2\)/),
      code: 2,
    });
  });

  test("row 8: a secret from the arguments or the environment is in no digest and no file, and the output is private", async () => {
    await using box = scratch({ env: { DEPLOY_PASSWORD: "correct-horse" } });
    const known = `ghp_${"a1B2".repeat(9)}`;
    const script = `for (let n = 0; n < 200; n++) console.log("Error: refused", process.argv[1].slice(8), process.env.DEPLOY_PASSWORD, "${known}"); process.exitCode = 1`;
    const { stdout } = await box.cli(node(script, "--token=opensesame"));
    expect(stdout).toContain("Error: refused [secret] [secret] [secret]");
    const { file, id } = footerOf(stdout);
    const more = await box.cli(["expand", id, "--start", "1", "--end", "3"]);
    expect(more.stdout).toContain("Error: refused [secret] [secret] [secret]");
    expect(
      filesUnder(box.root).filter((each) => /opensesame|correct-horse/.test(readFileSync(each, "latin1"))),
    ).toEqual([]);
    if (!windows) expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
  });

  test("lines of the two streams do not cut into each other", async () => {
    await using box = scratch();
    const script = "for (let n = 0; n < 20000; n++) (n % 2 ? console.log : console.error)(String(n % 2).repeat(37))";
    const lines = readFileSync(footerOf((await box.cli(node(script))).stdout).file, "utf8").split("\n");
    expect([lines.length, new Set(lines).size]).toEqual([20_001, 3]);
  });

  test("uses no model unless asked", async () => {
    await using backend = await scriptedBackend({ script: () => ({ answer: "KeyError: 'EUR'" }) });
    await using box = scratch({ files: { "out.txt": LONG }, env: backend.env });
    await box.cli(replay(1));
    expect(backend.chats).toEqual([]);
    const { stdout } = await box.cli(["run", "--explain", ...replay(1).slice(1)]);
    expect(stdout).toContain("model: KeyError: 'EUR'");
    expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(3000);
  });
});

describe.skipIf(windows)("output that goes on to a file or a program", () => {
  const inShell = (box: ReturnType<typeof scratch>, line: string) =>
    promisify(execFile)("sh", ["-c", `run() { "$0" "$RUN" "$@"; }; ${line}`, process.execPath], {
      cwd: box.project,
      env: { ...box.env, RUN: program("run"), CLAUDECODE: "1" },
    });

  test("a file gets every byte, and a pipe's reader is told that it has a digest", async () => {
    await using box = scratch({ files: { "out.txt": LONG } });
    const { stdout, stderr } = await inShell(box, "run -- cat out.txt > copy 2>&1; run -- cat out.txt | tail -n 1");
    expect(readFileSync(join(box.project, "copy"), "utf8")).toBe(LONG);
    expect([stdout, stderr]).toEqual([expect.stringContaining("For more:"), expect.stringContaining("is a digest")]);
  });
});

test("the second run says what is new and fixed, and `expand` has the details of what is not", async () => {
  const failure = (name: string) => `  ● ${name}\n\n    ${name}Error: no\n\n      at ${name} (src/${name}.js:1:1)\n\n`;
  const log = (...names: string[]) =>
    `${passing(200)}  ✓ Tax (1 ms)\n${names.map(failure).join("")}Tests: ${names.length} failed, 201 passed\n`;
  await using box = scratch({ files: { "out.txt": log("Rate", "Tax") } });
  await box.cli(replay(1));
  box.write({ "out.txt": log("Rate", "Ship") });
  const { stdout } = await box.cli(replay(1));
  expect(stdout).toContain("Since the last run: 1 new, 1 fixed, 1 unchanged");
  expect([stdout.includes("src/Ship.js"), stdout.includes("src/Rate.js")]).toEqual([true, false]);
  expect((await box.cli(["expand", footerOf(stdout).id])).stdout).toContain("src/Rate.js");
});

test("JSON is read as JSON, for a question and for `expand`", async () => {
  const items = Array.from({ length: 200 }, (_, at) => ({ name: `web-${at}`, phase: at === 77 ? "Evicted" : "Up" }));
  await using box = scratch({ files: { "out.txt": JSON.stringify({ items }, null, 2) } });
  const { stdout } = await box.cli(["run", "--ask", "Which was evicted?", ...replay(0).slice(1)]);
  expect(stdout).toMatch(/^exit code 0, read as json; [^]*web-77[^]*Evicted/);
  expect((await box.cli(["expand", footerOf(stdout).id, "--query", "web-150"])).stdout).toContain("web-150");
});

describe.skipIf(windows)("a command that does not end", () => {
  test("has its file named early, with all that it wrote, even if both are killed", async () => {
    await using box = scratch({ files: { "out.txt": `${passing(400)}waiting for the lock` } });
    const child = box.start(node('process.stdout.write(fs.readFileSync("out.txt")); process.stdin.resume()'));
    const [notice] = await once(child.stderr, "data");
    child.kill("SIGKILL");
    child.stdin.end();
    expect(String(notice)).not.toContain("running");
    const [, file, id] = /in (.*(run-\w+)\.log)\n$/.exec(String(notice))!;
    expect(readFileSync(file!, "utf8")).toMatch(/waiting for the lock$/);
    expect((await box.cli(["expand", id!, "--query", "lock"])).stdout).toContain("waiting for the lock");
  });

  test("has its prompt shown", async () => {
    await using box = scratch();
    const child = box.start(["run", "sh", "-c", "printf 'Name? '; read name; echo \"Hello $name\""]);
    expect(String(await once(child.stdout, "data"))).toBe("Name? ");
    child.stdin.end("Ada\n");
    expect(await text(child.stdout)).toBe("Hello Ada\n");
  });

  test("has its prompt shown after any amount of output", async () => {
    await using box = scratch({ files: { "out.txt": passing(20) } });
    const child = box.start(["run", "sh", "-c", "cat out.txt; printf 'Continue? [y/N] '; read answer"]);
    expect(String(await once(child.stderr, "data"))).toBe("Continue? [y/N] ");
    child.stdin.end("y\n");
    expect(await text(child.stdout)).toBe(`${passing(20)}Continue? [y/N] `);
  });

  test("gets our signal, and its digest and code still arrive", async () => {
    await using box = scratch({ files: { "out.txt": passing(400) } });
    const child = box.start(node('process.stdout.write(fs.readFileSync("out.txt")); process.stdin.resume()'));
    await once(child.stderr, "data");
    child.kill("SIGTERM");
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
    expect([stdout.split("\n")[0], code]).toEqual(["outcome: failed (exit code 143)", 143]);
  });

  test("is not waited for, if it was left running in the background", async () => {
    await using box = scratch();
    const { stdout, code } = await box.cli(["run", "sh", "-c", "sleep 600 & echo $!"]);
    expect([process.kill(Number(stdout)), code]).toEqual([true, 0]);
  });
});

describe("when something of ours fails, the command's output and code still arrive", () => {
  test("with no folder to write in", async () => {
    await using box = scratch({ files: { "out.txt": LONG } });
    const notAFolder = join(box.project, "out.txt");
    expect(await box.cli(replay(4), { env: { TMPDIR: notAFolder, TEMP: notAFolder } })).toEqual({
      stdout: LONG,
      stderr: "",
      code: 4,
    });
  });

  test.skipIf(windows)("with a folder of our name that others can read", async () => {
    await using box = scratch({ files: { "out.txt": LONG } });
    const folder = join(box.env.TMPDIR!, `localagentbridge-runs-${process.getuid!()}`);
    mkdirSync(folder);
    chmodSync(folder, 0o777);
    expect(await box.cli(replay(4))).toEqual({ stdout: LONG, stderr: "", code: 4 });
    expect(readdirSync(folder)).toEqual([]);
  });

  test.skipIf(windows).each([2, 3000])("when the file cannot grow past %d blocks", async (blocks) => {
    const output = passing(120_000);
    await using box = scratch({ files: { "out.txt": output } });
    const limited = `trap '' XFSZ; ulimit -f ${blocks}; exec "$0" "$1" -- cat out.txt`;
    const child = execFile("sh", ["-c", limited, process.execPath, program("run")], {
      cwd: box.project,
      env: box.env,
      maxBuffer: 1e8,
    });
    expect((await text(child.stdout!)) === output).toBe(true);
  });

  test("with a bad config", async () => {
    await using box = scratch({ files: { "out.txt": LONG, "bad.toml": "max_output_byte = 1" } });
    const stderr = expect.stringContaining("max_output_bytes");
    expect(await box.cli(["--config", "bad.toml", ...replay(4)])).toEqual({ stdout: LONG, stderr, code: 4 });
  });
});

test("a command that cannot be started gives the shell's code and says why", async () => {
  await using box = scratch();
  const stderr = "localagentbridge run: no-such-tool: command not found\n";
  expect(await box.cli(["run", "no-such-tool"])).toEqual({ stdout: "", stderr, code: 127 });
  expect(await box.cli(["run"])).toMatchObject({ stderr: expect.stringContaining("Name a command"), code: 2 });
  expect(await box.cli(["run", "--help"])).toMatchObject({ stdout: expect.stringContaining("Usage:"), code: 0 });
});

test("a command line in one argument is told that there is no shell", async () => {
  await using box = scratch();
  expect(await box.cli(["run", "--", "npm test"])).toMatchObject({
    code: 127,
    stderr: expect.stringContaining("There is no shell"),
  });
});

test("a first failure's source may pass the usual size, unless --max-bytes sets one", async () => {
  const code = `function total() {\n${"  sum += priceOfTheNextItem();\n".repeat(120)}  return lastOfAll;\n}\n`;
  const out = `${passing(400)}  ● adds\n\n    TypeError: no price\n\n      at total (src/cart.js:2:3)\n`;
  const digestWith = async (...flags: string[]) => {
    await using box = scratch({ files: { "src/cart.js": code, "out.txt": out } });
    return await box.cli(replay(1).toSpliced(1, 0, ...flags));
  };
  const [usual, small] = [await digestWith(), await digestWith("--max-bytes", "2000")];
  expect(usual.stdout).toContain("return lastOfAll");
  expect(Buffer.byteLength(usual.stdout)).toBeLessThanOrEqual(15_000);
  expect(Buffer.byteLength(small.stdout)).toBeLessThanOrEqual(2000);
  expect(await digestWith("--max-bytes=lots")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("whole number"),
  });
});
