// The tray's own process: node tray.js FOLDER. Orders come on stdin and reports go to stdout, a JSON object a line.
import { join } from "node:path";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import {
  drawIcon,
  ICON_SIZE,
  type TrayChoice,
  type TrayFace,
  type TrayOrder,
  type TrayReport,
} from "../../domain/dashboard/tray.ts";
import { type NativeApplication, nativeApplication, type NativeTray, RESTING_MS } from "./webview.ts";
import { widgetWindow } from "./widget-window.ts";

const report = (message: TrayReport) => console.log(JSON.stringify(message));

interface Drawn {
  readonly tray: NativeTray;
  readonly face: TrayFace;
}

function draw(app: NativeApplication, before: Drawn | undefined, face: TrayFace): Drawn {
  const { health, tooltip, menu: items } = face;
  const data = Buffer.from(drawIcon(health));
  if (!before) {
    const tray = app.createTrayIcon({ icon: { data, width: ICON_SIZE, height: ICON_SIZE }, tooltip, menu: { items } });
    report({ type: "ready" });
    return { tray, face };
  }
  const { tray } = before;
  tray.setTooltip(tooltip);
  if (health !== before.face.health) tray.setIcon(data, ICON_SIZE, ICON_SIZE);
  if (!isDeepStrictEqual(items, before.face.menu)) tray.setMenu({ items });
  return { tray, face };
}

/** The package's loader blames npm for any failure; the system's own words are further down the chain of causes. */
const causesOf = (error: unknown): Array<string> =>
  error instanceof Error ? [error.message, ...causesOf(error.cause)] : [];

async function serve(folder: string) {
  const app = nativeApplication(folder);
  await app.whenReady({ interval: RESTING_MS });
  app.on("custom-menu-click", (event) => report({ type: "chosen", choice: event.customMenuEvent.id as TrayChoice }));
  const widget = widgetWindow(app, join(folder, "browser-data"));
  let drawn: Drawn | undefined;
  // The input ends with the dashboard, however that ends.
  for await (const line of createInterface({ input: process.stdin })) {
    const order: TrayOrder = JSON.parse(line);
    if (order.type === "show") {
      widget.show(order.url, order.focus);
    } else {
      drawn = draw(app, drawn, order.face);
      widget.follow(order.rules);
    }
  }
  app.exit();
}

try {
  await serve(process.argv[2] ?? ".");
  process.exit(0);
} catch (error) {
  const causes = causesOf(error);
  console.error(causes.find((cause) => !/^Cannot find (?:native binding|module)/.test(cause)) ?? causes[0]);
  process.exit(1);
}
