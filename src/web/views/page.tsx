import type { DesktopState } from "../../domain/dashboard/preferences.ts";
import type { Live } from "../../domain/dashboard/live.ts";
import { words } from "../format.ts";
import type { Connection } from "../hooks/use-live.ts";
import { useModels } from "../hooks/use-models.ts";
import { addressOf, type Tab, tabs } from "../hooks/use-view.ts";
import { Brand } from "../parts/brand.tsx";
import { Icon } from "../parts/icon.tsx";
import { Status } from "../parts/status.tsx";
import { Calls } from "./calls.tsx";
import { Cap } from "./cap.tsx";
import { Models } from "./models.tsx";
import { Now } from "./now.tsx";
import { Settings } from "./settings.tsx";
import { Troubles } from "./troubles.tsx";
import { Usage } from "./usage.tsx";

interface Props {
  live: Live;
  connection: Connection;
  watched: boolean;
  view: Tab;
  go: (tab: Tab) => void;
  desktop: DesktopState | undefined;
  onDesktopChange: () => void;
  widgetLabel: string;
  onWidget: () => void;
}

function Tabs({ view, go }: Pick<Props, "view" | "go">) {
  const follow = (tab: Tab) => (event: MouseEvent) => {
    event.preventDefault();
    go(tab);
  };
  return (
    <nav aria-label="Views">
      {tabs.map((tab) => (
        <a href={addressOf(tab)} aria-current={tab === view ? "page" : undefined} onClick={follow(tab)}>
          {words(tab)}
        </a>
      ))}
    </nav>
  );
}

export function Page({ live, connection, watched, view, go, desktop, onDesktopChange, widgetLabel, onWidget }: Props) {
  const { value: models, error: modelsError } = useModels(live, watched);
  // Records that cannot be read must not look like none.
  const shown = live.problem === null || view === "settings" ? view : undefined;
  return (
    <>
      <header class="top">
        <div>
          <Brand size={26} />
          <Tabs view={view} go={go} />
          <div class="tools">
            <Status health={live.health} connection={connection} />
            <button aria-label={widgetLabel} onClick={onWidget}>
              <Icon name="pin" />
              <span>{widgetLabel}</span>
            </button>
          </div>
        </div>
      </header>
      <main class="page">
        <Troubles live={live} connection={connection} models={models} />
        {shown === "overview" && (
          <>
            <div class="pair">
              <Now calls={live.calls} />
              <Cap cap={live.cap} models={models} />
            </div>
            <Usage revision={live.revision} />
          </>
        )}
        {shown === "calls" && <Calls calls={live.calls} />}
        {shown === "models" && <Models report={models} error={modelsError} live={live} />}
        {shown === "settings" && (
          <Settings preferences={live.preferences} desktop={desktop} onChange={onDesktopChange} />
        )}
      </main>
    </>
  );
}
