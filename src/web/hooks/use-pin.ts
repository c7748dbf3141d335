import { useState } from "preact/hooks";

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
