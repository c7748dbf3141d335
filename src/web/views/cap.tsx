import type { Live } from "../../domain/dashboard/live.ts";
import type { ModelsReport } from "../../domain/routing/models-report.ts";
import type { Tier } from "../../domain/routing/vocabulary.ts";
import { write } from "../api.ts";
import { Segments } from "../controls.tsx";
import { Card, Failure } from "../parts.tsx";
import { useSaved } from "../server-state.ts";

const TIERS = ["Light", "Medium", "Large", "Maximum"] as const satisfies ReadonlyArray<Tier>;

interface Props {
  live: Live;
  models: ModelsReport | undefined;
}

/** Null is no cap chosen. */
const useCap = ({ cap, capIsChosen }: Live) =>
  useSaved(capIsChosen ? cap : null, (chosen) => write("PUT", "cap", { cap: chosen }));

function Eligible({ tier, models }: { tier: Tier | null; models: Props["models"] }) {
  const names = tier ? models?.tiers.find((each) => each.tier === tier)?.eligible : models?.without_cap;
  if (!models || !names) return <span class="hint">Checking the models…</span>;
  if (!models.backend.reachable) return <span class="hint">Unknown while the backend is down</span>;
  if (names.length === 0) {
    const hasSome = models.models.some(({ installed }) => installed);
    return <span class="hint">{hasSome ? "No model fits, so evidence only" : "Evidence only"}</span>;
  }
  return (
    <span class="chips">
      {names.map((name) => (
        <span class="chip" title={name}>
          {name}
        </span>
      ))}
    </span>
  );
}

export function Cap({ live, models }: Props) {
  const { value, choose, error } = useCap(live);
  const mayBeOpen = value === null || Boolean(models?.without_cap);
  return (
    <Card title="Compute cap" aside={<span class="hint">How large a model any agent may use</span>}>
      <div class="tiers" role="radiogroup" aria-label="Compute cap">
        {[...TIERS, ...(mayBeOpen ? [null] : [])].map((tier) => (
          <label class="tier" key={tier}>
            <input type="radio" name="cap" checked={tier === value} onChange={() => choose(tier)} />
            <b>{tier ?? "No cap chosen"}</b>
            <Eligible tier={tier} models={models} />
          </label>
        ))}
      </div>
      {!live.capIsChosen && (
        <p class="hint">
          Until you choose, a model named in config.toml runs at any size, and the registry is held to {live.cap}.
        </p>
      )}
      <Failure error={error} />
    </Card>
  );
}

export function CompactCap({ live, models }: Props) {
  const { value, choose, error } = useCap(live);
  return (
    <Card title="Compute cap" aside={value === null && <span class="hint">No cap chosen</span>}>
      <Segments label="Compute cap" options={TIERS.map((tier) => [tier, tier])} value={value} onChoose={choose} />
      <Eligible tier={value} models={models} />
      <Failure error={error} />
    </Card>
  );
}
