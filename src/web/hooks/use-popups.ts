import { useEffect } from "preact/hooks";
import type { Popup, Update } from "../../domain/dashboard/live.ts";

const titles: Record<Popup["kind"], string> = {
  activity: "A call has started",
  escalation: "Escalated to a stronger model",
  failure: "A call failed",
};

const canNotify = () => "Notification" in window && Notification.permission === "granted";

export const askToNotify = () => "Notification" in window && void Notification.requestPermission();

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
