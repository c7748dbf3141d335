// What is happening now, and what stands in its way. The overview and the widget both show it.
import type { CallView } from "../../domain/dashboard/calls.ts";
import type { Live } from "../../domain/dashboard/live.ts";
import type { ModelsReport } from "../../domain/routing/models-report.ts";
import { Figure } from "../figures.tsx";
import { ago, bytes, duration } from "../format.ts";
import { Advice, Card, Command, Empty, Failure, Notice, StateBadge } from "../parts.tsx";
import { type Connection, useNow } from "../server-state.ts";
import { AttemptFigures, modelsOf, Outcome } from "./call.tsx";

const CallFigures = ({ call }: { call: CallView }) => (
  <dl class="figures">
    <Figure label="Time" value={call.durationMs} format={duration} />
    <Figure label="Read" value={call.inputBytes} format={bytes} />
    <Figure label="Returned" value={call.returnedBytes} format={bytes} />
  </dl>
);

/** The running call, or else the last. */
export function Now({ live: { current: call, calls }, compact = false }: { live: Live; compact?: boolean }) {
  const now = useNow(30_000);
  if (!call) {
    return (
      <Card title="Now" class="now">
        <Empty title="No calls yet">
          <p>Each call shows here as it runs.</p>
        </Empty>
      </Card>
    );
  }
  const attempt = call.attempts.at(-1);
  const isRunning = call.state === "running";
  const others = calls.filter((other) => other.state === "running" && other.id !== call.id).length;
  const facts = [
    call.caller,
    call.attempts.length > 1 && `attempt ${call.attempts.length}`,
    !isRunning && ago(call.at, now),
    others > 0 && `${others} more running or waiting`,
  ];
  const headline = (isRunning && call.model) || modelsOf(call);
  return (
    <Card title="Now" class={`now ${call.state}`} aside={<StateBadge state={call.state} />}>
      <div>
        <p class="headline" title={headline}>
          {headline}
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

/** Why no model can be asked at all, with the fix. */
function lackOf({ use_model, backend, models }: ModelsReport) {
  if (!use_model) return undefined;
  if (backend.reason) return backend.reason;
  const wanted = models.filter(({ enabled }) => enabled).toSorted((a, b) => a.strength - b.strength);
  const [smallest] = wanted;
  if (!smallest || wanted.some(({ installed }) => installed)) return undefined;
  const fix = smallest.install_command ? `Run: ${smallest.install_command}` : "Load it on the backend.";
  return `${smallest.name} is not installed. ${fix}`;
}

interface TroublesProps {
  live: Live;
  connection: Connection;
  models: ModelsReport | undefined;
}

/** Whatever makes the figures below out of date, or keeps the models from answering. */
export function Troubles({ live, connection, models }: TroublesProps) {
  if (connection === "lost") {
    return (
      <Notice tone="warn">
        <b>The dashboard has stopped,</b> so this is its last state. To start it, run:{" "}
        <Command line="localagentbridge dashboard" />
      </Notice>
    );
  }
  if (live.config.problem) {
    return (
      <Notice tone="bad">
        <b>The configuration cannot be used,</b> so calls are refused, and this page shows the one before.{" "}
        {live.config.problem}
      </Notice>
    );
  }
  if (live.problem) return <Failure error={live.problem} />;
  const lack = models && lackOf(models);
  return lack ? (
    <Notice tone="warn">
      <b>No model can be asked,</b> so calls return their evidence alone. <Advice text={lack} />
    </Notice>
  ) : null;
}
