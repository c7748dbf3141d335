import type { CallerUsage, StatsReport, Sufficiency } from "../../domain/usage/stats.ts";
import { ago, count } from "../format.ts";
import { Advice, Card, Notice } from "../parts.tsx";

const outOf = (part: number | null, whole: number | null) =>
  part !== null && whole ? `${count(part)} of ${count(whole)}` : "–";

const Cells = ({ usage, withRereads }: { usage: Sufficiency; withRereads: boolean }) => (
  <>
    <td>{count(usage.calls)}</td>
    <td>{count(usage.errors)}</td>
    <td>{outOf(usage.first_reply_was_last, usage.tasks)}</td>
    {withRereads && <td>{outOf(usage.read_again, usage.replies_in_rollouts)}</td>}
  </>
);

function presenceOf({ last_connected: connected, tokens_per_request: tokens }: CallerUsage) {
  if (connected === null || tokens === null) return null;
  return `connected ${ago(Date.parse(connected), Date.now())} · up to ≈ ${count(tokens)} tokens on each request`;
}

const Rows = ({ usage, withRereads }: { usage: CallerUsage; withRereads: boolean }) => (
  <tbody>
    <tr class="caller">
      <th scope="rowgroup">
        {usage.title} <span class="hint">{presenceOf(usage)}</span>
      </th>
      <Cells usage={usage} withRereads={withRereads} />
    </tr>
    {usage.by_tool.map((ofTool) => (
      <tr key={ofTool.tool}>
        <th scope="row">
          <code>{ofTool.tool}</code>
        </th>
        <Cells usage={ofTool} withRereads={withRereads} />
      </tr>
    ))}
  </tbody>
);

function Table({ callers }: { callers: ReadonlyArray<CallerUsage> }) {
  const withRereads = callers.some((usage) => usage.replies_in_rollouts !== null);
  const heads = [
    "Caller and tool",
    "Calls",
    "Refused",
    "First reply was the last",
    withRereads && "Read again in its shell",
  ];
  return (
    <div class="wide" role="group" aria-label="Calls by caller" tabIndex={0}>
      <table>
        <thead>
          <tr>{heads.map((head) => head && <th scope="col">{head}</th>)}</tr>
        </thead>
        {callers.map((usage) => (
          <Rows key={usage.caller} usage={usage} withRereads={withRereads} />
        ))}
      </table>
    </div>
  );
}

/** What can be known of the bridge's worth to each agent. No record shows what it would have spent without it. */
export function Callers({ local: { by_caller: callers, no_agent_called } }: Pick<StatsReport, "local">) {
  const hasAgent = callers.some(({ is_agent }) => is_agent);
  return (
    <Card title="Is it helping?" class="callers" aside={<span class="hint">It helps when one call is enough</span>}>
      {no_agent_called && (
        <p>
          <b>No agent has called in this period.</b>{" "}
          {!hasAgent && (
            <Advice text="None has connected either. Restart your agent, or register the bridge with it: localagentbridge setup" />
          )}
        </p>
      )}
      {callers.map(
        ({ warning }) =>
          warning && (
            <Notice tone="warn">
              <Advice text={warning} />
            </Notice>
          ),
      )}
      {callers.length > 0 && <Table callers={callers} />}
    </Card>
  );
}
