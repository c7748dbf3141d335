import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Effect, Layer } from "effect";
import Papa from "papaparse";
import { expect, it } from "vitest";
import { localTime } from "../../../src/domain/usage/calendar.ts";
import { databaseAt } from "../../../src/layers/sqlite/database.ts";
import { usageStoreLayer } from "../../../src/layers/sqlite/usage-store.ts";
import { usageByHour } from "../../../src/programs/usage/stats-report.ts";
import { NOON, record, session } from "../../support/rollouts.ts";
import { usageBox } from "../../support/usage.ts";

type Box = Awaited<ReturnType<typeof usageBox>>;
type Row = Record<string, string | number | null>;

const at = Date.parse(NOON);
const HOUR = 3_600_000;
const CALL = {
  task_id: "t",
  kind: "task",
  at,
  tool: "analyze_code",
  status: "ok",
  cap: "Light",
  input_bytes: 1000,
  returned_bytes: 100,
  duration_ms: 10,
};
const ATTEMPT = {
  task_id: "t",
  call_id: "c",
  at,
  tool: "analyze_code",
  role: "coding",
  model: "m",
  digest: "d",
  strength: 1,
  why: "",
  pid: 1,
  heartbeat_at: at,
};

/** Writes records as the store does, on chosen days. `afterwards` is SQL that changes them. */
async function seed(box: Box, { calls = [] as Row[], attempts = [] as Row[], afterwards = "" }) {
  await box.stats();
  using database = new DatabaseSync(join(box.dataDir, "bridge.db"));
  const insert = (table: string, row: Row) =>
    database
      .prepare(
        `INSERT OR IGNORE INTO ${table} (${Object.keys(row).join()}) VALUES (${Object.keys(row).fill("?").join()})`,
      )
      .run(...Object.values(row));
  calls.forEach((call, index) => insert("calls", { id: `c${index}`, ...CALL, ...call }));
  attempts.forEach((attempt, index) => insert("attempts", { id: `a${index}`, ...ATTEMPT, ...attempt }));
  database.exec(afterwards);
}

it("reports nothing as null where a counter was never reported", async () => {
  await using box = await usageBox();
  expect(await box.stats()).toMatchObject({
    period: { since: null, first_day: null, codex_complete_from: null },
    local: {
      calls: 0,
      attempts: 0,
      input_bytes: 0,
      returned_bytes: 0,
      accepted: 0,
      compression: null,
      output_tokens: null,
    },
    codex: { responses: 0, input: null, cached_input: null, output: null, reasoning_output: null },
  });
  expect((await box.cli(["stats"])).stdout).toContain("Period: all time, with no records yet.");
});

it("row 28: reports bytes in and returned, and calls nothing saved", async () => {
  await using box = await usageBox();
  const log = "info: the build goes on as it should\n".repeat(220_000);
  box.write({ "build.log": `${log}error: it stopped\n` });
  const server = await box.connect();
  const text = await server.raw("analyze_test_output", { file_paths: ["build.log"], use_model: false });
  const more = await server.raw("expand", { request_id: JSON.parse(text)._meta.request_id });
  await server.close();

  const [returned, followUp] = [Buffer.byteLength(text), Buffer.byteLength(more)];
  const { local } = await box.stats();
  expect(local).toMatchObject({
    calls: 2,
    tasks: 1,
    attempts: 0,
    input_bytes: log.length + 18,
    returned_bytes: returned,
  });
  expect(local).toMatchObject({
    follow_up_bytes: followUp,
    by_caller: [{ caller: "agent:test", first_reply_was_last: 0 }],
  });
  for (const format of [[], ["--json"], ["--csv"]])
    expect((await box.cli(["stats", ...format])).stdout).not.toMatch(/sav(?:ed|ing)|\$/i);
});

it("counts a task's input once, a consensus as one call, no input for a failed call, and expansion as negative", async () => {
  await using box = await usageBox();
  const calls: Row[] = [
    { returned_bytes: 1400, status: "handoff", reason: "complex" },
    { kind: "follow_up", returned_bytes: 70 },
    { kind: "opinion", returned_bytes: 5, review: "accepted" },
    { status: "error", reason: "bad_input" },
  ];
  await seed(box, { calls });
  expect((await box.stats()).local).toMatchObject({
    calls: 3,
    tasks: 2,
    accepted: 1,
    input_bytes: 1000,
    returned_bytes: 1500,
    compression: -0.5,
    follow_up_bytes: 70,
    participant_bytes: 5,
    handoffs_by_reason: [{ reason: "complex", calls: 1 }],
  });
});

