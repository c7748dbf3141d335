import type { CallView } from "../../domain/dashboard/calls.ts";
import { ago, bytes, duration } from "../format.ts";
import { useNow } from "../hooks/use-now.ts";
import { AttemptFigures } from "../parts/attempt-figures.tsx";
import { StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Command } from "../parts/command.tsx";
import { Figure } from "../parts/figure.tsx";
import { Empty } from "../parts/notice.tsx";
import { Outcome } from "../parts/outcome.tsx";

const CallFigures = ({ call }: { call: CallView }) => (
  <dl class="figures">
    <Figure label="Time" value={call.durationMs} format={duration} />
    <Figure label="Read" value={call.inputBytes} format={bytes} />
    <Figure label="Returned" value={call.returnedBytes} format={bytes} />
  </dl>
);

export const NoCalls = () => (
  <Empty title="No calls yet">
    <p>Register the bridge with your agent, and its calls show here as they run.</p>
    <Command line="localagentbridge setup" />
  </Empty>
);

/** The running call, or else the last. */
export function Now({ calls, compact = false }: { calls: ReadonlyArray<CallView>; compact?: boolean }) {
  const now = useNow(30_000);
  const [call, ...others] = calls;
  if (!call) {
    return (
      <Card title="Now" class="now">
        <NoCalls />
      </Card>
    );
  }
  const attempt = call.attempts.at(-1);
  const alsoRunning = others.filter((other) => other.state === "running").length;
  const facts = [
    attempt && `${attempt.role} role`,
    call.attempts.length > 1 && `attempt ${call.attempts.length}`,
    call.state !== "running" && ago(call.at, now),
    alsoRunning > 0 && `${alsoRunning} more running`,
  ];
  return (
    <Card title="Now" class={`now ${call.state}`} aside={<StateBadge state={call.state} />}>
      <div>
        <p class="headline" title={call.model ?? undefined}>
          {call.model ?? "No model"}
        </p>
        <p class="hint">
          <code>{call.tool}</code>
          {facts.map((fact) => fact && ` · ${fact}`)}
        </p>
      </div>
      <Outcome call={call} />
      {attempt && (
        <p class="why">
          <b>Why this model</b> {attempt.why}
        </p>
      )}
      {attempt ? <AttemptFigures attempt={attempt} withPrompt={!compact} /> : <CallFigures call={call} />}
    </Card>
  );
}
