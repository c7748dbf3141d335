import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const SCREEN = { width: 1000, height: 640 };
const PANEL = 32;

/** The middle of the panel's only icon. */
export const ICON = { x: SCREEN.width - PANEL / 2, y: PANEL / 2 };

/** What npm needs in a scratch home to reach the registry that it reaches here, for the tray's install. */
export const npmAccess = () => ({
  npm_config_registry: spawnSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).stdout.trim(),
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /^NODE_EXTRA_CA_CERTS$|_proxy$/i.test(name))),
});

/** A virtual X screen with a window manager and a tray panel. It needs Xvfb, openbox, trayer, xdotool, xprop and ImageMagick. */
export async function virtualDesktop() {
  const home = mkdtempSync(join(tmpdir(), "lab-desktop-"));
  const screen = ["-displayfd", "1", "-noreset", "-screen", "0", `${SCREEN.width}x${SCREEN.height}x24`];
  const server = spawn("Xvfb", screen, { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(server.stdout, "data");
  const display = { DISPLAY: `:${`${number}`.trim()}`, DBUS_SESSION_BUS_ADDRESS: "disabled:" };
  const env = { PATH: process.env.PATH, HOME: home, ...display };
  const run = (command: string, ...args: Array<string | number>) =>
    spawnSync(command, args.map(String), { env, encoding: "utf8" }).stdout.trim();

  const children: ChildProcess[] = [server];
  async function start(command: string, args: string[], isUp: () => boolean) {
    children.unshift(spawn(command, args, { env, stdio: "ignore" }));
    while (!isUp()) await sleep(100);
  }
  await start("openbox", [], () => run("xprop", "-root", "_NET_SUPPORTING_WM_CHECK").includes("window id"));
  const panel = ["--edge", "top", "--align", "right", "--height", `${PANEL}`];
  await start("trayer", panel, () => run("xdotool", "search", "--onlyvisible", "--class", "trayer") !== "");

  const windowNamed = (name: string) => run("xdotool", "search", "--onlyvisible", "--name", `^${name}$`);
  return {
    env: display,
    run,
    windowNamed,
    isOnTop: (id: string) => run("xprop", "-id", id, "_NET_WM_STATE").includes("ABOVE"),
    focused: () => run("xdotool", "getactivewindow"),
    /** As RRGGBB. */
    colourAt: (x: number, y: number) =>
      run(
        "import",
        "-silent",
        "-window",
        "root",
        "-crop",
        `1x1+${x}+${y}`,
        "-depth",
        8,
        "-format",
        "%[hex:p{0,0}]",
        "info:",
      ),
    /** Opens the tray's menu and picks the item that many presses of Down away. */
    async pick(presses: number) {
      run("xdotool", "mousemove", ICON.x, ICON.y, "click", 3);
      await sleep(1500);
      run("xdotool", "key", "--delay", 150, ...Array<string>(presses).fill("Down"), "Return");
    },
    async [Symbol.asyncDispose]() {
      for (const child of children) child.kill();
      await once(server, "close");
      rmSync(home, { recursive: true, force: true });
    },
  };
}
