import { afterAll, expect, test } from "vitest";
import { addRecords } from "../../bench/dashboard/records.ts";
import { writeRollouts } from "../../bench/usage/rollouts.ts";
import { axeViolations, launchBrowser } from "../support/browser.ts";
import { visitor } from "../support/visitor.ts";
import { bridgeWithDashboard, dashboardHome, PATIENTLY, startDashboard } from "../support/dashboard.ts";
import { writeFiles } from "../support/scratch.ts";

const browser = await launchBrowser();
afterAll(() => browser.close());

const visit = visitor(browser);

test("the cap is changed with the keyboard, and the next MCP call obeys it", async () => {
  await using rig = await bridgeWithDashboard();
  await using tab = await visit(rig.dashboard.link);
  expect((await rig.ask())._routing).toMatchObject({ cap: "Light", attempts: [{ model: "small" }] });
  await tab.shows("Compute cap", /Light\s+small\s+Medium\s+small\s+big/);
  await tab.page.getByRole("radio", { name: "Light" }).focus();
  await Promise.all([tab.page.waitForResponse("**/api/cap"), tab.page.keyboard.press("ArrowDown")]);
  expect((await rig.ask())._routing).toMatchObject({ cap: "Medium", attempts: [{ model: "big" }] });
});

test("a live call shows its model, why, and estimates, which the final counters replace", async () => {
  await using rig = await bridgeWithDashboard();
  await using tab = await visit(rig.dashboard.link);
  await tab.shows("Now", /No calls yet/);
  rig.model.held = true;
  const reply = rig.ask();
  await tab.shows("Now", /Running.*small.*analyze_code.*Why this model \w.*Output tokens\s+≈ [1-9].*≈ [\d.]+ tok\/s/s);
  expect(await axeViolations(tab.page)).toEqual([]);
  rig.model.held = false;
  await reply;
  await tab.shows("Now", /Answered[^≈]*Prompt tokens\s+200\s+Output tokens\s+40\s[^≈]*$/);
  await tab.shows("Local", /Calls\s+1\s.*small/s);
  await tab.shows("Is it helping?", /test.*1 of 1.*analyze_code/s);
});

test("a crashed call goes stale", async () => {
  await using rig = await bridgeWithDashboard();
  await using tab = await visit(rig.dashboard.link);
  rig.model.held = true;
  rig.ask().catch(() => {});
  await tab.shows("Now", /Running/);
  process.kill(rig.agent.pid, "SIGKILL");
  await tab.shows("Now", /Stale.*process stopped/s);
  expect(await axeViolations(tab.page)).toEqual([]);
});

test("reviews left on the page are counted, and exclude the model for that tool", async () => {
  await using rig = await bridgeWithDashboard();
  await using tab = await visit(rig.dashboard.link);
  for (let call = 0; call < 3; call++) await rig.ask();
  await tab.go("Calls");
  const buttons = tab.page.getByRole("button", { name: "Rejected" });
  await expect.poll(() => buttons.count(), PATIENTLY).toBe(3);
  for (const button of await buttons.all()) await button.click();
  await tab.go("Models");
  await tab.shows(/^small/, /Excluded for analyze_code.*models --reset --config \S+lab.toml.*Rejected\s+3/s);
  await tab.shows(/^big/, /Installed\s+Yes.*Within the cap\s+No.*localagentbridge cap Medium/s);
  expect(JSON.parse((await rig.box.cli(["stats", "--json"])).stdout).local.rejected).toBe(3);
});

test("rows hold still under the pointer, and a second click takes a review back", async () => {
  await using rig = await bridgeWithDashboard();
  await rig.ask();
  await using tab = await visit(rig.dashboard.link);
  await tab.go("Calls");
  const reviewed = async () => (await rig.dashboard.api("calls?show=reviewed")).body.calls.map(({ tool }) => tool);
  const click = () => tab.page.mouse.down().then(() => tab.page.mouse.up());
  await tab.page.getByRole("button", { name: "Rejected" }).hover();
  await rig.ask("summarize_context");
  await tab.shows("Calls", /Newer calls will show/);
  await click();
  await expect.poll(reviewed, PATIENTLY).toEqual(["analyze_code"]);
  await click();
  await expect.poll(reviewed, PATIENTLY).toEqual([]);
  await tab.page.mouse.move(0, 0);
  await tab.shows("Calls", /summarize_context.*analyze_code/s);
});

