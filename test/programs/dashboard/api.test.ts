import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeRollouts } from "../../../bench/usage/rollouts.ts";
import { bridgeWithDashboard, dashboardHome, PATIENTLY, startDashboard } from "../../support/dashboard.ts";
import { freePort } from "../../support/ollama.ts";
import { writeFiles } from "../../support/scratch.ts";

test("GET /api/stats is stats --json", async () => {
  await using rig = await bridgeWithDashboard();
  await rig.ask();
  await rig.agent.close();
  const { body } = await rig.dashboard.api("stats");
  expect(body.local).toMatchObject({ calls: 1, attempts: 1 });
  expect(body).toEqual(JSON.parse((await rig.box.cli(["stats", "--json"])).stdout));
  expect(await rig.dashboard.api("stats?since=soon")).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining("soon") },
  });
});

test("PUT /api/cap binds the next attempt of a server that is already running", async () => {
  await using rig = await bridgeWithDashboard();
  await rig.ask();
  expect(await rig.dashboard.api("cap", "PUT", { cap: "Medium" })).toEqual({ status: 200, body: { cap: "Medium" } });
  await rig.ask();
  expect(rig.backend.chats.map(({ model }) => model)).toEqual(["small", "big"]);
});

test("the stream follows the calls of every process, and the one that is killed goes stale", async () => {
  await using rig = await bridgeWithDashboard();
  const updates = await rig.dashboard.updates();
  const states = () => updates.at(-1)?.calls.map(({ state }) => state);
  const doomed = await rig.box.connect();
  rig.model.held = true;
  const reply = rig.ask();
  await expect.poll(states, PATIENTLY).toEqual(["running"]);
  doomed.call("analyze_code", { text: "const lost = true;" }).catch(() => {});
  await expect.poll(states, PATIENTLY).toEqual(["running", "running"]);
  process.kill(doomed.pid, "SIGKILL");
  await expect.poll(states, PATIENTLY).toEqual(["running", "stale"]);
  rig.model.held = false;
  await reply;
  await expect.poll(states, PATIENTLY).toEqual(["stale", "ok"]);
});

test("a backend is seen as soon as it is started, however often it was missed", async () => {
  const port = await freePort();
  await using box = dashboardHome({ env: { OLLAMA_HOST: `127.0.0.1:${port}` } });
  const { api } = await startDashboard(box);
  const reachable = async () => (await api("models")).body.backend.reachable;
  for (let check = 0; check < 9; check++) expect(await reachable()).toBe(false);
  await using backend = createServer((_, response) => response.end('{"models":[]}')).listen(port, "127.0.0.1");
  await once(backend, "listening");
  expect(await reachable()).toBe(true);
});

test("a cap saved from the terminal reaches the stream", async () => {
  await using box = dashboardHome();
  const updates = await (await startDashboard(box)).updates();
  await box.cli(["cap", "Large"]);
  await expect.poll(() => updates.at(-1)?.cap, PATIENTLY).toBe("Large");
});

test("a review of an unknown call is refused", async () => {
  await using box = dashboardHome();
  const refusal = await (await startDashboard(box)).api("feedback", "POST", { request_id: "x", outcome: "accepted" });
  expect(refusal).toEqual({ status: 400, body: { error: expect.stringContaining('request_id "x"') } });
});

test("settings are changed one at a time, and outlive the dashboard", async () => {
  await using box = dashboardHome();
  const first = await startDashboard(box);
  await first.api("settings", "PUT", { keepOpen: true });
  await first.api("quit", "POST");
  const { body } = await (await startDashboard(box)).api("settings", "PUT", { autoHideSeconds: 3 });
  expect(body).toMatchObject({ keepOpen: true, autoHideSeconds: 3, alwaysOnTop: true, popupOnFailure: false });
});

test("it runs the collector, and reads older sessions on request", async () => {
  await using box = dashboardHome();
  const { truth } = writeRollouts(box.env.CODEX_HOME!, { threads: 2, responses: 3, preambleBytes: 90, outputBytes: 0 });
  const { api } = await startDashboard(box);
  const stats = async () => (await api("stats?scan=false")).body;
  await expect.poll(async () => (await stats()).period.codex_complete_from, PATIENTLY).not.toBeNull();
  await api("backfill", "POST");
  expect(await stats()).toMatchObject({ codex: truth, period: { codex_complete_from: null } });
});

test("a damaged database is explained, and the page is still served", async () => {
  await using box = dashboardHome();
  writeFiles(box.env.LAB_DATA_DIR!, { "bridge.db": "not a database".repeat(500) });
  const dashboard = await startDashboard(box);
  const updates = await dashboard.updates();
  await expect.poll(() => updates[0]?.problem, PATIENTLY).toContain(join(box.env.LAB_DATA_DIR!, "bridge.db"));
  expect((await dashboard.api("cap", "PUT", { cap: "Large" })).status).toBe(503);
  expect((await fetch(dashboard.origin)).status).toBe(200);
});

test("it takes over from another collector that ends", async () => {
  await using box = dashboardHome({ monitor: "discover_seconds = 0.2\npoll_seconds = 0.2" });
  const collector = box.start(["collector"]);
  await once(collector.stderr, "data");
  const { api } = await startDashboard(box);
  collector.kill("SIGKILL");
  await once(collector, "close");
  await api("backfill", "POST");
  writeRollouts(box.env.CODEX_HOME!, { threads: 1, responses: 3, preambleBytes: 90, outputBytes: 0 });
  await expect.poll(async () => (await api("stats?scan=false")).body.codex.responses, PATIENTLY).toBe(3);
});
