// The page beside the real `setup` and a real Ollama.
import { afterAll, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { dashboardHome, PATIENTLY, startDashboard } from "../support/dashboard.ts";
import { realOllama, TINY_CONFIG } from "../support/ollama.ts";
import { scriptedBackend } from "../support/scripted-backend.ts";
import { visitor } from "../support/visitor.ts";

const browser = await launchBrowser();
afterAll(() => browser.close());
const visit = visitor(browser);

const question = { task: "What does add return?", text: "const add = (a, b) => a + b;\n", use_model: true };

test("setup, run while the page is open, changes the page and a running server", async () => {
  await using empty = await scriptedBackend({ models: [] });
  await using full = await scriptedBackend({
    models: ["qwen3:4b-instruct", "qwen3:14b-q4_K_M", "gpt-oss:20b", "llama3:8b", "nomic-embed-text"],
  });
  await using box = dashboardHome({ env: empty.env });
  const [dashboard, agent] = await Promise.all([startDashboard(box), box.connect()]);
  await using tab = await visit(dashboard.link);
  const chosen = (name: string) =>
    expect.poll(() => tab.page.getByRole("radio", { name }).isChecked(), PATIENTLY).toBe(true);
  await tab.page.getByRole("alert").filter({ hasText: "ollama pull qwen3:4b-instruct" }).waitFor();
  await chosen("No cap chosen");
  expect((await agent.call("analyze_code", question)).status).toBe("unavailable");

  const setup = (...args: string[]) => box.cli(["setup", "--yes", "--client", "cursor", ...args]);
  expect(await setup("--profile", "quality", "--endpoint", full.url)).toMatchObject({ code: 0 });
  await chosen("Large");
  await tab.shows("Compute cap", /Large[^]*qwen3:14b/);
  expect(await tab.page.getByRole("alert").filter({ hasText: "ollama pull" }).count()).toBe(0);
  await tab.shows("Is it helping?", /Own checks/);
  expect((await agent.call("analyze_code", question))._routing).toMatchObject({
    cap: "Large",
    attempts: expect.any(Array),
  });

  await tab.go("Models");
  await tab.shows(/not registered/, /nomic-embed-text\s+Not a chat model/);
  const offer = await tab
    .card(/not registered/)
    .locator("code")
    .innerText();
  expect(await setup(...offer.split(" ").slice(2))).toMatchObject({ code: 0 });
  await tab.shows(/^llama3:8b/, /Registered\s+Yes/);
  expect(await tab.page.locator(".model").count()).toBe(4);
});

test("a call to a real Ollama is followed from its start to the backend's own counters", async () => {
  await using ollama = await realOllama();
  await using box = dashboardHome({ config: `${TINY_CONFIG}wait_seconds = 240\n`, env: ollama.env });
  const [dashboard, agent] = await Promise.all([startDashboard(box), box.connect({ name: "claude-code" })]);
  await using tab = await visit(dashboard.link);
  await tab.shows("Compute cap", /Light\s+tiny/);

  const reply = agent.call("analyze_code", question);
  await tab.shows("Now", /Running.*tiny.*analyze_code · Claude Code/s);
  const { status, _meta: meta } = await reply;
  // The tiny model's weights are random, so its answer may well be handed back.
  await tab.shows("Now", status === "ok" ? /Answered/ : /Handed back.*The model/s);
  await tab.shows("Now", /Prompt tokens\s+[1-9][^≈]*Output tokens\s+[1-9][^≈]*tok\/s/);
  const { local } = (await dashboard.api("stats")).body;
  await tab.shows("Local", new RegExp(`Output tokens\\s+${local.output_tokens.toLocaleString("en-US")}\\s`));
  await tab.go("Calls");
  await tab.page.getByRole("searchbox").fill(meta.request_id);
  await tab.shows("Calls", /Claude Code · tiny/);
  await tab.go("Models");
  await tab.shows(/^tiny/, /Installed\s+Yes.*Speed\s+[\d.,]+ tok\/s/s);
});
