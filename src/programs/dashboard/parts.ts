import { Console, Effect } from "effect";
import type { DesktopPart } from "../../domain/dashboard/desktop.ts";
import { Desktop } from "../../services/desktop.ts";
import { runningDashboard } from "./instance.ts";

const names: Record<DesktopPart, string> = {
  tray: "the tray icon",
  launcher: "the launcher",
  login: "the start at login",
};

/** `--install` and `--remove`. A running dashboard changes its own tray, which it must stop or start. */
export const changePart = Effect.fn("changePart")(function* (part: DesktopPart, installed: boolean) {
  const desktop = yield* Desktop;
  const running = part === "tray" ? yield* runningDashboard : undefined;
  if (running) yield* running.setInstalled(part, installed);
  else if (installed) yield* desktop.install(part);
  else yield* desktop.remove(part);
  yield* Console.log(`${installed ? "Added" : "Removed"} ${names[part]}: ${desktop.pathOf(part)}`);
});
