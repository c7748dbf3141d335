// What the page asks of the browser: its address, its always-on-top window and its notifications.
import { useEffect, useState } from "preact/hooks";
import type { Popup, Update } from "../domain/dashboard/live.ts";

export const tabs = ["overview", "calls", "models", "settings"] as const;

export type Tab = (typeof tabs)[number];

export type View = Tab | "widget";

/** An empty value takes its key out of the address. */
type Changes = Readonly<Record<string, string>>;

/** The view and its choices, as the address holds them, so that Back, Reload and a second tab keep them. */
export interface Address {
  readonly view: View;
  get(key: string): string;
  with(changes: Changes): string;
  /** `replace` is for a change that Back should not step through, such as each letter of a search. */
  go(changes: Changes, how?: "push" | "replace"): void;
}

export function useAddress(): Address {
  const [query, setQuery] = useState(location.search);
  useEffect(() => {
    const update = () => setQuery(location.search);
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  const known = Object.fromEntries(new URLSearchParams(query));
  const changed = (changes: Changes) => `/${queryOf({ ...known, ...changes })}`;
  return {
    view: [...tabs, "widget" as const].find((view) => view === known["view"]) ?? "overview",
    get: (key) => known[key] ?? "",
    with: changed,
    go(changes, how = "push") {
      history[`${how}State`](null, "", changed(changes));
      setQuery(location.search);
    },
  };
}

export function queryOf(values: Changes) {
  const given = Object.entries(values).filter(([, value]) => value !== "");
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

declare global {
  interface Window {
    readonly documentPictureInPicture?: { requestWindow(size: { width: number; height: number }): Promise<Window> };
  }
}

/** The browser's own always-on-top window, where it has one. `toggle` must be called from a click. */
export function usePin() {
  const [pinned, setPinned] = useState<Window>();
  const pictureInPicture = window.documentPictureInPicture;

  async function pin() {
    const opened = await pictureInPicture?.requestWindow({ width: 360, height: 440 });
    if (!opened) return;
    const { document: inner } = opened;
    inner.documentElement.lang = "en";
    inner.title = document.title;
    inner.head.append(Object.assign(inner.createElement("link"), { rel: "stylesheet", href: `${origin}/page.css` }));
    opened.addEventListener("pagehide", () => setPinned(undefined));
    setPinned(opened);
  }

  return { pinned, toggle: pictureInPicture && (() => (pinned ? pinned.close() : void pin())) };
}

const titles: Record<Popup["kind"], string> = {
  activity: "A call has started",
  escalation: "Escalated to a stronger model",
  failure: "A call failed",
};

const canNotify = () => "Notification" in window && Notification.permission === "granted";

/** Whether the browser lets this page show notifications, and a way to ask it. `ask` must be called from a click. */
export function useNotifications() {
  const [allowed, setAllowed] = useState(canNotify);
  const update = () => setAllowed(canNotify());
  useEffect(() => {
    addEventListener("focus", update);
    return () => removeEventListener("focus", update);
  }, []);
  return { allowed, ask: () => "Notification" in window && void Notification.requestPermission().then(update) };
}

/** Shows an update's popups as the browser's notifications, where no tray shows them. */
export function usePopups(update: Update | undefined, enabled: boolean) {
  useEffect(() => {
    if (!update || !enabled || !canNotify()) return;
    for (const { kind, tool, model } of update.popups) {
      // The tag makes several open tabs show one popup between them.
      const options = { body: model ? `${tool} on ${model}` : tool, tag: kind, icon: "/icon.svg", silent: true };
      const notification = new Notification(titles[kind], options);
      setTimeout(() => notification.close(), update.preferences.autoHideSeconds * 1000);
    }
  }, [update]);
}
