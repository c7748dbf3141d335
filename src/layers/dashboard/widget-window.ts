import { drawIcon, ICON_SIZE, type WidgetRules } from "../../domain/dashboard/tray.ts";
import { briskPump, type NativeApplication, type NativeWindow, type Point } from "./webview.ts";

const SIZE = { width: 360, height: 440 };
const HIDDEN = { title: "LocalAgentBridge", ...SIZE, logical: true, visible: false };

/** Clear of a panel at the top, a menu bar and the screen's edge. */
const MARGIN = 48;

const SIGNS_OF_THE_USER = ["mouse-enter", "mouse-move", "key-down", "focus", "move", "resize"] as const;

function topRight(window: NativeWindow): Point {
  const monitor = window.getPrimaryMonitor();
  if (!monitor) return { x: MARGIN, y: MARGIN };
  const { position, size, scaleFactor } = monitor;
  return { x: position.x + size.width - (SIZE.width + MARGIN) * scaleFactor, y: position.y + MARGIN * scaleFactor };
}

/**
 * The compact window. Hiding destroys it, which frees the browser engine's memory, and lets the next popup be a new
 * window: only a new one can be shown without taking the focus.
 */
export function widgetWindow(app: NativeApplication, dataDirectory: string) {
  let rules: WidgetRules = { alwaysOnTop: true, hideAfterMs: null };
  let open: { readonly window: NativeWindow; readonly webview: object; hovered: boolean } | undefined;
  let anchor: NativeWindow | undefined;
  let webContext: object | undefined;
  let position: Point | undefined;
  let countdown: NodeJS.Timeout | undefined;
  const hurry = briskPump(app);

  function hide() {
    if (!open) return;
    position = open.window.getPosition();
    open.window.hide();
    open.window.dispose();
    open = undefined;
  }

  function restartCountdown() {
    clearTimeout(countdown);
    if (!open || rules.hideAfterMs === null) return;
    countdown = setTimeout(
      () => (open?.hovered || open?.window.isFocused() ? restartCountdown() : hide()),
      rules.hideAfterMs,
    );
  }

  function hover(hovered: boolean) {
    if (open) open.hovered = hovered;
    restartCountdown();
  }

  function create(url: string, focused: boolean) {
    // The application ends with its last window, tray and all, so one that is never shown stays.
    anchor ??= app.createBrowserWindow({ ...HIDDEN, focused: false, alwaysOnTop: false });
    const window = app.createBrowserWindow({ ...HIDDEN, focused, alwaysOnTop: rules.alwaysOnTop });
    webContext ??= app.createWebContext({ dataDirectory });
    const ours = `${new URL(url).origin}/`;
    const webview = window.createWebview({ url, webContext, navigationHandler: (to) => to.startsWith(ours) });
    const { x, y } = position ?? topRight(window);
    window.setPosition(Math.round(x), Math.round(y));
    window.setWindowIcon(Buffer.from(drawIcon("idle")), ICON_SIZE, ICON_SIZE);
    for (const sign of SIGNS_OF_THE_USER) window.on(sign, hurry);
    window.on("blur", restartCountdown);
    window.on("mouse-enter", () => hover(true));
    window.on("mouse-leave", () => hover(false));
    window.on("close", (event) => {
      // Its position can be read only while it exists.
      event.preventDefault();
      setImmediate(hide);
    });
    window.show();
    hurry();
    return { window, webview, hovered: false };
  }

  return {
    show(url: string, focus: boolean) {
      open ??= create(url, focus);
      if (focus) open.window.focus();
      restartCountdown();
    },
    follow(next: WidgetRules) {
      rules = next;
      open?.window.setAlwaysOnTop(next.alwaysOnTop);
      restartCountdown();
    },
  };
}
