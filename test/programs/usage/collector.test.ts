import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { basename, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { writeRollouts } from "../../../bench/usage/rollouts.ts";
import { type Counts, record, session, tokenCount } from "../../support/rollouts.ts";
import { eventually, exited, otlpEvent, totalsOf, usageBox } from "../../support/usage.ts";

const A: Counts = [900, 0, 100, 10];
const B: Counts = [350, 200, 50, 5];
const AB: Counts = [1250, 200, 150, 15];
const LONG_AGO = new Date("2020-01-01");

type Box = Awaited<ReturnType<typeof usageBox>>;

/** Asks the database, because `stats` would read the rollouts itself. */
function query(box: Box, sql: string) {
  using database = new DatabaseSync(join(box.dataDir, "bridge.db"), { readOnly: true, timeout: 5000 });
  return Object.values(database.prepare(sql).get()!)[0];
}
const collected = (box: Box, responses: number) =>
  eventually(() => expect(query(box, "SELECT total(responses) FROM codex_days")).toBe(responses));

describe("rollouts", () => {
  it("reads today's by default, all with --backfill, and none of them again", async () => {
    await using box = await usageBox();
    box.append(1, session(1) + record(1, "a", A), LONG_AGO);
    box.append(2, session(2) + record(2, "b", B));
    expect(await box.json("collector", "--once")).toEqual({ rollouts: 2, read: 1, older: 1, problems: [] });
    expect(await box.stats()).toMatchObject({
      codex: { input: 350 },
      period: { codex_complete_from: expect.any(String) },
    });
    expect(await box.json("collector", "--once", "--backfill")).toMatchObject({ read: 1, older: 0 });
    expect(await box.json("collector", "--once", "--backfill")).toMatchObject({ read: 0 });
    expect(await box.stats()).toMatchObject({ codex: { input: 1250 }, period: { codex_complete_from: null } });
  });

  it("dates the history in today's fork of an old thread by the old thread", async () => {
    await using box = await usageBox();
    box.append(1, session(1) + tokenCount(A, A, "2020-01-01T10:00:00Z"), LONG_AGO);
    box.append(2, session(2, 1) + tokenCount(A) + tokenCount(B, AB));
    expect((await box.stats()).codex.by_day).toMatchObject([
      { day: "2020-01-01", input: 900 },
      { day: "2027-01-02", input: 350 },
    ]);
  });

  it("takes a fork's copies back when its parent turns up later", async () => {
    await using box = await usageBox();
    box.append(2, session(2, 1) + tokenCount(A) + tokenCount(B, AB));
    await box.stats();
    box.append(1, session(1) + tokenCount(A));
    expect((await box.stats()).codex).toMatchObject({ responses: 2, input: 1250 });
  });

  it("follows a rollout through a half-written line, archiving, rewriting, compression and deletion", async () => {
    await using box = await usageBox();
    await box.collect();
    const second = record(1, "b", B);
    const path = box.append(1, session(1) + record(1, "a", A) + second.slice(0, -30));
    await collected(box, 1);
    box.append(1, second.slice(-30));
    await collected(box, 2);

    const archived = join(box.codexHome, "archived_sessions", basename(path));
    box.append(1, record(1, "c", B));
    mkdirSync(join(box.codexHome, "archived_sessions"));
    renameSync(path, archived);
    await collected(box, 3);

    writeFileSync(archived, session(1) + record(1, "d", B) + readFileSync(archived));
    await collected(box, 4);
    writeFileSync(`${archived}.zst`, zstdCompressSync(readFileSync(archived) + record(1, "e", B)));
    await collected(box, 5);
    rmSync(join(box.codexHome, "archived_sessions"), { recursive: true });
    expect((await box.stats()).codex).toMatchObject({ responses: 5, input: 900 + 4 * 350 });
  });

  it("does not open a rollout whose size and time are unchanged, and writes nothing while idle", async () => {
    await using box = await usageBox();
    const path = box.append(1, session(1) + record(1, "a", A), LONG_AGO);
    await box.json("collector", "--once", "--backfill");
    writeFileSync(path, session(1) + record(1, "b", A));
    utimesSync(path, LONG_AGO, LONG_AGO);
    using database = new DatabaseSync(join(box.dataDir, "bridge.db"), { timeout: 5000 });
    const version = () => database.prepare("PRAGMA data_version").get();
    const before = version();
    await box.collect({ args: ["--backfill"] });
    await sleep(600);
    expect(version()).toEqual(before);
    await collected(box, 1);
  });

  it("names a rollout that it cannot read, and reads the others", async () => {
    await using box = await usageBox();
    writeFileSync(`${box.append(1, session(1) + record(1, "a", A))}.zst`, "not compressed");
    const { codex, warnings } = await box.stats();
    expect([codex.responses, warnings]).toEqual([1, [expect.stringMatching(/^Cannot read .*\.zst/)]]);
  });

  it("names a rollout that was saved again as UTF-16 or as one JSON array, but not one that is only begun", async () => {
    await using box = await usageBox();
    box.append(1, Buffer.from(`\uFEFF${session(1)}`, "utf16le"));
    box.append(2, `[${session(2).trim()}]`);
    for (const length of [0, 1, 40]) box.append(3 + length, session(3).slice(0, length));
    expect((await box.stats()).warnings).toEqual(Array(2).fill(expect.stringContaining("not JSON lines in UTF-8")));
  });

  it("reads every frame of a compressed rollout, and says when it is cut short", async () => {
    await using box = await usageBox();
    const frames = [session(1) + record(1, "a", A), record(1, "b", B)].map((text) => zstdCompressSync(text));
    const path = `${box.append(1, "")}.zst`;
    writeFileSync(path, Buffer.concat(frames).subarray(0, -9));
    expect(await box.stats()).toMatchObject({ codex: { input: 900 }, warnings: [expect.stringMatching(/cut short/)] });
    writeFileSync(path, Buffer.concat(frames));
    expect(await box.stats()).toMatchObject({ codex: { input: 1250 }, warnings: [] });
  });

  it("is exact after kills in mid-backfill, with two reports finishing the work at once", async () => {
    await using box = await usageBox();
    const { truth } = writeRollouts(box.codexHome, { threads: 1000, responses: 40, preambleBytes: 0, outputBytes: 0 });
    for (const delay of [0, 30, 60]) {
      const { child } = await box.collect({ args: ["--backfill"] });
      await eventually(() => expect(query(box, "SELECT count(*) FROM codex_rollouts")).toBeGreaterThan(0));
      await sleep(delay);
      child.kill("SIGKILL");
      await exited(child);
    }
    for (const { codex } of await Promise.all([box.stats(), box.stats()])) expect(totalsOf(codex)).toEqual(truth);
  });
});

describe("OTLP", () => {
  it("stores an export before it answers, gzipped or not, once, and none of its text", async () => {
    await using box = await usageBox();
    box.append(1, session(1) + record(1, "a", A));
    const { child } = await box.collect();
    for (const body of [otlpEvent(1, A), otlpEvent(2, B), otlpEvent(2, B)])
      expect((await box.post(body)).status).toBe(200);
    const zipped = await box.post(gzipSync(otlpEvent(3, B)), { "content-encoding": "gzip" });
    expect([zipped.status, await zipped.text()]).toEqual([200, "{}"]);
    child.kill("SIGKILL");
    await exited(child);
    expect(box.storedBytes()).not.toContain("CANARY");
    expect((await box.stats()).codex).toMatchObject({ responses: 3, input: 1600 });
  });

  it("refuses what is not a log export from a local program, and goes on", async () => {
    await using box = await usageBox();
    await box.collect();
    const body = otlpEvent(1, A);
    const huge = Buffer.alloc(33 * 2 ** 20, " ");
    const gzip = { "content-encoding": "gzip" };
    const status = async (...args: Parameters<Box["post"]>) => (await box.post(...args)).status;
    const rawStatus = async (headers: Record<string, string>, content: string | Uint8Array) => {
      const options = { host: "127.0.0.1", port: box.port, method: "POST", path: "/v1/logs", agent: false };
      const sent = request({
        ...options,
        headers: { "content-type": "application/json", connection: "keep-alive", ...headers },
      });
      return (await once(sent.end(content), "response"))[0].resume().statusCode;
    };
    expect({
      metrics: await status(body, {}, "/v1/metrics"),
      page: await status(body, { origin: "http://localhost:3000" }),
      rebound: await rawStatus({ host: "rebound.test" }, body),
      form: await status(body, { "content-type": "text/plain" }),
      torn: await status(body.slice(0, -9)),
      notProtobuf: await status(Buffer.from([10, 200]), { "content-type": "application/x-protobuf" }),
      notGzip: await status(body, gzip),
      large: await status(huge),
      streamed: await rawStatus({ "transfer-encoding": "chunked" }, huge),
      inflating: await status(gzipSync(huge), gzip),
      good: await status(otlpEvent(2, B)),
    }).toEqual({
      metrics: 404,
      page: 403,
      rebound: 403,
      form: 415,
      torn: 400,
      notProtobuf: 400,
      notGzip: 400,
      large: 413,
      streamed: 413,
      inflating: 413,
      good: 200,
    });
    expect((await box.stats()).codex).toMatchObject({ responses: 1, input: 350 });
  });

  it("says that the port is busy, still reads rollouts, and takes the port when it is free", async () => {
    await using box = await usageBox();
    const squatter = createServer().listen(box.port, "127.0.0.1");
    await once(squatter, "listening");
    const { said } = await box.collect({ ready: `Port ${box.port} is in use` });
    box.append(1, session(1) + record(1, "a", A));
    await collected(box, 1);
    squatter.close();
    await eventually(() => expect(said()).toContain("Receiving OTLP"));
    expect(said().match(/in use/g)).toHaveLength(1);
  });
});

it("a second collector names the first, and takes over once that is dead", async () => {
  await using box = await usageBox();
  const { child } = await box.collect();
  for (const args of [["collector"], ["collector", "--once"]])
    expect(await box.cli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(`process ${child.pid}`) });
  child.kill("SIGKILL");
  await exited(child);
  expect((await box.cli(["collector", "--once"])).code).toBe(0);
});
