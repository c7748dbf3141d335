import type { Live } from "../../domain/dashboard/live.ts";
import { Figure } from "../figures.tsx";
import { bytes, count, rounded } from "../format.ts";
import { Brand, Icon, Status } from "../parts.tsx";
import { type Connection, useModels, useSaved, useStats } from "../server-state.ts";
import { CompactCap } from "./cap.tsx";
import { Now, Troubles } from "./now.tsx";
import { savePreferences } from "./settings.tsx";

function Today({ revision }: { revision: string }) {
  const stats = useStats("today", revision).value;
  if (!stats) return null;
  return (
    <dl class="figures today">
      <Figure label="Calls today" value={stats.local.calls} format={count} />
      <Figure label="Read locally" value={stats.local.input_bytes} format={bytes} />
      <Figure label="Codex input" value={stats.codex.input} format={(tokens) => `${rounded(tokens)} tok`} />
    </dl>
  );
}

function KeepOpen({ on }: { on: boolean }) {
  const { value, choose } = useSaved(on, (keepOpen) => savePreferences({ keepOpen }));
  return (
    <button class="plain" title="Keep open" aria-pressed={value} onClick={() => choose(!value)}>
      <Icon name="pin" />
    </button>
  );
}

interface Props {
  live: Live;
  connection: Connection;
  watched: boolean;
  canKeepOpen: boolean;
  onExpand: () => void;
}

export function Widget({ live, connection, watched, canKeepOpen, onExpand }: Props) {
  const models = useModels(live, watched).value;
  return (
    <div class="widget">
      <header>
        <Brand size={20} />
        <div class="tools">
          <Status health={live.health} connection={connection} />
          {canKeepOpen && <KeepOpen on={live.preferences.keepOpen} />}
          <button class="plain" title="Open the dashboard" onClick={onExpand}>
            <Icon name="expand" />
          </button>
        </div>
      </header>
      <main>
        <Troubles live={live} connection={connection} models={models} />
        {live.problem === null && (
          <>
            <Now live={live} compact />
            <CompactCap live={live} models={models} />
            <Today revision={live.revision} />
          </>
        )}
      </main>
    </div>
  );
}
