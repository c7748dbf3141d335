import type { ComponentChildren } from "preact";
import type { CallView } from "../../domain/dashboard/calls.ts";
import { words } from "../format.ts";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "good" | "busy" | "warn" | "bad" | "quiet";

/** A state, told by its icon and its words as well as its colour. */
export const Badge = ({ tone, icon, children }: { tone: Tone; icon: IconName; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>
    <Icon name={icon} />
    {children}
  </span>
);

type Look = readonly [Tone, IconName, string];

const states = new Map<string, Look>(
  Object.entries({
    running: ["busy", "pulse", "Running"],
    pending: ["busy", "clock", "Pending"],
    ok: ["good", "check", "Answered"],
    handoff: ["warn", "back", "Handed back"],
    stale: ["bad", "clock", "Stale"],
    unavailable: ["bad", "alert", "Unavailable"],
    error: ["bad", "cross", "Error"],
    cancelled: ["quiet", "dash", "Cancelled"],
  } satisfies Record<CallView["state"], Look>),
);

/** The state of a call or an attempt. Any other is the code of an attempt's failure. */
export function StateBadge({ state }: { state: string }) {
  const [tone, icon, label] = states.get(state) ?? ["warn", "cross", words(state)];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}
