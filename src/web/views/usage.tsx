import { useState } from "preact/hooks";
import type { CodexUsage, LocalUsage, StatsReport } from "../../domain/usage/stats.ts";
import { messageOf, write } from "../api.ts";
import type { Address } from "../browser.ts";
import { Segments } from "../controls.tsx";
import { Breakdown, Figure, TimeChart } from "../figures.tsx";
import { bytes, count, counted, rounded, words } from "../format.ts";
import { Card, Empty, Failure, Notice } from "../parts.tsx";
import { hoursOf, type Span, spansOf, total } from "../periods.ts";
import { useReport, useStats, useTick } from "../server-state.ts";
import { Callers } from "./callers.tsx";

interface Side<Usage> {
  stats: StatsReport;
  spans: ReadonlyArray<Span<Usage>>;
}

function LocalDetails({ stats: { local }, spans }: Side<LocalUsage>) {
  const columns = spans.map(({ label, rows }) => ({
    label,
    value: total(rows.map((row) => row.input_bytes)),
    part: total(rows.map((row) => row.returned_bytes + row.follow_up_bytes)),
  }));
  const reviewed = local.accepted + local.corrected + local.rejected;
  const models = local.by_model.map((row) => ({ name: row.model ?? "No model", value: row.calls }));
  const handoffs = local.handoffs_by_reason.map((row) => ({ name: words(row.reason), value: row.calls }));
  return (
    <>
      <dl class="figures six">
        <Figure label="Read" value={local.input_bytes} format={bytes} />
        <Figure label="First replies" value={local.returned_bytes} format={bytes} />
        <Figure label="Follow-ups" value={local.follow_up_bytes} format={bytes} />
        <Figure label="Calls" value={local.calls} format={count} />
        <Figure label="Output tokens" value={local.output_tokens} format={count} />
        <Figure
          label="Reviews accepted"
          value={local.accepted}
          format={(accepted) => (reviewed > 0 ? `${count(accepted)} of ${count(reviewed)}` : "none yet")}
        />
      </dl>
      <TimeChart title="Bytes over time" names={["Read", "Returned"]} columns={columns} format={bytes} />
      <div class="breakdowns">
        <Breakdown title="Calls by model" rows={models.filter((row) => row.value > 0)} />
        {handoffs.length > 0 && <Breakdown title="Handed back, by reason" rows={handoffs} />}
      </div>
    </>
  );
}

const LocalCard = (side: Side<LocalUsage>) => (
  <Card title="Local" class="usage local" aside={<span class="hint">What the bridge read, for every caller</span>}>
    {side.stats.local.calls > 0 ? (
      <LocalDetails {...side} />
    ) : (
      <Empty title="No calls in this period">
        <p>Bytes read and returned are charted here.</p>
      </Empty>
    )}
  </Card>
);

function CodexDetails({ stats: { codex }, spans }: Side<CodexUsage>) {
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
        <Figure label="New threads" value={codex.threads} format={count} />
        <Figure label="Output tokens" value={codex.output} format={count} />
        <Figure label="Of which reasoning" value={codex.reasoning_output} format={count} />
      </dl>
      <TimeChart
        title="Input tokens over time"
        names={["Input", "Cached"]}
        columns={columns}
        format={count}
        scale={rounded}
      />
      <div class="breakdowns">
        <Breakdown title="Input by model" rows={byModel("input")} />
        <Breakdown title="Output by model" rows={byModel("output")} />
      </div>
    </>
  );
}

/** Says that older sessions are not counted yet, offers to read them, and tells what came of it. */
function Backfill({ completeFrom }: { completeFrom: string | null }) {
  const [state, setState] = useState<{ reading?: boolean; result?: string; error?: string }>({});
  async function backfill() {
    setState({ reading: true });
    try {
      const { read, problems }: { read: number; problems: Array<string> } = await (
        await write("POST", "backfill")
      ).json();
      const failed = problems.length > 0 ? ` ${count(problems.length)} could not be read.` : "";
      setState({ result: `Read ${counted(read, "session")}.${failed} All time shows them.` });
    } catch (cause) {
      setState({ error: messageOf(cause) });
    }
  }
  if (state.result)
    return (
      <p class="footnote" role="status">
        {state.result}
      </p>
    );
  return completeFrom || state.reading ? (
    <>
      <p class="footnote">
        {completeFrom && `Sessions from before ${completeFrom} have not been read.`}
        <button disabled={state.reading} onClick={() => void backfill()}>
          {state.reading ? "Reading…" : "Read them"}
        </button>
      </p>
      <Failure error={state.error} />
    </>
  ) : null;
}

const CodexCard = (side: Side<CodexUsage>) => (
  <Card title="Codex" class="usage codex" aside={<span class="hint">From Codex's own counters</span>}>
    {side.stats.codex.responses > 0 ? (
      <CodexDetails {...side} />
    ) : (
      <Empty title="No Codex usage in this period">
        <p>Its token counts are read from its sessions on this machine, as they are written.</p>
      </Empty>
    )}
    <Backfill completeFrom={side.stats.period.codex_complete_from} />
  </Card>
);

interface Hours {
  readonly local: ReadonlyArray<LocalUsage & { readonly hour: string }>;
  readonly codex: ReadonlyArray<CodexUsage & { readonly hour: string }>;
}

function Sides({ stats, hours }: { stats: StatsReport; hours: Hours | undefined }) {
  const now = new Date();
  return (
    <div class="pair">
      <LocalCard stats={stats} spans={hours ? hoursOf(hours.local) : spansOf(stats.local.by_day, stats.period, now)} />
      <CodexCard stats={stats} spans={hours ? hoursOf(hours.codex) : spansOf(stats.codex.by_day, stats.period, now)} />
    </div>
  );
}

/** Each is a value of `stats --since`. */
const PERIODS = [
  ["today", "Today"],
  ["7d", "7 days"],
  ["30d", "30 days"],
  ["all", "All time"],
] as const;

/** An agent can connect, and a rollout go bad, without a write to the database. */
const RECHECK_MS = 15_000;

export function Usage({ revision, watched, address }: { revision: string; watched: boolean; address: Address }) {
  const [since] = PERIODS.find(([value]) => value === address.get("period")) ?? PERIODS[1];
  const tick = useTick(watched, RECHECK_MS);
  const { value: stats, error, isBehind } = useStats(since, `${revision} ${tick}`);
  const hours = useReport<Hours>(since === "today" ? "stats/today" : null, `${revision} ${tick}`).value;
  // Only a scan finds the rollouts that cannot be read.
  const scanned = useReport<StatsReport>(
    stats ? "stats?since=today" : null,
    `${stats?.period.codex_complete_from} ${tick}`,
  );
  return (
    <>
      <div class="section-head">
        <h2>Usage</h2>
        <Segments label="Period" options={PERIODS} value={since} onChoose={(period) => address.go({ period })} />
      </div>
      <Failure error={error} />
      {scanned.value?.warnings.map((warning) => (
        <Notice tone="warn">{warning}</Notice>
      ))}
      {stats && (
        <div class={isBehind ? "stack behind" : "stack"}>
          <Callers local={stats.local} />
          <Sides stats={stats} hours={hours} />
        </div>
      )}
    </>
  );
}
