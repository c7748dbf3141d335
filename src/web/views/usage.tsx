import { useState } from "preact/hooks";
import type { CodexUsage, LocalUsage, StatsReport } from "../../domain/usage/stats.ts";
import { useReport } from "../hooks/use-report.ts";
import { useStats } from "../hooks/use-stats.ts";
import { Failure, Notice } from "../parts/notice.tsx";
import { Segments } from "../parts/segments.tsx";
import { hoursOf, spansOf } from "../periods.ts";
import { CodexCard } from "./codex-usage.tsx";
import { LocalCard } from "./local-usage.tsx";

const periods = [
  [1, "Today"],
  [7, "7 days"],
  [30, "30 days"],
  [null, "All time"],
] as const;

interface Hours {
  readonly local: ReadonlyArray<LocalUsage & { readonly hour: string }>;
  readonly codex: ReadonlyArray<CodexUsage & { readonly hour: string }>;
}

function ByHour({ stats, revision }: { stats: StatsReport; revision: string }) {
  const hours = useReport<Hours>("stats/today", `${stats.period.since} ${revision}`).value;
  return (
    <div class="pair">
      <LocalCard stats={stats} spans={hoursOf(hours?.local ?? [])} />
      <CodexCard stats={stats} spans={hoursOf(hours?.codex ?? [])} />
    </div>
  );
}

const ByDay = ({ stats }: { stats: StatsReport }) => (
  <div class="pair">
    <LocalCard stats={stats} spans={spansOf(stats.local.by_day, stats.period, new Date())} />
    <CodexCard stats={stats} spans={spansOf(stats.codex.by_day, stats.period, new Date())} />
  </div>
);

/** Only a scan finds the rollouts that cannot be read, so one is asked for at first and after a backfill. */
function Warnings({ completeFrom }: { completeFrom: string | null }) {
  const warnings = useReport<StatsReport>("stats?since=today", completeFrom).value?.warnings ?? [];
  return warnings.map((warning) => <Notice tone="warn">{warning}</Notice>);
}

export function Usage({ revision }: { revision: string }) {
  const [days, setDays] = useState<number | null>(7);
  const { value: stats, error } = useStats(days, revision);
  return (
    <>
      <div class="section-head">
        <h2>Usage</h2>
        <Segments label="Period" options={periods} value={days} onChoose={setDays} />
      </div>
      <Failure error={error} />
      {stats && <Warnings completeFrom={stats.period.codex_complete_from} />}
      {stats && (days === 1 ? <ByHour stats={stats} revision={revision} /> : <ByDay stats={stats} />)}
    </>
  );
}
