import type { CodexUsage, StatsReport } from "../../domain/usage/stats.ts";
import { count } from "../format.ts";
import { Breakdown } from "../parts/breakdown.tsx";
import { Card } from "../parts/card.tsx";
import { Figure } from "../parts/figure.tsx";
import { Empty } from "../parts/notice.tsx";
import { TimeChart } from "../parts/time-chart.tsx";
import { type Span, total } from "../periods.ts";
import { Backfill } from "./backfill.tsx";

interface Props {
  stats: StatsReport;
  spans: ReadonlyArray<Span<CodexUsage>>;
}

function Details({ stats: { codex }, spans }: Props) {
  const columns = spans.map(({ label, rows }) => ({
    label,
    value: total(rows.map((row) => row.input)),
    part: total(rows.map((row) => row.cached_input)),
  }));
  const byModel = (counter: "input" | "output") =>
    codex.by_model.map((row) => ({ name: row.model ?? "Unknown model", value: row[counter] }));
  return (
    <>
      <dl class="figures six">
        <Figure label="Responses" value={codex.responses} format={count} />
        <Figure label="Input tokens" value={codex.input} format={count} />
        <Figure label="Of which cached" value={codex.cached_input} format={count} />
        <Figure label="Threads" value={codex.threads} format={count} />
        <Figure label="Output tokens" value={codex.output} format={count} />
        <Figure label="Of which reasoning" value={codex.reasoning_output} format={count} />
      </dl>
      <TimeChart title="Input tokens over time" names={["Input", "Cached"]} columns={columns} format={count} />
      <div class="breakdowns">
        <Breakdown title="Input by model" rows={byModel("input")} />
        <Breakdown title="Output by model" rows={byModel("output")} />
      </div>
    </>
  );
}

export const CodexCard = ({ stats, spans }: Props) => (
  <Card title="Codex" class="usage codex" aside={<span class="hint">From Codex's own counters</span>}>
    {stats.codex.responses > 0 ? (
      <Details stats={stats} spans={spans} />
    ) : (
      <Empty title="No Codex usage in this period">
        <p>Its token counts are read from its sessions on this machine, as they are written.</p>
      </Empty>
    )}
    {stats.period.codex_complete_from && <Backfill completeFrom={stats.period.codex_complete_from} />}
  </Card>
);
