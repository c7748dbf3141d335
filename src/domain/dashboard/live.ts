import type { Tier } from "../routing/vocabulary.ts";
import type { CallView } from "./calls.ts";
import type { Preferences } from "./preferences.ts";

export type Health = "idle" | "busy" | "failed";

/** Something that the user asked to be told of. */
export interface Popup {
  readonly kind: "activity" | "escalation" | "failure";
  readonly tool: string;
  readonly model: string | null;
}

export interface ConfigState {
  /** Counts the changes that were taken up. */
  readonly version: number;
  /** Why the latest change was not. */
  readonly problem: string | null;
  /** What a command needs after it to use the same configuration: ` --config FILE`, or nothing. */
  readonly flag: string;
}

/** What the page and the tray are sent whenever it changes. */
export interface Live {
  /** Differs after any write to the database, so that a reader knows when to ask for its reports again. */
  readonly revision: string;
  readonly health: Health;
  readonly cap: Tier;
  /** False until the user saves a cap or sets `default_cap`. */
  readonly capIsChosen: boolean;
  readonly config: ConfigState;
  readonly current: CallView | null;
  readonly calls: ReadonlyArray<CallView>;
  readonly preferences: Preferences;
  /** Why the records cannot be read, if they cannot. */
  readonly problem: string | null;
}

/** A state, and what happened since the one before. */
export interface Update extends Live {
  readonly popups: ReadonlyArray<Popup>;
}

/** A gate that hands work back, or a slow model that is not waited for, is the router doing its job. */
const hasFailed = ({ state, reason, attempts }: CallView) =>
  state === "handoff"
    ? attempts.length > 0 && reason !== "too_slow"
    : ["stale", "unavailable", "error"].includes(state);

export function healthOf(current: CallView | null): Health {
  if (current?.state === "running") return "busy";
  return current && hasFailed(current) ? "failed" : "idle";
}

function newsOf(call: CallView, before: CallView | undefined, wanted: Preferences): Popup["kind"] | undefined {
  const escalated =
    call.attempts.length > Math.max(1, before?.attempts.length ?? 0) && call.attempts.at(-2)?.status !== "ok";
  const followedUp = !before && call.kind === "follow_up" && call.attempts.length > 0;
  if (wanted.popupOnFailure && hasFailed(call) && !(before && hasFailed(before))) return "failure";
  if (wanted.popupOnEscalation && (escalated || followedUp)) return "escalation";
  return wanted.popupOnActivity && !before ? "activity" : undefined;
}

/** Nothing is news in the first state, or in the first that could be read. */
export function popupsBetween(before: Live | undefined, { calls, preferences }: Live): ReadonlyArray<Popup> {
  if (!before || before.problem !== null) return [];
  const known = new Map(before.calls.map((call) => [call.id, call]));
  return calls.flatMap((call) => {
    if (call.kind === "opinion") return [];
    const kind = newsOf(call, known.get(call.id), preferences);
    return kind ? [{ kind, tool: call.tool, model: call.model }] : [];
  });
}
