// The parts that frame and label things.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import type { CallView } from "../domain/dashboard/calls.ts";
import type { Health } from "../domain/dashboard/live.ts";
import { words } from "./format.ts";
import type { Connection } from "./server-state.ts";

const paths = {
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  alert: "M8 5.5v3M8 11v.01M8 1.8L1.2 13.7h13.6z",
  dash: "M4 8h8",
  clock: "M8 4.5V8l2.2 1.5M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0",
  back: "M6 3L2.5 6.5 6 10M2.5 6.5H10a3.5 3.5 0 0 1 0 7H8",
  pulse: "M1.5 8h3l2-5 3 10 2-5h3",
  pause: "M6 4v8M10 4v8",
  pencil: "M10.5 3l2.5 2.5L5.5 13l-3 .5.5-3z",
  pin: "M5 2h6M6 2v4.5L3.5 10h9L10 6.5V2M8 10v4.5",
  expand: "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4",
  copy: "M5.5 5.5h8v8h-8zM10.5 2.5h-8v8",
  chevron: "M6 3.5L10.5 8 6 12.5",
};

export type IconName = keyof typeof paths;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={paths[name]} />
  </svg>
);

// The address is whole because a pinned window's document has none of its own.
export const Brand = ({ size }: { size: number }) => (
  <h1 class="brand">
    <img src={`${origin}/icon.svg`} alt="" width={size} height={size} />
    LocalAgentBridge
  </h1>
);

interface CardProps {
  title: ComponentChildren;
  /** Stands at the far end of the title's line. */
  aside?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, aside, class: kind = "", children }: CardProps) {
  const id = useId();
  return (
    <section class={`card ${kind}`} aria-labelledby={id}>
      <div class="card-head">
        <h2 id={id}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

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

const looks = {
  idle: ["quiet", "pause", "Idle"],
  busy: ["busy", "pulse", "Working"],
  failed: ["bad", "alert", "Failed"],
  offline: ["warn", "cross", "Offline"],
} as const;

export function Status({ health, connection }: { health: Health; connection: Connection }) {
  const [tone, icon, label] = looks[connection === "live" ? health : "offline"];
  return (
    <span role="status">
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
    </span>
  );
}

export const Notice = ({ tone, children }: { tone: "warn" | "bad"; children: ComponentChildren }) => (
  <div class={`notice ${tone}`} role="alert">
    <Icon name="alert" />
    <div>{children}</div>
  </div>
);

export const Failure = ({ error }: { error: string | null | undefined }) =>
  error ? (
    <Notice tone="bad">
      <Advice text={error} />
    </Notice>
  ) : null;

export const Empty = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <div class="empty">
    <strong>{title}</strong>
    {children}
  </div>
);

/** Makes one of our commands use the dashboard's own configuration, and so its database. */
export const ConfigFlag = createContext("");

/** A line for the user's terminal, with a button that copies it. */
export function Command({ line: given }: { line: string }) {
  const flag = useContext(ConfigFlag);
  const line = given.startsWith("localagentbridge") ? given + flag : given;
  const [copied, setCopied] = useState(false);
  // Only the window that has the focus may write, and that can be the pinned one.
  const copy = ({ view }: MouseEvent) => void view?.navigator.clipboard.writeText(line).then(() => setCopied(true));
  return (
    <span class="command">
      <code>{line}</code>
      <button
        class="plain"
        aria-label={copied ? "Copied" : `Copy ${line}`}
        onClick={copy}
        onBlur={() => setCopied(false)}
      >
        <Icon name={copied ? "check" : "copy"} />
      </button>
    </span>
  );
}

/** A command as our messages give one: after a colon, and up to the next punctuation. */
const COMMAND = /(?<=: )((?:ollama|localagentbridge|sudo)(?: [\w:./@+-]*\w)+)/;

/** A message in which each command has a button that copies it. */
export const Advice = ({ text }: { text: string }) => (
  <>{text.split(COMMAND).map((part, index) => (index % 2 === 0 ? part : <Command line={part} />))}</>
);
