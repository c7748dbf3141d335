import type { Live } from "../../domain/dashboard/live.ts";
import type { ModelsReport } from "../../domain/routing/models-report.ts";
import { useStats } from "../hooks/use-stats.ts";
import { Advice } from "../parts/advice.tsx";
import { Card } from "../parts/card.tsx";
import { Failure } from "../parts/notice.tsx";
import { Model } from "./model.tsx";

/** As long as reviews and timings count for the router. */
const RECORD_DAYS = 30;

const Unused = ({ unused }: Pick<ModelsReport, "unused">) => (
  <Card title="Installed, but not registered" aside={<span class="hint">The router never chooses these</span>}>
    <ul class="unused">
      {unused.map(({ name, remote }) => (
        <li key={name}>
          <b>{name}</b>
          <span class="hint">
            <Advice text={remote ? "Cloud-hosted, so refused." : `To use it: localagentbridge setup --model ${name}`} />
          </span>
        </li>
      ))}
    </ul>
  </Card>
);

interface Props {
  report: ModelsReport | undefined;
  error: string | undefined;
  live: Live;
}

export function Models({ report, error, live }: Props) {
  const byModel = useStats(RECORD_DAYS, live.revision).value?.local.by_model;
  if (!report) return error ? <Failure error={error} /> : <p class="hint">Checking the models…</p>;
  return (
    <>
      <p class="hint">
        Eligibility is under the {report.cap} cap. Reviews and timings are of the last {RECORD_DAYS} days.
      </p>
      {report.models.map((model) => (
        <Model
          key={model.name}
          model={model}
          listed={report.backend.reachable}
          running={live.calls.some((call) => call.state === "running" && call.model === model.name)}
          usage={byModel?.find((row) => row.model === model.name)}
        />
      ))}
      {report.unused.length > 0 && <Unused unused={report.unused} />}
    </>
  );
}
