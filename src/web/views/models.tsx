import type { Live } from "../../domain/dashboard/live.ts";
import type { ModelsReport } from "../../domain/routing/models-report.ts";
import type { LocalUsage } from "../../domain/usage/stats.ts";
import { Figure } from "../figures.tsx";
import { count, duration, gibibytes, speed } from "../format.ts";
import { Advice, Badge, Card, Failure, Icon } from "../parts.tsx";
import { useStats } from "../server-state.ts";

interface Props {
  model: ModelsReport["models"][number];
  /** False when the backend gave no list, so that whether it is installed is unknown. */
  listed: boolean;
  running: boolean;
  usage: LocalUsage | undefined;
}

function Check({ label, passed }: { label: string; passed: boolean | undefined }) {
  const [tone, icon, answer] =
    passed === undefined
      ? (["quiet", "dash", "Unknown"] as const)
      : passed
        ? (["good", "check", "Yes"] as const)
        : (["warn", "cross", "No"] as const);
  return (
    <div class={tone}>
      <dt>{label}</dt>
      <dd>
        <Icon name={icon} />
        {answer}
      </dd>
    </div>
  );
}

function Checks({ model, listed }: Props) {
  const clears = (gate: string) => !model.blocks.some((block) => block.gate === gate);
  return (
    <dl class="checks">
      <Check label="Installed" passed={listed ? model.installed : undefined} />
      <Check label="Registered" passed={model.registered} />
      <Check label="Enabled" passed={model.enabled} />
      <Check label="Within the cap" passed={clears("cap") && clears("latency")} />
      <Check label="Within memory" passed={clears("memory")} />
      <Check label="Open to every task" passed={model.exclusions.length === 0} />
    </dl>
  );
}

function Obstacles({ model, listed }: Props) {
  const install = model.install_command ? `Run: ${model.install_command}` : "Load it on the backend.";
  const obstacles = [
    ...(listed && !model.installed ? [{ what: "It is not installed.", fix: install }] : []),
    ...model.blocks.map(({ reason, fix }) => ({ what: `It ${reason}.`, fix })),
    ...model.exclusions.map(({ tool, reason, fix }) => ({ what: `Excluded for ${tool}: it ${reason}.`, fix })),
  ];
  return obstacles.length === 0 ? null : (
    <ul class="obstacles" aria-label="What stops it">
      {obstacles.map(({ what, fix }) => (
        <li>
          <b>{what}</b> <Advice text={fix} />
        </li>
      ))}
    </ul>
  );
}

const Record = ({ model, usage }: Props) => (
  <dl class="figures">
    <Figure label="Accepted" value={model.reviews.accepted} format={count} />
    <Figure label="Corrected" value={model.reviews.corrected} format={count} />
    <Figure label="Rejected" value={model.reviews.rejected} format={count} />
    <Figure label="Mean time" value={model.mean_seconds} format={(seconds) => duration(seconds * 1000)} />
    <Figure label="Speed" value={usage?.tokens_per_second} format={speed} />
    <Figure label="Memory needed" value={model.footprint_gb} format={gibibytes} estimated />
    <Figure label="Memory measured" value={model.measured_gb} format={gibibytes} />
  </dl>
);

function standingOf({ model, listed, running }: Props) {
  if (running) return ["busy", "pulse", "Running"] as const;
  if (!listed) return ["quiet", "dash", "Backend down"] as const;
  return model.installed && model.resource_eligible
    ? (["good", "check", "Eligible"] as const)
    : (["warn", "cross", "Not eligible"] as const);
}

function Model(props: Props) {
  const { name, display_name, roles, strength } = props.model;
  const [tone, icon, standing] = standingOf(props);
  const facts = [display_name !== name && name, `strength ${strength}`, roles.join(", ")].filter(Boolean);
  const title = (
    <>
      {display_name} <span class="hint">{facts.join(" · ")}</span>
    </>
  );
  const badge = (
    <Badge tone={tone} icon={icon}>
      {standing}
    </Badge>
  );
  return (
    <Card title={title} class="model" aside={badge}>
      <Checks {...props} />
      <Obstacles {...props} />
      <Record {...props} />
    </Card>
  );
}

/** As long as reviews and timings count for the router. */
const RECORD_DAYS = 30;

function offerFor({ name, remote, for_chat }: ModelsReport["unused"][number]) {
  if (remote) return "Cloud-hosted, so refused.";
  if (!for_chat) return "Not a chat model, so it cannot answer.";
  // A backend chooses its models' names, and a shell would read more into an odd one.
  return /^\w[\w:./@+-]*\w$/.test(name)
    ? `To add it: localagentbridge setup --model ${name}`
    : "To add it, name it in config.toml.";
}

const Unused = ({ unused }: Pick<ModelsReport, "unused">) => (
  <Card title="Installed, but not registered" aside={<span class="hint">The router never chooses these</span>}>
    <ul class="unused">
      {unused.map((model) => (
        <li key={model.name}>
          <b>{model.name}</b>
          <span class="hint">
            <Advice text={offerFor(model)} />
          </span>
        </li>
      ))}
    </ul>
  </Card>
);

interface ModelsProps {
  report: ModelsReport | undefined;
  error: string | undefined;
  live: Live;
}

export function Models({ report, error, live }: ModelsProps) {
  const byModel = useStats(`${RECORD_DAYS}d`, live.revision).value?.local.by_model;
  if (!report) return error ? <Failure error={error} /> : <p class="hint">Checking the models…</p>;
  return (
    <>
      <p class="hint">
        {report.use_model ? "" : "Models are off, since config.toml sets use_model = false. "}
        {report.cap_is_chosen ? `Eligibility is under the ${report.cap} cap.` : "No cap is chosen."} Reviews and timings
        are of the last {RECORD_DAYS} days.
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
