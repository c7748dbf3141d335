import type { Live } from "../../domain/dashboard/live.ts";
import { bytes, count } from "../format.ts";
import type { Connection } from "../hooks/use-live.ts";
import { useModels } from "../hooks/use-models.ts";
import { useSaved } from "../hooks/use-saved.ts";
import { useStats } from "../hooks/use-stats.ts";
import { Brand } from "../parts/brand.tsx";
import { Figure } from "../parts/figure.tsx";
import { Icon } from "../parts/icon.tsx";
import { Status } from "../parts/status.tsx";
import { CompactCap } from "./cap.tsx";
import { Now } from "./now.tsx";
import { savePreferences } from "./settings.tsx";
import { Troubles } from "./troubles.tsx";

function Today({ revision }: { revision: string }) {
  const stats = useStats(1, revision).value;
  if (!stats) return null;
  return (
    <dl class="figures today">
      <Figure label="Calls today" value={stats.local.calls} format={count} />
      <Figure label="Read locally" value={stats.local.input_bytes} format={bytes} />
      <Figure label="Codex input" value={stats.codex.input} format={(tokens) => `${count(tokens)} tok`} />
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
            <Now calls={live.calls} compact />
            <CompactCap cap={live.cap} models={models} />
            <Today revision={live.revision} />
          </>
        )}
      </main>
    </div>
  );
}
