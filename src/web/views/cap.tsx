import type { ModelsReport } from "../../domain/routing/models-report.ts";
import type { Tier } from "../../domain/routing/vocabulary.ts";
import { write } from "../api.ts";
import { useSaved } from "../hooks/use-saved.ts";
import { Card } from "../parts/card.tsx";
import { Failure } from "../parts/notice.tsx";
import { Segments } from "../parts/segments.tsx";

const TIERS = ["Light", "Medium", "Large", "Maximum"] as const satisfies ReadonlyArray<Tier>;

interface Props {
  cap: Tier;
  models: ModelsReport | undefined;
}

const useCap = (cap: Tier) => useSaved(cap, (chosen) => write("PUT", "cap", { cap: chosen }));

function Eligible({ tier, models }: { tier: Tier; models: Props["models"] }) {
  const names = models?.tiers.find((each) => each.tier === tier)?.eligible;
  if (!models || !names) return <span class="hint">Checking the models…</span>;
  if (!models.backend.reachable) return <span class="hint">Unknown while the backend is down</span>;
  if (names.length === 0) return <span class="hint">No model is eligible, so evidence only</span>;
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

export function Cap({ cap, models }: Props) {
  const { value, choose, error } = useCap(cap);
  return (
    <Card title="Compute cap" aside={<span class="hint">How large a model any agent may use</span>}>
      <div class="tiers" role="radiogroup" aria-label="Compute cap">
        {TIERS.map((tier) => (
          <label class="tier">
            <input type="radio" name="cap" checked={tier === value} onChange={() => choose(tier)} />
            <b>{tier}</b>
            <Eligible tier={tier} models={models} />
          </label>
        ))}
      </div>
      <Failure error={error} />
    </Card>
  );
}

export function CompactCap({ cap, models }: Props) {
  const { value, choose, error } = useCap(cap);
  return (
    <Card title="Compute cap">
      <Segments label="Compute cap" options={TIERS.map((tier) => [tier, tier])} value={value} onChoose={choose} />
      <Eligible tier={value} models={models} />
      <Failure error={error} />
    </Card>
  );
}
