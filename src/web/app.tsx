import { createPortal } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { DesktopState } from "../domain/dashboard/preferences.ts";
import { write } from "./api.ts";
import { useLive } from "./hooks/use-live.ts";
import { usePin } from "./hooks/use-pin.ts";
import { usePopups } from "./hooks/use-popups.ts";
import { useReport } from "./hooks/use-report.ts";
import { useView } from "./hooks/use-view.ts";
import { Gate } from "./views/gate.tsx";
import { Page } from "./views/page.tsx";
import { Widget } from "./views/widget.tsx";

export function App() {
  const [view, go] = useView();
  const { pinned, toggle: togglePin } = usePin();
  const { live, connection, watched } = useLive(pinned !== undefined);
  const [desktopChanges, setDesktopChanges] = useState(0);
  const desktop = useReport<DesktopState>("desktop", `${view} ${desktopChanges}`).value;
  const trayRunning = desktop?.trayRunning ?? false;
  usePopups(live, !trayRunning);

  const theme = live?.preferences.theme ?? "system";
  useLayoutEffect(() => {
    for (const shown of [window, pinned]) shown?.document.documentElement.setAttribute("data-theme", theme);
  }, [theme, pinned]);

  if (!live || connection === "refused") return connection === "connecting" ? null : <Gate connection={connection} />;

  const askToOpen = (wanted: "dashboard" | "widget") => void write("POST", "open", { view: wanted });
  const shared = { live, connection, watched };
  const expand = trayRunning ? () => askToOpen("dashboard") : () => go("overview");
  const shrink = trayRunning ? () => askToOpen("widget") : (togglePin ?? (() => go("widget")));
  return (
    <>
      {view === "widget" ? (
        <Widget {...shared} canKeepOpen={trayRunning} onExpand={expand} />
      ) : (
        <Page
          {...shared}
          view={view}
          go={go}
          desktop={desktop}
          onDesktopChange={() => setDesktopChanges((changes) => changes + 1)}
          widgetLabel={trayRunning || !togglePin ? "Widget" : pinned ? "Unpin" : "Pin on top"}
          onWidget={shrink}
        />
      )}
      {pinned &&
        createPortal(<Widget {...shared} canKeepOpen={false} onExpand={() => focus()} />, pinned.document.body)}
    </>
  );
}
