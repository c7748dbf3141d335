import type { ModelsReport } from "../../domain/routing/models-report.ts";
import type { LocalUsage } from "../../domain/usage/stats.ts";
import { compression, count, duration, gibibytes, speed } from "../format.ts";
import { Advice } from "../parts/advice.tsx";
import { Badge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Figure } from "../parts/figure.tsx";
import { Icon } from "../parts/icon.tsx";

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
      <Check label="Open to every tool" passed={model.exclusions.length === 0} />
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
    <Figure label="Compression" value={usage?.compression} format={compression} />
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

export function Model(props: Props) {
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
