import { createPortal } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Live } from "../domain/dashboard/live.ts";
import type { DesktopState } from "../domain/dashboard/preferences.ts";
import { write } from "./api.ts";
import { type Address, type Tab, tabs, useAddress, usePin, usePopups } from "./browser.ts";
import { words } from "./format.ts";
import { Brand, Command, ConfigFlag, Empty, Icon, Status } from "./parts.tsx";
import { type Connection, useLive, useModels, useReport } from "./server-state.ts";
import { Calls } from "./views/calls.tsx";
import { Cap } from "./views/cap.tsx";
import { Models } from "./views/models.tsx";
import { Now, Troubles } from "./views/now.tsx";
import { Settings } from "./views/settings.tsx";
import { Usage } from "./views/usage.tsx";
import { Widget } from "./views/widget.tsx";

/** Stands in for the page when it can get no data. */
const Gate = ({ connection }: { connection: Connection }) => (
  <main class="gate">
    <Brand size={26} />
    <Empty title={connection === "refused" ? "This link has expired or is incomplete" : "The dashboard has stopped"}>
      <p>Each start of the dashboard has a link of its own. To open the current one, run:</p>
      <Command line="localagentbridge dashboard" />
    </Empty>
  </main>
);

const viewOf = (tab: Tab) => ({ view: tab === "overview" ? "" : tab });

function Tabs({ address }: { address: Address }) {
  const follow = (tab: Tab) => (event: MouseEvent) => {
    // With one of these keys, a click opens another tab or window.
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go(viewOf(tab));
  };
  return (
    <nav aria-label="Views">
      {tabs.map((tab) => (
        <a
          href={address.with(viewOf(tab))}
          aria-current={tab === address.view ? "page" : undefined}
          onClick={follow(tab)}
        >
          {words(tab)}
        </a>
      ))}
    </nav>
  );
}

interface PageProps {
  live: Live;
  connection: Connection;
  watched: boolean;
  address: Address;
  desktop: DesktopState | undefined;
  onDesktopChange: () => void;
  widgetLabel: string;
  onWidget: () => void;
}

function Page({ live, connection, watched, address, desktop, onDesktopChange, widgetLabel, onWidget }: PageProps) {
  const { value: models, error: modelsError } = useModels(live, watched);
  // Records that cannot be read must not look like none.
  const shown = live.problem === null || address.view === "settings" ? address.view : undefined;
  return (
    <>
      <header class="top">
        <div>
          <Brand size={26} />
          <Tabs address={address} />
          <div class="tools">
            <Status health={live.health} connection={connection} />
            <button aria-label={widgetLabel} onClick={onWidget}>
              <Icon name="pin" />
              <span>{widgetLabel}</span>
            </button>
          </div>
        </div>
      </header>
      <main class={`page ${connection}`}>
        <Troubles live={live} connection={connection} models={models} />
        {shown === "overview" && (
          <>
            <div class="pair">
              <Now live={live} />
              <Cap live={live} models={models} />
            </div>
            <Usage revision={live.revision} watched={watched && connection === "live"} address={address} />
          </>
        )}
        {shown === "calls" && <Calls live={live} address={address} />}
        {shown === "models" && <Models report={models} error={modelsError} live={live} />}
        {shown === "settings" && (
          <Settings preferences={live.preferences} desktop={desktop} onChange={onDesktopChange} />
        )}
      </main>
    </>
  );
}

export function App() {
  const address = useAddress();
  const { pinned, toggle: togglePin } = usePin();
  const { live, connection, watched } = useLive(pinned !== undefined);
  const [desktopChanges, setDesktopChanges] = useState(0);
  const desktop = useReport<DesktopState>("desktop", `${address.view} ${desktopChanges}`).value;
  const trayRunning = desktop?.trayRunning ?? false;
  usePopups(live, !trayRunning);

  const theme = live?.preferences.theme ?? "system";
  useLayoutEffect(() => {
    for (const shown of [window, pinned]) shown?.document.documentElement.setAttribute("data-theme", theme);
  }, [theme, pinned]);

  if (!live || connection === "refused") return connection === "connecting" ? null : <Gate connection={connection} />;

  const askToOpen = (wanted: "dashboard" | "widget") => void write("POST", "open", { view: wanted });
  const shared = { live, connection, watched };
  const expand = trayRunning ? () => askToOpen("dashboard") : () => address.go(viewOf("overview"));
  const shrink = trayRunning ? () => askToOpen("widget") : (togglePin ?? (() => address.go({ view: "widget" })));
  return (
    <ConfigFlag.Provider value={live.config.flag}>
      {address.view === "widget" ? (
        <Widget {...shared} canKeepOpen={trayRunning} onExpand={expand} />
      ) : (
        <Page
          {...shared}
          address={address}
          desktop={desktop}
          onDesktopChange={() => setDesktopChanges((changes) => changes + 1)}
          widgetLabel={trayRunning || !togglePin ? "Widget" : pinned ? "Unpin" : "Pin on top"}
          onWidget={shrink}
        />
      )}
      {pinned &&
        createPortal(<Widget {...shared} canKeepOpen={false} onExpand={() => focus()} />, pinned.document.body)}
    </ConfigFlag.Provider>
  );
}