it("follows calls and attempts that end or are reviewed later", async () => {
  await using box = await usageBox();
  const afterwards = `
    UPDATE calls SET status = 'ok', model = 'm', review = 'accepted';
    UPDATE calls SET review = 'rejected';
    UPDATE attempts SET output_tokens = 50, load_ms = 900, prompt_ms = 200, generation_ms = 2000 WHERE id = 'a0';
    UPDATE attempts SET output_tokens = 7 WHERE id = 'a1'`;
  await seed(box, { calls: [{ status: "pending" }], attempts: [{}, {}], afterwards });
  const usage = {
    calls: 1,
    attempts: 2,
    accepted: 0,
    rejected: 1,
    prompt_tokens: null,
    output_tokens: 57,
    tokens_per_second: 25,
  };
  const latency_ms = { call: 10, load: 900, prompt: 200, generation: 2000 };
  expect((await box.stats()).local).toMatchObject({
    ...usage,
    latency_ms,
    by_model: [{ model: "m", ...usage }],
    by_tool: [usage],
  });
  expect((await box.cli(["stats"])).stdout).toMatch(/^m +1 +2 +900 ms +200 ms +2\.0 s +25\.0 +0 +0 +1$/m);
});

it("cuts both sides at --since to the millisecond, and by the hour for charts", async () => {
  await using box = await usageBox();
  const times = [at - 24 * HOUR, at - 1, at, at + HOUR, at + 24 * HOUR];
  const records = times.map((time) => record(1, `r${time}`, [10, 0, 1, 0], { at: new Date(time).toISOString() }));
  box.append(1, session(1) + records.join(""));
  await seed(box, { calls: times.map((time) => ({ at: time })), attempts: times.map((time) => ({ at: time })) });
  for (const [since, count] of [
    ["all", 5],
    ["2027-01-02", 4],
    [NOON, 3],
    ["2031-01-01", 0],
  ] as const)
    expect(await box.stats("--since", since)).toMatchObject({
      local: { calls: count, attempts: count },
      codex: { responses: count },
    });

  const layer = Layer.provide(usageStoreLayer, databaseAt(join(box.dataDir, "bridge.db")));
  const hours = times.slice(2).map((time) => `${localTime(time).slice(0, 13)}:00`);
  expect(await Effect.runPromise(Effect.provide(usageByHour(NOON), layer))).toMatchObject({
    local: hours.map((hour) => ({ hour, calls: 1 })),
    codex: hours.map((hour) => ({ hour, input: 10 })),
  });
});

it("uses the user's days", async () => {
  await using box = await usageBox({ TZ: "America/Los_Angeles" });
  box.append(1, session(1) + record(1, "a", [9, 0, 1, 0], { at: "2027-01-02T03:00:00Z" }));
  expect((await box.stats()).period).toMatchObject({ first_day: "2027-01-01", last_day: "2027-01-01" });
});

it("writes CSV in which names stay text and negative numbers stay numbers", async () => {
  await using box = await usageBox();
  box.append(1, session(1) + record(1, "a", [9, 0, 1, 0], { model: '=SUM(1,2)&"x"' }));
  await seed(box, { calls: [{ model: "@m", returned_bytes: 1500 }] });
  const { data } = Papa.parse<Row>((await box.cli(["stats", "--csv"])).stdout, { header: true, skipEmptyLines: true });
  expect(data.filter(({ group }) => group === "model")).toMatchObject([
    { source: "local", name: "'@m", compression: "-0.5", output_tokens: "" },
    { source: "codex", name: `'=SUM(1,2)&"x"`, input: "9" },
  ]);
});

it("names the cause of bad flags and of a damaged database", async () => {
  await using box = await usageBox();
  const failure = (text: string) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });
  expect(await box.cli(["stats", "--since", "lately"])).toEqual(failure("24h, 7d"));
  expect(await box.cli(["stats", "--json", "--csv"])).toEqual(failure("Choose one"));
  await box.stats();
  writeFileSync(join(box.dataDir, "bridge.db"), "not a database".repeat(100));
  expect(await box.cli(["stats"])).toEqual(failure("bridge.db"));
});