test("an old call is found by paging and by a search, and the address keeps the choices", async () => {
  await using box = dashboardHome();
  const dashboard = await startDashboard(box);
  await dashboard.api("stats");
  addRecords(box.env.LAB_DATA_DIR!, 120);
  await using tab = await visit(dashboard.link);
  const rows = () => expect.poll(() => tab.page.locator(".call").count(), PATIENTLY);
  await tab.page.getByRole("radio", { name: "30 days" }).check();
  const { local } = JSON.parse((await box.cli(["stats", "--since", "30d", "--json"])).stdout);
  await tab.shows("Local", new RegExp(`Calls\\s+${local.calls}\\s`));
  await tab.go("Calls");
  for (let page = 0; page < 2; page++)
    await Promise.all([
      tab.page.waitForResponse(/before=/),
      tab.page.getByRole("button", { name: "Older calls" }).click(),
    ]);
  await rows().toBe(20);
  await tab.page.getByRole("searchbox").fill("00000001-0000");
  await rows().toBe(1);
  await tab.page.reload();
  await rows().toBe(1);

  const [second] = await Promise.all([
    tab.page.context().waitForEvent("page"),
    tab.page.getByRole("link", { name: "Overview" }).click({ button: "middle" }),
  ]);
  expect(await second.getByRole("radio", { name: "30 days" }).isChecked()).toBe(true);
});

test("when the dashboard stops, a running call's time stands still, and another period shows no figures", async () => {
  await using rig = await bridgeWithDashboard();
  await using tab = await visit(rig.dashboard.link);
  await rig.ask();
  rig.model.held = true;
  rig.ask().catch(() => {});
  await tab.shows("Now", /Running/);
  await tab.shows("Local", /Calls\s+1/);
  rig.dashboard.child.kill("SIGKILL");
  await tab.page.getByText("The dashboard has stopped").waitFor();
  const frozen = await tab.card("Now").innerText();
  await tab.page.getByRole("radio", { name: "Today" }).check();
  await tab.page.getByText("does not answer").waitFor();
  expect([await tab.card("Local").count(), await tab.card("Now").innerText()]).toEqual([0, frozen]);
});

test("older sessions are read on request, and popups that the browser blocks are said to be", async () => {
  await using box = dashboardHome();
  writeRollouts(box.env.CODEX_HOME!, { threads: 2, responses: 3, preambleBytes: 90, outputBytes: 0 });
  await using tab = await visit((await startDashboard(box)).link, { permissions: [] });
  await tab.page.getByRole("radio", { name: "All time" }).check();
  await tab.page.getByRole("button", { name: "Read them" }).click();
  await tab.shows("Codex", /Responses\s+6.*Read \d sessions/s);
  await tab.go("Settings");
  await tab.page.getByRole("switch", { name: "On failure" }).check();
  await tab.shows("Popups", /No popup will show/);
});

test("a model's name is only ever text", async () => {
  const name = "<img src=x onerror=alert(1)>";
  await using rig = await bridgeWithDashboard({ small: name });
  await using tab = await visit(rig.dashboard.link);
  await rig.ask();
  for (const view of ["Overview", "Calls", "Models"]) {
    await tab.go(view);
    await tab.page.getByText(name).first().waitFor();
    expect(await tab.page.locator("main img").count()).toBe(0);
  }
});

