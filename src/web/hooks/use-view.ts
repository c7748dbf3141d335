import { useEffect, useState } from "preact/hooks";

export const tabs = ["overview", "calls", "models", "settings"] as const;

export type Tab = (typeof tabs)[number];

export type View = Tab | "widget";

export const addressOf = (view: View) => (view === "overview" ? "/" : `/?view=${view}`);

function addressedView(): View {
  const name = new URLSearchParams(location.search).get("view");
  return name === "widget" ? name : (tabs.find((tab) => tab === name) ?? "overview");
}

/** The view that the address names, so that Back and Reload work. */
export function useView() {
  const [view, setView] = useState(addressedView);
  useEffect(() => {
    const update = () => setView(addressedView());
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  const go = (next: View) => {
    history.pushState(null, "", addressOf(next));
    setView(next);
  };
  return [view, go] as const;
}
