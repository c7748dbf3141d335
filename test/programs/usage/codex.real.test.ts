import { appendFileSync, globSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { call, callBridge, codex, say, shell, withBridge } from "../../support/codex.ts";
import { totalsOf, usageBox } from "../../support/usage.ts";

type Session = Awaited<ReturnType<typeof codex>>;
type Scenario = Parameters<typeof codex>[0] & { play: (session: Session) => Promise<unknown>; rollouts?: false };

const PROMPT = "Explain CANARY.";
const usage = { input: 5000, cached_input: 1000, output: 100, reasoning_output: 10 };
const rolloutsOf = ({ codexHome }: Session) => globSync(join(codexHome, "sessions", "**", "rollout-*"));

/** A turn, then each action on the thread that the last one left. */
const turns =
  (...actions: Array<"resume" | "fork">) =>
  async (session: Session) => {
    let { thread } = await session.exec(PROMPT);
    for (const action of actions) ({ thread } = await session.exec(PROMPT, action, thread));
    return thread;
  };

const scenarios: Record<string, Scenario> = {
  "forks of forks with equal counts": { script: () => ({ usage }), play: turns("fork", "fork", "resume") },
  "forks whose responses report no usage": {
    script: [{}, { usage: null }, { usage: null }],
    play: turns("fork", "fork", "resume"),
  },
  "incomplete, cut and refused responses": {
    script: [{ end: "incomplete" }, {}, { end: "cut" }, { status: 500 }],
    play: turns("resume"),
  },
  "a fork of a compacted thread": {
    top: "model_auto_compact_token_limit = 9500",
    script: [shell("echo CANARY"), shell("echo CANARY"), say("A summary.")],
    play: turns("fork"),
  },
  "a sub-agent, archived": {
    script: [
      call("spawn_agent", { task_name: "reader", message: PROMPT }, "collaboration"),
      call("wait_agent", { timeout_ms: 10_000 }, "collaboration"),
    ],
    play: async (session) => session.codex(["archive", await turns()(session)]),
  },
  "a review": { files: { "a.js": "CANARY" }, play: (session) => session.codex(["exec", "review", "--uncommitted"]) },
  "an ephemeral thread": { play: (session) => session.exec(PROMPT, "--ephemeral"), rollouts: false },
  "a thread resumed after a crash in mid-line": {
    async play(session) {
      const thread = await turns()(session);
      appendFileSync(
        rolloutsOf(session)[0]!,
        '{"timestamp":"2027-01-02T10:19:06.778Z","type":"token_usage_record","pay',
      );
      await session.exec(PROMPT, "resume", thread);
    },
  },
  "a rollout that Codex compressed": {
    features: "local_thread_store_compression = true",
    script: [{}, shell("sleep 2")],
    async play(session) {
      await session.exec(PROMPT);
      utimesSync(rolloutsOf(session)[0]!, 1e9, 1e9);
      // Holds Codex's note that it has just looked for rollouts to compress.
      rmSync(join(session.codexHome, ".tmp"), { recursive: true, force: true });
      await session.exec(PROMPT);
      expect(rolloutsOf(session).filter((path) => path.endsWith(".zst"))).toHaveLength(1);
    },
  },
};

it.each(Object.entries(scenarios))("is exact on %s, live and from the rollouts alone", async (name, scenario) => {
  const { play, rollouts = true, ...options } = scenario;
  using session = await codex(options);
  await using live = await usageBox({ CODEX_HOME: session.codexHome });
  const otlp = Object.keys(scenarios).indexOf(name) % 2 === 0 ? "binary" : "json";
  session.configure({ otlp, otlpEndpoint: `http://127.0.0.1:${live.port}/v1/logs`, logPrompts: true });
  await live.collect();
  await play(session);
  expect(totalsOf((await live.stats()).codex)).toEqual(session.total());
  expect(live.storedBytes()).not.toContain("CANARY");

  await using later = await usageBox({ CODEX_HOME: session.codexHome });
  const backfilled = totalsOf((await later.stats("--backfill")).codex);
  expect(backfilled).toMatchObject(rollouts ? session.total() : { responses: 0 });
});

it("names Codex as the caller, and counts the replies after which it read the file itself", async () => {
  await using box = await usageBox();
  const ask = (file: string) =>
    callBridge("summarize_context", { task: "Which?", file_paths: [file], use_model: false });
  const script = [ask("CANARY.txt"), shell("cat CANARY.txt"), ask("notes.txt"), shell("ls")];
  const files = { "CANARY.txt": "The door is green.\n", "notes.txt": "The gate is red.\n" };
  using session = await codex({ ...withBridge({ LAB_DATA_DIR: box.dataDir }), script, files });
  await session.exec(PROMPT, "fork", (await session.exec(PROMPT)).thread);
  box.env.CODEX_HOME = session.codexHome;
  expect((await box.stats()).local.by_caller).toMatchObject([
    { title: "Codex", calls: 2, errors: 0, replies_in_rollouts: 2, read_again: 1, last_connected: expect.any(String) },
  ]);
  expect(box.storedBytes()).not.toContain("CANARY");
});
