import type { LocalUsage, StatsReport } from "../../domain/usage/stats.ts";
import { bytes, compression, count, words } from "../format.ts";
import { Breakdown } from "../parts/breakdown.tsx";
import { Card } from "../parts/card.tsx";
import { Figure } from "../parts/figure.tsx";
import { Empty } from "../parts/notice.tsx";
import { TimeChart } from "../parts/time-chart.tsx";
import { type Span, total } from "../periods.ts";

interface Props {
  stats: StatsReport;
  spans: ReadonlyArray<Span<LocalUsage>>;
}

function Figures({ local }: Pick<StatsReport, "local">) {
  const reviewed = local.accepted + local.corrected + local.rejected;
  return (
    <dl class="figures six">
      <Figure label="Calls" value={local.calls} format={count} />
      <Figure label="Read" value={local.input_bytes} format={bytes} />
      <Figure label="Returned" value={local.returned_bytes + local.follow_up_bytes} format={bytes} />
      <Figure label="Compression" value={local.compression} format={compression} />
      <Figure label="Output tokens" value={local.output_tokens} format={count} />
      <Figure
        label="Reviews accepted"
        value={local.accepted}
        format={(accepted) => (reviewed > 0 ? `${count(accepted)} of ${count(reviewed)}` : "none yet")}
      />
    </dl>
  );
}

function Details({ stats: { local }, spans }: Props) {
  const columns = spans.map(({ label, rows }) => ({
    label,
    value: total(rows.map((row) => row.input_bytes)),
    part: total(rows.map((row) => row.returned_bytes + row.follow_up_bytes)),
  }));
  const models = local.by_model.map((row) => ({ name: row.model ?? "No model", value: row.calls }));
  const handoffs = local.handoffs_by_reason.map((row) => ({ name: words(row.reason), value: row.calls }));
  return (
    <>
      <Figures local={local} />
      <TimeChart title="Bytes over time" names={["Read", "Returned"]} columns={columns} format={bytes} />
      <div class="breakdowns">
        <Breakdown title="Calls by tool" rows={local.by_tool.map((row) => ({ name: row.tool, value: row.calls }))} />
        <Breakdown title="Calls by model" rows={models.filter((row) => row.value > 0)} />
        {handoffs.length > 0 && <Breakdown title="Handed back, by reason" rows={handoffs} />}
      </div>
    </>
  );
}

export const LocalCard = ({ stats, spans }: Props) => (
  <Card title="Local" class="usage local" aside={<span class="hint">What the bridge read for your agents</span>}>
    {stats.local.calls > 0 ? (
      <Details stats={stats} spans={spans} />
    ) : (
      <Empty title="No calls in this period">
        <p>Bytes read and returned are charted here, by tool and by model.</p>
      </Empty>
    )}
  </Card>
);
