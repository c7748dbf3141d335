import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { launchBrowser } from "../../support/browser.ts";
import { visitor } from "../../support/visitor.ts";
import {
  bridgeWithDashboard,
  dashboardHome,
  PATIENTLY,
  recordOpenedLinks,
  startDashboard,
} from "../../support/dashboard.ts";
import { ICON, npmAccess, virtualDesktop } from "../../support/desktop.ts";

const ICON_COLOURS = { idle: "0D7A70", busy: "2563EB", failed: "C82828" };
const MENU = { widget: 1, medium: 4, quit: 7 };

describe.runIf(process.platform === "linux")("on an X11 desktop", () => {
  let desktop: Awaited<ReturnType<typeof virtualDesktop>>;
  beforeAll(async () => {
    desktop = await virtualDesktop();
    return () => desktop[Symbol.asyncDispose]();
  });

  const widget = () => desktop.windowNamed("LocalAgentBridge");
  const iconColour = () => desktop.colourAt(ICON.x, ICON.y + 13);
  const until = <Value>(read: () => Value) => expect.poll(read, PATIENTLY);

  test("the tray is installed on request, shows each state, sets the cap, obeys the page's settings and quits", async () => {
    await using rig = await bridgeWithDashboard({ env: { ...desktop.env, ...npmAccess() } });
    const { api } = rig.dashboard;
    await using browser = await launchBrowser();
    await using tab = await visitor(browser)(rig.dashboard.link);
    const saved = (change: Promise<void>) => Promise.all([tab.page.waitForResponse("**/api/settings"), change]);
    const turn = (name: string, on: boolean) => saved(tab.page.getByRole("switch", { name }).setChecked(on));
    expect(await rig.box.cli(["dashboard", "--install", "tray"])).toMatchObject({ code: 0 });
    expect((await api("desktop")).body).toMatchObject({ trayRunning: true, trayProblem: null });
    await until(iconColour).toBe(ICON_COLOURS.idle);

    await desktop.pick(MENU.medium);
    await until(async () => (await api("cap")).body.cap).toBe("Medium");
    await until(() => tab.page.getByRole("radio", { name: "Medium" }).isChecked()).toBe(true);
    await tab.go("Settings");
    await tab.shows("Popups", /The widget appears/);

    rig.model.held = true;
    const reply = rig.ask();
    await until(iconColour).toBe(ICON_COLOURS.busy);
    expect(widget(), "no popup by default").toBe("");

    await turn("On failure", true);
    await tab.page.getByRole("spinbutton").fill("5");
    await saved(tab.page.keyboard.press("Tab"));
    Object.assign(rig.model, { held: false, says: () => "not JSON" });
    await reply;
    await until(widget).not.toBe("");
    expect(desktop.focused(), "a popup takes no focus").not.toBe(widget());
    await until(iconColour).toBe(ICON_COLOURS.failed);
    await until(widget).toBe("");

    await turn("Keep open", true);
    await desktop.pick(MENU.widget);
    await until(() => widget() !== "" && desktop.focused() === widget()).toBe(true);
    await until(() => desktop.isOnTop(widget())).toBe(true);
    await turn("Always on top", false);
    await until(() => desktop.isOnTop(widget())).toBe(false);
    desktop.run("xdotool", "key", "alt+F4");
    await until(widget).toBe("");
    expect(iconColour(), "closing the widget leaves the tray").toBe(ICON_COLOURS.failed);

    await desktop.pick(MENU.quit);
    expect(await rig.dashboard.exited).toEqual([0, null]);
    await until(iconColour).not.toBe(ICON_COLOURS.failed);

    const opened = recordOpenedLinks(rig.box);
    const inTray = async () => {
      const started = await startDashboard(rig.box, { args: ["--port", "0"] });
      await until(iconColour).toBe(ICON_COLOURS.failed);
      return started;
    };
    const usual = await inTray();
    await until(opened).toHaveLength(1);
    await usual.api("settings", "PUT", { startInTray: true });
    usual.child.kill("SIGKILL");
    await until(iconColour).not.toBe(ICON_COLOURS.failed);
    await inTray();
    expect(await rig.box.cli(["dashboard", "--remove", "tray"])).toMatchObject({ code: 0 });
    await until(iconColour).not.toBe(ICON_COLOURS.failed);
    expect(opened(), "a start in the tray opens no browser").toHaveLength(1);
  });

  test("without the tray, the page pins its widget on top", async () => {
    await using rig = await bridgeWithDashboard();
    await using browser = await launchBrowser({ headless: false, env: { ...rig.box.env, ...desktop.env } });
    const context = await browser.newContext({ viewport: null });
    const page = await context.newPage();
    await page.goto(rig.dashboard.link);
    const [pinned] = await Promise.all([
      context.waitForEvent("page"),
      page.getByRole("button", { name: "Pin on top" }).click(),
    ]);
    await pinned.getByRole("radio", { name: "Large" }).check();
    await until(async () => (await rig.dashboard.api("cap")).body.cap).toBe("Large");
    expect(await pinned.evaluate("getComputedStyle(document.querySelector('.widget')).display")).toBe("flex");
    const windows = desktop.run("xdotool", "search", "--onlyvisible", "--name", "LocalAgentBridge").split("\n");
    expect(windows.filter(desktop.isOnTop)).toHaveLength(1);
  });

  test("the launcher starts the same dashboard from a bare environment", async () => {
    await using box = dashboardHome();
    const dataDir = (box.env.LAB_DATA_DIR = join(box.root, `Zoë's 100% "data" $HOME`));
    const opened = recordOpenedLinks(box);
    await box.cli(["dashboard", "--install", "launcher"]);
    const entry = join(box.home, ".local/share/applications/localagentbridge.desktop");
    expect(execFileSync("desktop-file-validate", [entry], { encoding: "utf8" })).toBe("");

    const env = { PATH: box.env.PATH, HOME: box.home, LANG: box.env.LANG, ...desktop.env };
    spawn("gio", ["launch", entry], { env, stdio: "ignore" });
    await until(opened).toHaveLength(1);
    const linkFile = join(dataDir, "dashboard.link");
    const { origin, hash } = new URL(readFileSync(linkFile, "utf8"));
    await fetch(`${origin}/api/quit`, { method: "POST", headers: { authorization: `Bearer ${hash.slice(1)}` } });
    await until(() => existsSync(linkFile)).toBe(false);
  });
});
