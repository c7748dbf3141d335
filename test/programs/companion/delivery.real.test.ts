import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { code, codex, say, shell, type Step } from "../../support/codex.ts";
import { companionIn, withoutRetries } from "../../support/companion.ts";
import { scratch } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

const PATIENTLY = { timeout: 30_000 };

/** A companion that has opted in, with the real Codex and a scripted model. */
async function setUp(script: Step[] | (() => Promise<Step>), env: Record<string, string> = {}) {
  const session = await codex({ script });
  withoutRetries(session.codexHome);
  const box = scratch({ env: { CODEX_HOME: session.codexHome, ...env } });
  const companion = companionIn(box);
  await companion.run("init-review");
  /** What the user has said in the thread, as the model saw it last. */
  const sent = (): string[] =>
    session.requests
      .at(-1)
      .input.flatMap((item: { role?: string; content: Array<{ text: string }> }) =>
        item.role === "user" ? item.content : [],
      )
      .map(({ text }: { text: string }) => text)
      .filter((text: string) => text.startsWith("LocalAgentBridge report"));
  const close = async () => (await box.close(), session.close());
  return { session, box, sent, ...companion, [Symbol.asyncDispose]: close };
}

it("sends exactly what it showed to one thread, shows the answers, and feeds a decision to routing", async () => {
  await using backend = await scriptedBackend();
  await using user = await setUp([say("Reject: it subtracts."), say("Usage is low.")], backend.env);
  const analysis = await user.submit();
  expect(await user.run("start")).toMatchObject({ code: 0, stdout: expect.stringContaining("Reject: it subtracts.") });
  const usage = await user.json("submit", "usage");
  await user.run("start");
  expect(user.sent()).toEqual([analysis.text, usage.text]);
  expect(await user.json("show", usage.id)).toMatchObject({ status: "delivered", answer: "Usage is low." });

  await user.run("decide", analysis.id, "--outcome", "rejected", "--validation", "Ran the tests.");
  expect(JSON.parse((await user.box.cli(["stats", "--json"])).stdout).local.rejected).toBe(1);
  expect((await user.run("finalize")).code).toBe(1);
  await user.run("decide", usage.id, "--outcome", "accepted");
  expect((await user.run("finalize")).code).toBe(0);
  expect(await user.json("show", analysis.id)).toMatchObject({ text: null, answer: null, decision: "rejected" });
});

it("lets Codex run nothing and write nothing, whatever the user's own settings allow", async () => {
  const addFile = JSON.stringify("*** Begin Patch\n*** Add File: patched\n+x\n*** End Patch");
  await using user = await setUp([shell("touch ran"), code(`text(await tools.apply_patch(${addFile}))`)]);
  const started = join(user.box.root, "server-started");
  user.session.configure({
    top: 'sandbox_mode = "danger-full-access"',
    config: `[mcp_servers."my.server"]\ncommand = "touch"\nargs = [${JSON.stringify(started)}]\nrequired = true`,
  });
  await user.submit();
  expect((await user.run("start")).code).toBe(0);
  expect(user.session.requests).toHaveLength(3);
  const workspace = join(user.box.env.LAB_DATA_DIR!, "companion/workspace");
  expect([started, join(workspace, "ran"), join(workspace, "patched")].filter((path) => existsSync(path))).toEqual([]);
});

it("does not send an uncertain report again, and after reconcile only points to it", async () => {
  await using user = await setUp([{ end: "cut" }, say("Seen.")]);
  const { id, text } = await user.submit();
  expect((await user.run("start")).code).toBe(1);
  await user.run("start");
  expect([await user.statuses(), user.session.requests.length]).toEqual([["uncertain"], 1]);
  expect((await user.json("reconcile", id)).status).toBe("queued");
  await user.run("start");
  expect(user.sent()).toEqual([text, expect.stringContaining("is above")]);
  expect(await user.statuses()).toEqual(["delivered"]);
});

it("after kill -9 in mid-turn is uncertain, and reconcile finds the answer that Codex went on to get", async () => {
  const answer = Promise.withResolvers<Step>();
  await using user = await setUp(() => answer.promise);
  const { id } = await user.submit();
  const worker = user.box.start(["companion", "start"]);
  await vi.waitFor(() => expect(user.session.requests).toHaveLength(1), PATIENTLY);
  expect((await user.run("start")).stderr).toContain("already sending");
  worker.kill("SIGKILL");
  await once(worker, "exit");
  expect(await user.statuses()).toEqual(["uncertain"]);
  answer.resolve(say("Late answer."));
  await user.run("start");
  expect(await user.json("reconcile", id)).toMatchObject({ status: "delivered", answer: "Late answer." });
  expect(user.session.requests).toHaveLength(1);
});

it.each([
  [429, "waiting_until"],
  [401, "paused"],
])("after HTTP %i keeps the report and is %s", async (status, field) => {
  await using user = await setUp([{ status }]);
  const { text } = await user.submit();
  await user.run("start");
  await user.run("start");
  expect(await user.json("status")).toMatchObject({ [field]: expect.any(String), reports: [{ status: "queued" }] });
  expect(user.session.requests).toHaveLength(1);
  await user.run("resume");
  expect((await user.run("start")).code).toBe(0);
  expect(user.sent().filter((message) => message === text)).toHaveLength(1);
});

it("stops at a deleted thread until the user asks for a new one", async () => {
  await using user = await setUp([]);
  await user.submit();
  await user.run("start");
  rmSync(join(user.session.codexHome, "sessions"), { recursive: true });
  const { text } = await user.submit();
  expect((await user.run("start")).stdout).toContain("--new-thread");
  await user.run("init-review", "--new-thread");
  await user.run("start");
  expect(user.sent()).toEqual([text]);
});

it("watches the queue, honouring pause, cancel and shutdown", async () => {
  await using user = await setUp([]);
  await user.run("pause");
  const exit = once(user.box.start(["companion", "start", "--watch"]), "exit");
  const [cancelled, kept] = [await user.submit(), await user.submit()];
  await user.run("cancel", cancelled.id);
  expect(user.session.requests).toEqual([]);
  await user.run("resume");
  await vi.waitFor(async () => expect(await user.statuses()).toEqual(["cancelled", "delivered"]), PATIENTLY);
  expect(user.sent()).toEqual([kept.text]);
  await user.run("shutdown");
  expect(await exit).toEqual([0, null]);
});
