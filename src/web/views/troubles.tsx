import type { Live } from "../../domain/dashboard/live.ts";
import type { ModelsReport } from "../../domain/routing/models-report.ts";
import type { Connection } from "../hooks/use-live.ts";
import { Advice } from "../parts/advice.tsx";
import { Failure, Notice } from "../parts/notice.tsx";

interface Props {
  live: Live;
  connection: Connection;
  models: ModelsReport | undefined;
}

/** Whatever makes the figures below out of date, or keeps the models from answering. */
export function Troubles({ live, connection, models }: Props) {
  if (connection === "lost") {
    return (
      <Notice tone="warn">
        <b>The dashboard has stopped,</b> so this is its last state. Start it with{" "}
        <code>localagentbridge dashboard</code>
      </Notice>
    );
  }
  if (live.problem) return <Failure error={live.problem} />;
  return models?.backend.reason ? (
    <Notice tone="warn">
      <b>No model can be asked,</b> so calls return their evidence alone. <Advice text={models.backend.reason} />
    </Notice>
  ) : null;
}
