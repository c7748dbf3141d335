// What the dashboard can tell of a call, and what a review does. The tests share one server and one dashboard.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { addRecords } from "../../../bench/dashboard/records.ts";
import type { CallView } from "../../../src/domain/dashboard/calls.ts";
import { bridgeWithDashboard, PATIENTLY } from "../../support/dashboard.ts";

const top = 'roles = { general = "small", coding = "small", reasoning = "big" }';
const rig = await bridgeWithDashboard({ top, args: ["--tools", "all"] });
const { api } = rig.dashboard;
const tags = rig.backend.state.tags;
afterAll(() => rig[Symbol.asyncDispose]());

beforeEach(async () => {
  Object.assign(rig.model, { held: false, says: () => ({}) });
  rig.backend.state.tags = tags;
  await api("cap", "PUT", { cap: "Light" });
});

const find = async (query: string): Promise<CallView[]> => (await api(`calls?${query}`)).body.calls;

/** The newest call that a search finds, once it has ended. */
async function recorded(search: string) {
  const newest = async () => (await find(`search=${search}`)).find(({ kind }) => kind !== "opinion");
  await expect.poll(async () => (await newest())?.state, PATIENTLY).toMatch(/^(?!running)/);
  return (await newest())!;
}

const viewOf = (reply) => recorded(reply._meta.request_id);
const review = ({ id }: CallView, outcome: string | null) => api("feedback", "POST", { request_id: id, outcome });
const rejections = async () => (await api("models")).body.models.map(({ reviews }) => reviews.rejected);

test("each call names who made it, and an agent that only connects is seen", async () => {
  const idle = await rig.box.connect({ name: "claude-code" });
  await idle.client.listTools();
  await Promise.all([
    rig.box.cli(["ask", "Which port?", "-", "--no-model"], { stdin: "The port is 80." }),
    rig.box.cli(["smoke"]),
  ]);
  const { local } = (await api("stats")).body;
  expect(local.no_agent_called).toBe(true);
  expect(Object.fromEntries(local.by_caller.map(({ title, calls }) => [title, calls]))).toEqual({
    "Claude Code": 0,
    Terminal: 1,
    "Own checks": 1,
  });
  expect(local.by_caller[0].warning).toContain("only a cost");
  expect(await viewOf(await rig.ask())).toMatchObject({ caller: "test" });
  expect(await find("caller=terminal")).toHaveLength(1);
});

test("a call that was handed back has the sentence and the fix, and names a model that is missing", async () => {
  rig.model.says = () => "not JSON";
  expect((await viewOf(await rig.ask())).explanation).toMatch(
    /not the JSON.* big needs the Medium cap\. .*cap Medium$/,
  );
  await api("cap", "PUT", { cap: "Medium" });
  rig.backend.state.tags = tags.slice(0, 1);
  const missing = async () => (await viewOf(await rig.ask("summarize_context"))).explanation;
  await expect.poll(missing, PATIENTLY).toBe("big is not installed. Run: ollama pull big");
});

test("neither a refusal nor a failure puts a path, a model's words or a backend's in the records", async () => {
  for (const [input, explanation] of [
    [{ task: "x", file_paths: ["CANARY.txt"] }, "does not exist"],
    [{ task: "x", file_paths: ["../CANARY.txt"] }, "outside the readable folders"],
    [{ CANARY: 1 }, "arguments were wrong"],
  ] as const) {
    await rig.agent.call("summarize_context", input);
    await expect.poll(() => find(`show=unanswered&search=${explanation}`), PATIENTLY).toHaveLength(1);
  }
  rig.model.says = () => ({ answer: "It is in CANARY/invented.ts, as CANARY_NAME.", ids: ["CANARY"] });
  await viewOf(await rig.ask());
  rig.model.says = (_, response) => void response.writeHead(500).end('{"error":"cannot read CANARY"}');
  expect(await viewOf(await rig.ask())).toMatchObject({ reason: "backend_error" });
  const folder = rig.box.env.LAB_DATA_DIR!;
  for (const name of readdirSync(folder).filter((each) => each.startsWith("bridge.")))
    expect(readFileSync(join(folder, name), "latin1")).not.toContain("CANARY");
});

test("a call that is cancelled while generating names its model", async () => {
  rig.model.held = true;
  const stop = new AbortController();
  rig.agent.call("analyze_code", { task: "Why?", text: "let a;" }, { signal: stop.signal }).catch(() => {});
  await expect.poll(() => find("search=running"), PATIENTLY).toHaveLength(1);
  stop.abort();
  expect(await recorded("cancelled")).toMatchObject({ model: "small", countsFor: null });
});

test("a review reaches the models that answered, and can be taken back", async () => {
  const first = await rig.ask();
  await rig.agent.call("expand", { request_id: first._meta.request_id, start: 1, end: 2 });
  await rig.agent.call("delegate_task", { objective: "What colour is it?", context: "A green door." });
  await api("cap", "PUT", { cap: "Medium" });
  const consensus = await viewOf(
    await rig.agent.call("second_opinion", { question: "Safe?", context: "It may be empty.", consensus: true }),
  );
  expect(consensus.attempts.map(({ model }) => model).toSorted()).toEqual(["big", "small"]);

  for (const [call, expected] of [
    [await recorded("expand"), [1, 0]],
    [await recorded("delegate_task"), [1, 0]],
    [consensus, [1, 1]],
  ] as const) {
    await review(call, "rejected");
    expect([await rejections(), (await recorded(call.id)).review]).toEqual([expected, "rejected"]);
    await review(call, null);
    expect([await rejections(), (await recorded(call.id)).review]).toEqual([[0, 0], null]);
  }
});

test("a model that never answered is not blamed", async () => {
  rig.model.says = (_, response) => void response.writeHead(401).end();
  for (let call = 0; call < 3; call++) await review(await viewOf(await rig.ask()), "rejected");
  expect(await find("show=reviewed")).toHaveLength(3);
  expect(await rejections()).toEqual([0, 0]);
});

test("every call is reached by paging, once, and the oldest by a search", async () => {
  addRecords(rig.box.env.LAB_DATA_DIR!, 130);
  const ids: string[] = [];
  for (let before: string | null = ""; before !== null;) {
    const { body } = await api(`calls?caller=unknown${before && `&before=${before}`}`);
    ids.push(...body.calls.map(({ id }) => id));
    before = body.next;
  }
  expect([ids.length, new Set(ids).size]).toEqual([130, 130]);
  expect(await find("search=BIG 00000001-0000")).toMatchObject([{ id: ids.at(-1) }]);
  expect(await find("search=%25'")).toEqual([]);
  expect((await api("calls?before=soon")).status).toBe(400);
});

test("reviews stay when the backend stops", async () => {
  await review(await viewOf(await rig.ask()), "rejected");
  await rig.backend.close();
  await expect.poll(async () => (await api("models")).body.backend.reachable, PATIENTLY).toBe(false);
  expect(await rejections()).toEqual([1, 0]);
});