test.each([
  ["light", 1280],
  ["dark", 1280],
  ["dark", 320],
] as const)("in %s at %i px, no view breaks a rule of axe or scrolls sideways", async (colorScheme, width) => {
  await using rig = await bridgeWithDashboard();
  writeRollouts(rig.box.env.CODEX_HOME!, { threads: 9, responses: 3, preambleBytes: 90, outputBytes: 0 });
  await rig.dashboard.api("backfill", "POST");
  await rig.dashboard.api("cap", "PUT", { cap: "Medium" });
  rig.model.says = (model) => (model === "small" ? "not JSON" : {});
  await rig.ask("summarize_context");
  await using tab = await visit(rig.dashboard.link, { colorScheme, viewport: { width, height: 700 } });
  const check = async () => {
    expect(await axeViolations(tab.page)).toEqual([]);
    expect(await tab.page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
  };

  await tab.page.getByRole("radio", { name: "All time" }).check();
  await tab.shows("Codex", /Responses\s+27/);
  await check();
  await tab.page.getByRole("radio", { name: "Today" }).check();
  await tab.shows("Local", /23:00/);
  await tab.go("Calls");
  await tab.page.getByRole("button", { name: /2 attempts/ }).click();
  await tab.page.getByRole("button", { name: "Corrected" }).click();
  await tab.shows("Calls", /small\s+Invalid JSON.*big\s+Answered/s);
  await check();
  await tab.go("Models");
  await tab.shows(/^big/, /Corrected\s+1/);
  await check();
  await tab.go("Settings");
  await check();
  await tab.page.goto(`${rig.dashboard.origin}/?view=widget`);
  await tab.page.getByText("Calls today").waitFor();
  await check();
});

test("with text twice as large, a call's row stays clear of its buttons", async () => {
  await using rig = await bridgeWithDashboard();
  await rig.ask();
  await using tab = await visit(rig.dashboard.link, { viewport: { width: 1200, height: 800 } });
  await tab.go("Calls");
  await tab.page.evaluate("document.documentElement.style.fontSize = '200%'");
  const [sizes, review] = await Promise.all([".sizes", ".review"].map((part) => tab.page.locator(part).boundingBox()));
  expect(sizes!.y + sizes!.height).toBeLessThanOrEqual(review!.y);
});

test("with no backend and no records, it says what to do and shows no made-up zero", async () => {
  await using box = dashboardHome();
  await using tab = await visit((await startDashboard(box)).link);
  await tab.page.getByRole("alert").filter({ hasText: "ollama serve" }).waitFor();
  await tab.shows("Is it helping?", /No agent has called.*localagentbridge setup/s);
  await tab.shows("Codex", /No Codex usage/);
  expect(await axeViolations(tab.page)).toEqual([]);
  await tab.go("Models");
  await tab.shows(/Qwen3 4B/, /Installed\s+Unknown.*Speed\s+unavailable/s);
});

test("a rollout that cannot be read is named, and records that cannot be read do not look like none", async () => {
  await using box = dashboardHome();
  writeFiles(box.env.CODEX_HOME!, { "sessions/rollout-cold.jsonl.zst": "not compressed" });
  await using tab = await visit((await startDashboard(box)).link);
  await tab.page.getByRole("alert").filter({ hasText: "rollout-cold" }).waitFor();

  await using broken = dashboardHome();
  writeFiles(broken.env.LAB_DATA_DIR!, { "bridge.db": "not a database".repeat(99) });
  await using other = await visit((await startDashboard(broken)).link);
  await other.page.getByRole("alert").filter({ hasText: "bridge.db" }).waitFor();
  expect(await other.page.getByText("No calls yet").count()).toBe(0);
});

test("settings are saved, and the token survives a reload without staying in the address", async () => {
  await using box = dashboardHome();
  const dashboard = await startDashboard(box);
  await using tab = await visit(dashboard.link);
  await tab.go("Settings");
  await tab.page.getByRole("switch", { name: "Keep open" }).check();
  await tab.page.getByRole("radio", { name: "Dark" }).check();
  await tab.page.getByRole("spinbutton").fill("25");
  await Promise.all([tab.page.waitForResponse("**/api/settings"), tab.page.keyboard.press("Tab")]);
  await tab.page.reload();
  expect(tab.page.url()).toBe(`${dashboard.origin}/?view=settings`);
  expect(await tab.page.getByRole("switch", { name: "Keep open" }).isChecked()).toBe(true);
  expect(await tab.page.getByRole("spinbutton").inputValue()).toBe("25");
  expect(await tab.page.evaluate("getComputedStyle(document.body).colorScheme")).toBe("dark");
});

test("a wrong link, and then a stopped dashboard, are each explained", async () => {
  await using box = dashboardHome();
  const dashboard = await startDashboard(box);
  await using tab = await visit(`${dashboard.origin}/#wrong`);
  await tab.page.getByText("This link has expired").waitFor();
  expect(await axeViolations(tab.page)).toEqual([]);
  await tab.page.goto(dashboard.link);
  await tab.go("Settings");
  await tab.page.getByRole("button", { name: "Quit" }).click();
  await tab.page.getByText("The dashboard has stopped").waitFor();
  // The page hears of the end a moment before the process stops answering.
  await expect.poll(() => dashboard.child.exitCode, PATIENTLY).toBe(0);
  const keepOpen = tab.page.getByRole("switch", { name: "Keep open" });
  await keepOpen.click();
  await tab.shows("Widget", /does not answer/);
  expect(await keepOpen.isChecked()).toBe(false);
});

test("without the tray, a popup that was asked for is a notification", async () => {
  await using rig = await bridgeWithDashboard();
  await using tab = await visit(rig.dashboard.link, { permissions: ["notifications"] });
  await tab.page.evaluate(`window.shown = [];
    window.Notification = class extends Notification {
      static permission = "granted";
      constructor(title, options) { super(title, options); shown.push(title + ": " + options.body); }
    }; undefined`);
  await tab.go("Settings");
  const onFailure = tab.page.getByRole("switch", { name: "On failure" });
  await Promise.all([tab.page.waitForResponse("**/api/settings"), onFailure.check()]);
  await rig.ask();
  rig.model.says = () => "not JSON";
  await rig.ask();
  await expect.poll(() => tab.page.evaluate("shown"), PATIENTLY).toEqual(["A call failed: analyze_code on small"]);
});
