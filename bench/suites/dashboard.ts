// The first view at a million calls against an empty store, and what an idle dashboard costs. Linux only.
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";
import { launchBrowser } from "../../test/support/browser.ts";
import { bridgeWithDashboard, startDashboard } from "../../test/support/dashboard.ts";
import { npmAccess, virtualDesktop } from "../../test/support/desktop.ts";
import { addRecords } from "../dashboard/records.ts";
import { cpuMs, median, memoryMb, printTable, time, withChildren } from "../support/measure.ts";

const CALLS = 1_000_000;
const ROUNDS = 9;
const SETTLE_MS = 10_000;
const IDLE_MS = 60_000;

type Rig = Awaited<ReturnType<typeof bridgeWithDashboard>>;

/** Milliseconds, by the page's own clock, until the calls, the eligible models and the usage are all on it. */
async function firstView(browser: Browser, link: string) {
  await using page = await browser.newPage();
  await page.addInitScript(`window.complete = new Promise((resolve) => new MutationObserver(() =>
    [".now", ".chip", ".usage"].every((part) => document.querySelector(part)) && resolve(performance.now())
  ).observe(document, { childList: true, subtree: true }))`);
  await page.goto(link);
  return await page.evaluate<number>("window.complete");
}

/** The same in a process that has just started, and so has read nothing yet. */
async function coldFirstView(browser: Browser, { box }: Rig) {
  const dashboard = await startDashboard(box);
  const ms = await firstView(browser, dashboard.link);
  await dashboard.api("quit", "POST");
  await dashboard.exited;
  return ms;
}

async function viewRows(browser: Browser, empty: Rig, full: Rig) {
  async function row(measure: string, msOf: (rig: Rig) => Promise<number>) {
    const pairs: Array<[number, number]> = [];
    for (let round = 0; round < ROUNDS; round++) pairs.push([await msOf(empty), await msOf(full)]);
    const [none, many] = [median(pairs.map(([ms]) => ms)), median(pairs.map(([, ms]) => ms))];
    return { measure, "empty, ms": none, "a million calls, ms": many, ratio: many / none };
  }
  return [
    await row("first view, dashboard just started", (rig) => coldFirstView(browser, rig)),
    await row("first view, dashboard running", (rig) => firstView(browser, rig.dashboard.link)),
    await row("GET /api/models", (rig) => time(() => rig.dashboard.api("models"))),
    await row("GET /api/stats, all time", (rig) => time(() => rig.dashboard.api("stats"))),
  ];
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

async function idleRow(state: string, { dashboard }: Rig) {
  await sleep(SETTLE_MS);
  const pids = withChildren(dashboard.child.pid!);
  const before = sum(pids.map((pid) => cpuMs(pid)));
  await sleep(IDLE_MS);
  return {
    "idle at a million calls": state,
    "% of a core": ((sum(pids.map((pid) => cpuMs(pid))) - before) / IDLE_MS) * 100,
    "resident MB": sum(pids.map((pid) => memoryMb(pid, "VmRSS"))),
  };
}

export default async function dashboard() {
  await using desktop = await virtualDesktop();
  await using browser = await launchBrowser();
  await using empty = await bridgeWithDashboard();
  await using full = await bridgeWithDashboard({ env: { ...desktop.env, ...npmAccess() } });
  await full.dashboard.api("stats");
  addRecords(full.box.env.LAB_DATA_DIR!, CALLS);
  printTable(await viewRows(browser, empty, full));

  const page = await browser.newPage();
  await page.goto(full.dashboard.link);
  const rows = [await idleRow("dashboard and collector, a page open (the browser not counted)", full)];
  await page.close();
  const { body } = await full.dashboard.api("desktop", "PUT", { part: "tray", installed: true });
  if (body.trayRunning) {
    rows.push(await idleRow("dashboard, collector and the tray's process", full));
    await full.dashboard.api("settings", "PUT", { keepOpen: true });
    await full.dashboard.api("open", "POST", { view: "widget" });
    rows.push(await idleRow("the same with the widget open, its web view counted", full));
  } else {
    console.log(`The tray is not measured. ${body.error ?? body.trayProblem}\n`);
  }
  printTable(rows);
}
