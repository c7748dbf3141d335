import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dashboardHome, PATIENTLY, recordOpenedLinks, startDashboard } from "../../support/dashboard.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";

test("a port that is taken is an error that says so", async () => {
  await using box = dashboardHome();
  const { port } = await startDashboard(box);
  const second = await box.cli(["dashboard", "--port", `${port}`, "--no-open"]);
  expect(second).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(`${port}: it is in use`) });
});

test("a collector's port that is taken is told in a plain sentence", async () => {
  await using other = await scriptedBackend();
  await using box = dashboardHome({ files: { "own.toml": `[monitor]\notel_port = ${new URL(other.url).port}\n` } });
  const { output } = await startDashboard(box, { args: ["--port", "0", "--no-open", "--config", "own.toml"] });
  await expect.poll(() => output.stderr, PATIENTLY).toMatch(/^Port \d+ is in use/);
});

test("a second start prints the link of the first, and exits", async () => {
  await using box = dashboardHome();
  const { link } = await startDashboard(box);
  expect(await box.cli(["dashboard", "--no-open"])).toMatchObject({ code: 0, stdout: `${link}\n` });
});

test("Quit ends it, open streams and all, and takes its link away", async () => {
  await using box = dashboardHome();
  const dashboard = await startDashboard(box);
  await dashboard.updates();
  expect((await dashboard.api("quit", "POST")).status).toBe(200);
  expect(await dashboard.exited).toEqual([0, null]);
  expect(existsSync(join(box.env.LAB_DATA_DIR!, "dashboard.link"))).toBe(false);
});

test("a tray that cannot start is explained, and the page goes on", async () => {
  await using box = dashboardHome({ files: { "../data/tray/node_modules/.keep": "" } });
  const { api, output } = await startDashboard(box);
  await expect.poll(() => output.stderr, PATIENTLY).toContain("dashboard --install tray");
  expect((await api("desktop")).body).toMatchObject({ installed: { tray: true }, trayRunning: false });
});

describe.runIf(process.platform === "linux")("on Linux", () => {
  test("the link file is its owner's alone", async () => {
    await using box = dashboardHome();
    await startDashboard(box);
    expect(statSync(join(box.env.LAB_DATA_DIR!, "dashboard.link")).mode & 0o777).toBe(0o600);
  });

  test("the browser is given a link that works once, and never the token", async () => {
    await using box = dashboardHome();
    const opened = recordOpenedLinks(box);
    const { origin, link } = await startDashboard(box, { command: "widget", args: ["--port", "0"] });
    await expect.poll(opened, PATIENTLY).toEqual([expect.stringContaining(`${origin}/?view=widget#`)]);
    const headers = { authorization: `Bearer ${opened()[0]!.split("#")[1]}` };
    const signIn = () => fetch(`${origin}/api/session`, { method: "POST", headers });
    expect((await fetch(`${origin}/api/stats`, { headers })).status).toBe(401);
    expect(await (await signIn()).json()).toEqual({ token: link.split("#")[1] });
    expect((await signIn()).status).toBe(401);
  });

  test("with no way to open a browser, it says so and serves on", async () => {
    await using box = dashboardHome({ env: { PATH: "" } });
    const { api, output } = await startDashboard(box, { args: ["--port", "0"] });
    await expect.poll(() => output.stderr, PATIENTLY).toContain("Cannot open a browser");
    expect((await api("cap")).status).toBe(200);
  });

  test("a failed install of the tray leaves nothing behind", async () => {
    await using box = dashboardHome({ env: { npm_config_offline: "true" } });
    const { code, stderr } = await box.cli(["dashboard", "--install", "tray"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("Cannot install the tray with npm")]);
    expect(existsSync(join(box.env.LAB_DATA_DIR!, "tray"))).toBe(false);
  });

  test("start at login is opt-in, and can be undone", async () => {
    await using box = dashboardHome();
    const entry = join(box.home, ".config/autostart/localagentbridge.desktop");
    const { api } = await startDashboard(box);
    expect((await api("desktop")).body.installed).toEqual({ tray: false, launcher: false, login: false });
    expect((await box.cli(["dashboard", "--install", "login"])).stdout).toContain(entry);
    expect(readFileSync(entry, "utf8")).toContain("Terminal=false");
    await api("desktop", "PUT", { part: "login", installed: false });
    expect(existsSync(entry)).toBe(false);
  });

  test("a config that was only found is not named in an entry, which would make it trusted", async () => {
    await using box = dashboardHome({ files: { "config.toml": "[adaptive]\nmax_attempts = 1\n" } });
    delete box.env.LAB_CONFIG;
    await box.cli(["dashboard", "--install", "launcher"]);
    const entry = readFileSync(join(box.home, ".local/share/applications/localagentbridge.desktop"), "utf8");
    expect(entry).toContain(`Path=${box.project}\n`);
    expect(entry).not.toContain("config.toml");
  });
});
